package memory

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var commitOp = op.New(op.Spec{
	Command: "commit", Tool: "gcc_commit",
	Summary: "Save a checkpoint: what was done or decided, and why.",
	Doc: "Without --files it records the files changed in the worktree, or else those of the git\n" +
		"commits since the last checkpoint. Credentials are masked. A checkpoint holds up to 1 MiB.",
	Examples: []string{
		`commit -m "Retry uploads with backoff" --notes "The CDN drops 1 in 50" --next "Add jitter"`,
		`commit -m "Prices are stored in cents" --pin`,
	},
	Effect: op.LocalWrite, Lenient: true,
}, commit)

// checkpointInput is what a commit and a line of an import have in common.
type checkpointInput struct {
	Message     string      `json:"message" cli:"--message -m" required:"true" usage:"what was done or decided"`
	Type        string      `json:"commit_type" cli:"--type" enum:"feature,bugfix,refactor,test,docs,chore" default:"feature" usage:"the kind of work"`
	Details     []string    `json:"details" cli:"--details, --detail" usage:"points worth keeping"`
	Files       []string    `json:"files_modified" cli:"--files, --file" help:"default: those changed" usage:"the files concerned, if not those changed"`
	TestsPassed bool        `json:"tests_passed" cli:"--tests-passed !--tests-failed" default:"true" usage:"the tests pass"`
	Notes       string      `json:"notes" usage:"the reasons, at any length"`
	Tags        []string    `json:"tags" cli:"--tags," usage:"labels to filter by"`
	Trace       event.Trace `json:"ota_log"`
	Branch      string      `json:"branch" complete:"branch" usage:"save on this context branch, not the current one"`
	Next        []string    `json:"next" help:"steps left to do"`
	Pin         *bool       `json:"pin" help:"always show it in context"`
	Supersedes  []string    `json:"supersedes" complete:"id" help:"ids that it corrects"`
	Private     *bool       `json:"private" help:"never share it"`
}

func (in *checkpointInput) checkpoint() *event.Checkpoint {
	return &event.Checkpoint{
		Message: strings.TrimSpace(in.Message), Type: in.Type, Details: nonBlank(in.Details), Notes: in.Notes,
		Next: nonBlank(in.Next), Tags: nonBlank(in.Tags), TestsFailed: !in.TestsPassed, Trace: in.Trace, Pin: in.Pin != nil && *in.Pin,
	}
}

func (in *checkpointInput) private() bool { return in.Private != nil && *in.Private }

func nonBlank(texts []string) (kept []string) {
	for _, t := range texts {
		if t = strings.TrimSpace(t); t != "" {
			kept = append(kept, t)
		}
	}
	return kept
}

type commitInput struct {
	op.Where
	checkpointInput
}

type commitOutput struct {
	op.Done
	noError
	ID           string     `json:"commit_id"`
	Branch       string     `json:"branch"`
	Timestamp    event.Time `json:"timestamp"`
	FilesUpdated []string   `json:"files_updated"`
	Masked       int        `json:"masked"`
}

// The most files that a checkpoint names when they are given, and when they are found.
const maxGivenFiles, maxFoundFiles = 1000, 100

func commit(ctx context.Context, c *op.Call, in *commitInput) (out *commitOutput, err error) {
	if len(in.Files) > maxGivenFiles {
		return nil, op.BadField("files_modified", "names %d files, over the limit of %d", len(in.Files), maxGivenFiles).Hintf("name their folders instead")
	}
	w, err := workspace.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	// Git and the files are read before the lock is taken, so that writers wait
	// for each other only as long as the write itself.
	checkpoint := in.checkpoint()
	linkToCode(ctx, w, checkpoint, in.Files)
	err = w.Start(func(m *workspace.Memory) (err error) {
		out, err = save(m, in, checkpoint)
		return err
	})
	return out, err
}

func lastHeadKey(w *workspace.Workspace) string { return "checkpoint.head " + w.Worktree() }

