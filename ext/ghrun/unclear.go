package ghrun

import (
	"context"
	"os"
	"strings"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/runner"
)

// clockSkew is how far GitHub's clock may be behind ours.
const clockSkew = time.Minute

// created is what the commands that list and view say of any object.
type created struct {
	URL, Title, Body string
	CreatedAt        time.Time
	ViewerDidAuthor  bool
}

// afterUnclearWrite looks for what a create may have made before its reply was
// lost. The command is tried again only if the object is certainly absent.
func afterUnclearWrite(ctx context.Context, j *runner.Job, a *runner.Attempt, cause runner.Cause) runner.Verdict {
	candidates, looked := candidates(ctx, j)
	if !looked {
		return runner.Verdict{Cause: runner.Cause{
			Code: runner.OutcomeUnknown, Type: "remote_error",
			Hint: "the change may have been made: look before trying again",
		}}
	}
	body, known := givenBody(j)
	for _, c := range candidates {
		if c.CreatedAt.After(j.Started.Add(-clockSkew)) && c.Title == j.Value("title") && (!known || strings.TrimSpace(c.Body) == strings.TrimSpace(body)) {
			return runner.Verdict{Found: c.URL}
		}
	}
	if a.TimedOut {
		cause.Hint = "it is not there yet, but the request may still be carried out: look again before repeating it"
	}
	return runner.Verdict{Retry: true, Cause: cause}
}

// candidates returns the user's latest objects of the kind that the job creates.
func candidates(ctx context.Context, j *runner.Job) (found []created, looked bool) {
	kind, verb, _ := strings.Cut(j.Command, " ")
	switch {
	case j.Has("attach"):
		return nil, false
	case (kind == "issue" || kind == "pr") && verb == "create" && j.Has("title"):
		// The plain list is current, where a search by author may lag.
		var all []struct {
			created
			Author struct{ Login string }
		}
		me, ok := j.Ask(ctx, "api", "user", "--jq", ".login")
		looked = ok && ask(ctx, j, &all, kind, "list", "--limit=50", "--json=url,title,body,createdAt,author")
		for _, item := range all {
			if item.Author.Login == me {
				found = append(found, item.created)
			}
		}
	case verb == "comment" && !j.Has("edit-last", "delete-last"):
		var subject struct{ Comments []created }
		looked = ask(ctx, j, &subject, append([]string{kind, "view", "--json=comments"}, j.Operands...)...)
		for _, comment := range subject.Comments {
			if comment.ViewerDidAuthor {
				found = append(found, comment)
			}
		}
	}
	return found, looked
}

// givenBody returns the text that the command was to publish, if it says.
func givenBody(j *runner.Job) (string, bool) {
	switch file := j.Value("body-file"); file {
	case "":
		return j.Value("body"), j.Has("body")
	case "-":
		return j.Stdin, true
	default:
		data, err := os.ReadFile(disk.Resolve(j.Dir, file))
		return string(data), err == nil
	}
}
