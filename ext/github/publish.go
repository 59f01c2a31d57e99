package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// GitHub's limits, in characters.
const maxBody, maxTitle = 65536, 256

const publishDoc = "The generated sections stand between markers, and every byte outside them is kept.\n" +
	"Private entries, traces and quoted text are never published, and credentials are masked.\n" +
	"The memory is pushed too, if a person has approved that for the remote."

type publishInput struct {
	Title   string `json:"title" cli:"--title -t" max:"256" usage:"its title"`
	Preview bool   `json:"preview" usage:"show the result, and change nothing"`
}

// Effect makes a read of a preview.
func (in *publishInput) Effect() op.Effect {
	if in.Preview {
		return op.Read
	}
	return op.RemoteWrite
}

type publishOutput struct {
	op.Done
	Number  int    `json:"number,omitempty"`
	URL     string `json:"url,omitempty"`
	Created bool   `json:"created"`
	Changed bool   `json:"changed"`
	Shared  bool   `json:"memory_shared"`
	// A preview has the text.
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
}

func (out *publishOutput) Text(p *op.Page) {
	if out.Done.Text(p); out.Title != "" {
		p.Line("\n%s\n\n%s", op.Strong.Of(out.Title), strings.TrimSuffix(out.Body, "\n"))
	}
}

// draft is a pull request's text, on its way to GitHub.
type draft struct {
	*place
	w       *workspace.Workspace
	head    head
	story   *handoff.Story
	preview bool

	Title, Body string
}

func (p *place) newDraft(ctx context.Context, in publishInput) (_ *draft, err error) {
	d := &draft{place: p, preview: in.Preview || p.call.DryRun}
	if p.needCheckout() == nil && p.local.Branch(ctx) == "" {
		return nil, op.Errorf(op.InvalidInput, "no git branch is checked out").Hintf("put the work on one with 'git switch -c NAME'")
	}
	if d.head, err = p.headOf(ctx, ""); err != nil {
		return nil, err
	}
	d.Title = handoff.Title(in.Title, maxTitle)
	d.w, err = p.open(ctx)
	return d, err
}

// compose writes the branch's story into a description: that of pr, or of a new
// pull request if pr is the zero one.
func (d *draft) compose(ctx context.Context, description string, pr *pull) (err error) {
	if pr.URL != "" && !d.preview {
		// Whoever else worked on it must not drop out of its description.
		if _, err := replica.Follow(ctx, d.w, d.head.remote, false); err != nil {
			d.call.Notify("the team's latest memory could not be pulled: %v", err)
		}
	}
	d.story = &handoff.Story{Partial: true}
	err = handoff.ReadIfAny(d.w, func(m *workspace.Memory) (err error) {
		if d.story, err = handoff.Tell(ctx, m, d.head.local, pr.URL, pr.Body); err != nil || d.story.Issue == "" {
			return err
		}
		if issue, _ := parseRef("issue", d.story.Issue); issue.number > 0 && issue.repo.is(d.base) {
			d.story.Closes = fmt.Sprint("#", issue.number)
		} else if issue.number > 0 && issue.repo.host == d.base.host {
			d.story.Closes = fmt.Sprint(issue.repo.path(), "#", issue.number)
		}
		return nil
	})
	if err != nil {
		return err
	}
	d.story.Partial = d.story.Partial || pr.URL != "" && !pr.ViewerDidAuthor && d.story.Branch == ""
	if d.story.Decisions == nil && d.story.Tests == nil {
		d.call.Notify("there are no checkpoints for %s to describe it from; save some with 'gh gcc commit'", d.head.local)
	}
	d.Body, err = handoff.Compose(description, d.story, handoff.Limit{Most: maxBody})
	return err
}

func (d *draft) push(ctx context.Context) error {
	if d.preview {
		return nil
	}
	checkout := handoff.NewCheckout(d.call, d.local)
	// A checkpoint is easily taken for a git commit, and then describes code that stays behind.
	if changes, _ := checkout.Git.Output(ctx, "status", "--porcelain", "--untracked-files=normal"); changes != "" {
		d.call.Notify("uncommitted changes to %s are not in the pull request; to add them, run 'git commit' and then this again",
			text.Count(strings.Count(changes, "\n")+1, "file", "files"))
	}
	err := checkout.Push(ctx, d.head.remote, d.head.local, d.head.branch)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		if strings.Contains(failed.Stderr, "[rejected]") {
			hint := "the remote branch has other commits; run 'git pull --rebase %[1]s %[2]s' first"
			if strings.Contains(failed.Stderr, "(non-fast-forward)") { // they are known here
				hint += " or, after your own rebase or amend, 'git push --force-with-lease --force-if-includes %[1]s HEAD:%[2]s'"
			}
			return op.Errorf(op.Conflict, "%v", err).Hintf(hint, git.Remote{Name: d.head.remote}, d.head.branch)
		}
		return op.Errorf(git.Failed, "%v", err).Hintf("let git use your login with 'gh auth setup-git' or, without write access, run 'gh repo fork --remote'")
	}
	return err
}

// save sends what has changed of an existing pull request.
func (d *draft) save(ctx context.Context, pr *pull) (*publishOutput, error) {
	var change struct {
		Title string  `json:"title,omitempty"`
		Body  *string `json:"body,omitempty"`
	}
	if d.Title != pr.Title {
		change.Title = d.Title
	}
	if d.Body != pr.Body {
		change.Body = &d.Body
	}
	out := &publishOutput{Done: op.Done{Message: pr.URL + " is up to date"}, Number: pr.Number, URL: pr.URL}
	if d.preview {
		out.Message, out.Title, out.Body = "A preview; nothing was changed.", cmp.Or(d.Title, pr.Title), d.Body
		return out, nil
	}
	if out.Changed = change.Title != "" || change.Body != nil; out.Changed {
		out.Message = "Updated " + pr.URL
		if err := d.REST(ctx, http.MethodPatch, d.pullPath(pr), change, new(struct{})); err != nil {
			return nil, err
		}
	}
	out.Shared = d.story != nil && d.share(ctx, pr.URL, pr.State == "OPEN")
	return out, nil
}

func (p *place) pullPath(pr *pull) string {
	return fmt.Sprintf("repos/%s/pulls/%d", p.base.path(), pr.Number)
}

// share links the context branch to an open pull request, and sends the memory to
// where the code went. The pull request stands by now, so a failure is only told.
func (d *draft) share(ctx context.Context, address string, open bool) bool {
	if !d.w.Exists() {
		return false
	}
	var err error
	if open {
		err = d.w.Write(func(m *workspace.Memory) error { return handoff.Pull.SetNamed(ctx, m, d.story.Branch, address) })
	}
	if err == nil {
		_, err = replica.Push(ctx, d.w, replica.Options{Remote: d.head.remote})
	}
	if err != nil {
		d.call.Notify("the memory stays here: %s; %s", err, op.AsError(err).Hint)
	}
	return err == nil
}
