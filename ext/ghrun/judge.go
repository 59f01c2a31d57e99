package ghrun

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

var symptoms = []runner.Symptom{
	runner.Shows("rate limit|http 429|status code: 429|submitted too quickly", op.RateLimited, "rate_limit_error", ""),
	runner.Shows("http 50|status code: 50|unexpected end of json|connection reset|unexpected eof|: eof|i/o timeout|handshake timeout|something went wrong while executing", runner.Unavailable,
		"remote_error", "GitHub is not answering; try again later"),
	runner.Shows("error connecting to|connection refused|no such host", runner.Unavailable, "remote_error", "check the network"),
	runner.Shows("required scopes|gh auth refresh", runner.Unauthorized, "authentication_error", "the user must add the scope with gh auth refresh --scopes"),
	runner.Shows("http 401|status code: 401|gh auth login|bad credentials", runner.Unauthorized, "authentication_error", "the user must run gh auth login"),
	runner.Shows("could not resolve to a repository", op.NotFound, "repository_error", "check OWNER/NAME, and that the user can see the repository"),
	runner.Shows("could not resolve to|http 404|not found|no pull requests found", op.NotFound, "reference_error", "check the number or name with the list command"),
	runner.Shows("not a git repository", runner.NoRepository, "git_repository_error", "give a folder in a repository as cwd, or add --repo OWNER/NAME"),
	runner.Shows("no git remotes|none of the git remotes|no default remote", op.NotFound, "repository_error", "add --repo OWNER/NAME"),
	runner.Shows("http 403|not accessible|does not have the correct permissions", op.PermissionDenied, "permission_error", "the user lacks the right to do that"),
	runner.Shows("already exists|already_exists", runner.Exists, "argument_error", "it exists, but not as asked: edit it, or choose another name"),
	runner.Shows("not mergeable|merge conflict|http 409|was modified", op.Conflict, "merge_error", "bring the branch up to date, and resolve its conflicts"),
	runner.Shows("not running interactively|unknown flag|required flag|accepts |requires at least|unknown json field|http 422", "", "argument_error",
		"see the command's --help; nothing is prompted for"),
}

func (program) Judge(ctx context.Context, j *runner.Job, a *runner.Attempt) runner.Verdict {
	if a.Status == 0 {
		return runner.Verdict{Holds: wasSettled(j, a)}
	}
	cause := runner.Diagnose(symptoms, a.Stderr)
	unclear := a.TimedOut || cause.Code == runner.Unavailable
	switch {
	case a.Stderr == "" && a.Stdout != "" && !a.TimedOut && (j.Command == "pr checks" || j.Has("exit-status")):
		return runner.Verdict{Answer: true}
	case cause.Code == op.RateLimited:
		cause.Wait = limitWait(ctx, j, a)
		cause.Hint = fmt.Sprintf("wait %.0f s before the next request", cause.Wait.Seconds())
	case cause.Code == runner.Exists && j.Command == "label create":
		return runner.Verdict{Holds: labelHolds(ctx, j), Cause: cause}
	case unclear && j.Effect == op.RemoteWrite:
		return afterUnclearWrite(ctx, j, a, cause)
	case unclear && j.Effect == op.Read:
		return runner.Verdict{Retry: true, Cause: cause}
	}
	return runner.Verdict{Cause: cause}
}

// wasSettled relays gh's own finding: it looked, warned and changed nothing.
// With any other option, part of what was asked for was skipped.
func wasSettled(j *runner.Job, a *runner.Attempt) bool {
	finding, ok := map[string]string{
		"issue close": "is already closed", "pr close": "is already closed",
		"issue reopen": "is already open", "pr reopen": "is already open",
		"pr ready": `is already "ready for review"`,
	}[j.Command]
	if !ok || !strings.HasPrefix(a.Stderr, "! ") || !strings.HasSuffix(a.Stderr, finding+"\n") {
		return false
	}
	if !j.Only("repo") {
		j.Notes = append(j.Notes, "gh did nothing, so the options had no effect")
	}
	return j.Only("repo")
}

// limitWait asks when a spent hourly quota returns, which costs none of it.
// For the other limits GitHub advises a minute.
func limitWait(ctx context.Context, j *runner.Job, a *runner.Attempt) time.Duration {
	if !strings.Contains(a.Stderr, "API rate limit") {
		return time.Minute
	}
	out, _ := j.Ask(ctx, "api", "rate_limit", "--jq", "[.resources[] | select(.remaining == 0) | .reset] | max")
	if reset, err := strconv.ParseInt(out, 10, 64); err == nil {
		return max(time.Until(time.Unix(reset, 0)).Round(time.Second), time.Second)
	}
	return time.Minute
}

// ask runs a read in the job's repository, and decodes its JSON.
func ask(ctx context.Context, j *runner.Job, into any, args ...string) bool {
	if repo := j.Value("repo"); repo != "" {
		args = append(args, "--repo="+repo)
	}
	out, ok := j.Ask(ctx, args...)
	return ok && json.Unmarshal([]byte(out), into) == nil
}

func labelHolds(ctx context.Context, j *runner.Job) bool {
	type label struct{ Name, Color, Description string }
	var labels []label
	return ask(ctx, j, &labels, "label", "list", "--limit=1000", "--json=name,color,description") && slices.ContainsFunc(labels, func(l label) bool {
		return l.Name == j.Operand(0) &&
			(!j.Has("color") || strings.EqualFold(l.Color, strings.TrimPrefix(j.Value("color"), "#"))) &&
			(!j.Has("description") || l.Description == j.Value("description"))
	})
}