func linkToCode(ctx context.Context, w *workspace.Workspace, checkpoint *event.Checkpoint, given []string) {
	tree := codelink.NewTree(w.Call, w.Top)
	var paths []string
	for _, typed := range nonBlank(given) {
		paths = append(paths, tree.Path(w.Call.Dir, typed))
	}
	if w.Repo != nil {
		checkpoint.Code = event.Code{Head: w.Repo.Head(ctx), Branch: w.Repo.Branch(ctx), Worktree: w.Worktree()}
	}
	if given == nil && w.Repo != nil {
		paths = codelink.Worked(ctx, w.Repo, w.Peek(lastHeadKey(w)), checkpoint.Code.Head)
		if len(paths) > maxFoundFiles {
			w.Call.Notify("%d files have changed, and the first %d were recorded; name those that matter with --files", len(paths), maxFoundFiles)
			paths = paths[:maxFoundFiles]
		}
	}
	checkpoint.Files = tree.Capture(paths)
}

func save(m *workspace.Memory, in *commitInput, checkpoint *event.Checkpoint) (*commitOutput, error) {
	b, err := m.Pick(in.Branch)
	if err != nil {
		return nil, err
	}
	header := event.Header{Branch: b.Ref, Private: in.private()}
	unnamed, err := supersede(m, &header, checkpoint, &in.checkpointInput)
	if err != nil {
		return nil, err
	}
	if was := b.Status(); was != event.Active {
		if err := m.Reopen(b); err != nil {
			return nil, err
		}
		m.Call.Notify("branch %s was %s, and is active again", b.Name(), was)
	}
	checkpoint.Author = m.Author()
	e, err := m.Append(header, checkpoint)
	if err != nil {
		return nil, err
	}
	for _, old := range unnamed {
		if _, err := m.Append(event.Header{Replaces: []event.ID{old}, Private: true}, &event.Forget{By: &e.ID}); err != nil {
			return nil, err
		}
	}
	if key := lastHeadKey(m.Workspace); m.Local(key) != checkpoint.Code.Head {
		m.SetLocal(key, checkpoint.Code.Head)
	}
	m.Record(store.Activity{Time: e.Time, Action: "COMMIT", Branch: b.Name(), Message: checkpoint.Message})
	out := &commitOutput{
		Done: done(m, "[%s %s] %s", b.Name(), e.ID.Short(), text.Clip(text.Subject(checkpoint.Message), 100)),
		ID:   e.ID.Short(), Branch: b.Name(), Timestamp: e.Time, FilesUpdated: []string{}, Masked: e.Masked,
	}
	if !header.Private {
		out.FilesUpdated = branchFiles(b.Name())
	}
	return out, nil
}

// supersede makes a checkpoint the correction of others. Unless told otherwise it
// inherits their pin, so that a decision does not drop out of context by being
// corrected, and their privacy, since a correction repeats what it corrects. It
// returns the private ones that a shared checkpoint cannot name.
func supersede(m *workspace.Memory, header *event.Header, checkpoint *event.Checkpoint, in *checkpointInput) (unnamed []event.ID, _ error) {
	for _, id := range op.SplitList(strings.Join(in.Supersedes, ",")) {
		old, err := m.Resolve(id)
		if err != nil {
			return nil, err
		}
		if old.Kind != event.KindCheckpoint {
			return nil, op.BadField("supersedes", "names a %s, not a checkpoint", old.Kind).Hintf("give the id of a checkpoint")
		}
		if entry := store.EntryOf(old); in.Pin == nil && entry != nil && recall.IsPinned(entry) {
			checkpoint.Pin = true
		}
		if old.Private && !header.Private && in.Private == nil {
			header.Private = true
			m.Call.Notify("this correction is private, as %s is; with --private=false one is shared", store.Label(old))
		}
		list := &header.Replaces
		if old.Private && !header.Private {
			list = &unnamed
		}
		if !slices.Contains(*list, old.ID) {
			*list = append(*list, old.ID)
		}
	}
	return unnamed, nil
}
