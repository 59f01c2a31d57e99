package hub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// viewer builds the GraphQL objects as one user sees them.
type viewer struct {
	*Hub
	login string
}

func user(login string) object {
	return object{"__typename": "User", "login": login, "id": "U_" + login}
}

func each[T any](items []T, convert func(T) object) (c connection) {
	for _, item := range items {
		c = append(c, convert(item))
	}
	return c
}

func (v viewer) query() object {
	return object{
		"viewer": user(v.login),
		"repository": field(func(args object) any {
			path := fmt.Sprint(args["owner"], "/", args["name"])
			if v.repos[path] == nil {
				return failure{Type: "NOT_FOUND", Message: "Could not resolve to a Repository with the name '" + path + "'."}
			}
			return v.repo(v.repos[path])
		}),
		"node": field(func(args object) any {
			switch node := v.nodes[fmt.Sprint(args["id"])].(type) {
			case *Issue:
				return v.issue(node)
			case *Thread:
				return v.thread(node)
			}
			return noNode(args["id"])
		}),
	}
}

func noNode(id any) failure {
	return failure{Type: "NOT_FOUND", Message: fmt.Sprintf("Could not resolve to a node with the global id of '%v'", id)}
}

func (v viewer) repo(r *Repo) any {
	if r == nil || r.deleted {
		return nil
	}
	byNumber := func(kind string, fits func(*Issue) bool) field {
		return func(args object) any {
			if issue := r.issue(number(args["number"])); issue != nil && fits(issue) {
				return v.issue(issue)
			}
			return failure{Type: "NOT_FOUND", Message: fmt.Sprintf("Could not resolve to %s with the number of %v.", kind, args["number"])}
		}
	}
	// Lists are newest first, which is how every client here asks for them.
	list := func(pulls bool) field {
		return func(args object) any {
			var c connection
			for _, i := range slices.Backward(r.Issues) {
				node := v.issue(i)
				states, _ := args["states"].([]any)
				if (i.Pull != nil) == pulls && (states == nil || slices.Contains(states, node["state"])) && (args["headRefName"] == nil || args["headRefName"] == i.Head) {
					c = append(c, node)
				}
			}
			return c
		}
	}
	permission := "READ"
	if r.writable(v.login) {
		permission = "WRITE"
	}
	return object{
		"__typename": "Repository", "id": "R_" + r.Path(), "name": r.Name, "owner": user(r.Owner), "nameWithOwner": r.Path(), "url": r.URL(),
		"hasIssuesEnabled": true, "viewerPermission": permission, "defaultBranchRef": object{"name": "main"},
		"mergeCommitAllowed": true, "squashMergeAllowed": true, "rebaseMergeAllowed": true, "viewerDefaultMergeMethod": "MERGE",
		"parent":             field(func(object) any { return v.repo(r.Parent) }),
		"issueOrPullRequest": byNumber("an issue or pull request", func(*Issue) bool { return true }),
		"issue":              byNumber("an Issue", func(i *Issue) bool { return i.Pull == nil }),
		"pullRequest":        byNumber("a PullRequest", func(i *Issue) bool { return i.Pull != nil }),
		"issues":             list(false),
		"pullRequests":       list(true),
		"labels":             each(r.Labels, func(l Label) object { return object{"name": l.Name, "color": l.Color, "description": l.Description} }),
	}
}

func (v viewer) post(p *Post) object {
	return object{
		"id": p.ID, "author": user(p.Author), "body": p.Body, "createdAt": p.Created, "url": "http://" + Host + "/#" + p.ID,
		"viewerDidAuthor": p.Author == v.login, "isMinimized": false,
	}
}

func (v viewer) issue(i *Issue) object {
	node := v.post(&i.Post)
	maps.Copy(node, object{
		"__typename": "Issue", "number": i.Number, "title": i.Title, "url": i.URL(), "state": "OPEN",
		"comments": each(i.Comments, v.post), "labels": connection{}, "assignees": connection{},
	})
	if i.Closed {
		node["state"], node["closedAt"] = "CLOSED", time.Now().UTC().Truncate(time.Second)
	}
	if i.Pull != nil {
		v.addPull(node, i)
	}
	return node
}

func (v viewer) addPull(node object, i *Issue) {
	var rollup any
	if checks := i.Repo.Checks[i.HeadID]; checks != nil {
		rollup = object{"contexts": each(checks, checkNode)}
	}
	maps.Copy(node, object{
		"__typename": "PullRequest", "isDraft": i.Draft, "isCrossRepository": i.From != i.Repo, "maintainerCanModify": i.From != i.Repo,
		"headRefName": i.Head, "headRefOid": i.HeadID, "baseRefName": i.Base, "baseRefOid": i.BaseID,
		"headRepository": field(func(object) any { return v.repo(i.From) }), "headRepositoryOwner": user(i.From.Owner),
		"baseRepository":          field(func(object) any { return v.repo(i.Repo) }),
		"reviewThreads":           each(i.Threads, v.thread),
		"commits":                 connection{{"commit": object{"oid": i.HeadID, "statusCheckRollup": rollup}}},
		"statusCheckRollup":       rollup,
		"closingIssuesReferences": field(func(object) any { return each(i.closes(), v.issue) }),
		"files":                   field(func(object) any { return changedFiles(i) }),
		"mergeable": field(func(object) any {
			if i.mergedTree() == "" {
				return "CONFLICTING"
			}
			return "MERGEABLE"
		}),
		"mergeStateStatus": "CLEAN",
		"reviews": each(i.Reviews, func(r *Review) object {
			review := v.post(&r.Post)
			if review["state"] = r.State; r.State != "COMMENTED" {
				node["reviewDecision"] = r.State
			}
			return review
		}),
	})
	if i.MergedAs != "" {
		node["state"], node["mergeCommit"] = "MERGED", object{"oid": i.MergedAs}
	}
}

func changedFiles(i *Issue) (files connection) {
	for line := range strings.Lines(i.Repo.Git("diff", "--numstat", "--no-renames", i.BaseID+"..."+i.HeadID)) {
		f := strings.Split(strings.TrimSpace(line), "\t")
		files = append(files, object{"additions": number(f[0]), "deletions": number(f[1]), "path": f[2]})
	}
	return files
}

func (v viewer) thread(t *Thread) object {
	return object{
		"__typename": "PullRequestReviewThread", "id": t.ID, "path": t.Path, "line": t.Line, "originalLine": t.Line, "isResolved": t.Resolved, "isOutdated": false,
		"comments": each(t.Comments, func(p *Post) object {
			comment := v.post(p)
			comment["diffHunk"] = t.Hunk
			return comment
		}),
	}
}

func checkNode(c *Check) object {
	if c.Legacy {
		return object{"__typename": "StatusContext", "context": c.Name, "state": strings.ToUpper(cmp.Or(c.Conclusion, "pending"))}
	}
	if c.Conclusion == "" {
		return object{"__typename": "CheckRun", "name": c.Name, "status": "IN_PROGRESS"}
	}
	return object{"__typename": "CheckRun", "name": c.Name, "status": "COMPLETED", "conclusion": strings.ToUpper(c.Conclusion)}
}
