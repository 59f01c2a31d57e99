package hub

// mutate returns a mutation of the T that the input names under key.
func mutate[T any](v viewer, key string, change func(target T, input object, body string) object) field {
	return func(args object) any {
		input, _ := args["input"].(object)
		id, _ := input[key].(string)
		body, _ := input["body"].(string)
		target, ok := v.nodes[id].(T)
		if !ok {
			return noNode(id)
		}
		if err := checkBody(body); err != nil {
			return failure{Type: "UNPROCESSABLE", Message: err.Error()}
		}
		return change(target, input, body)
	}
}

func (v viewer) mutation() object {
	return object{
		"createIssue": mutate(v, "repositoryId", func(r *Repo, input object, body string) object {
			title, _ := input["title"].(string)
			return object{"issue": v.issue(r.Open(v.login, title, body))}
		}),
		"closeIssue": mutate(v, "issueId", func(i *Issue, _ object, _ string) object {
			i.Closed = true
			return object{"issue": v.issue(i)}
		}),
		"addComment": mutate(v, "subjectId", func(i *Issue, _ object, body string) object {
			return object{"commentEdge": object{"node": v.post(i.Comment(v.login, body))}}
		}),
		"addPullRequestReviewThreadReply": mutate(v, "pullRequestReviewThreadId", func(t *Thread, _ object, body string) object {
			return object{"comment": v.post(v.Reply(t, v.login, body))}
		}),
		"resolveReviewThread": mutate(v, "threadId", func(t *Thread, _ object, _ string) object {
			t.Resolved = true
			return object{"thread": v.thread(t)}
		}),
	}
}
