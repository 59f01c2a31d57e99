package event

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
)

// Kind says what an event's body is.
type Kind string

// The kinds that this version knows. Others are kept and passed on.
const (
	KindCheckpoint Kind = "checkpoint"
	KindMerge      Kind = "merge"
	KindBranch     Kind = "branch"
	KindProject    Kind = "project"
	KindRoadmap    Kind = "roadmap"
	KindForget     Kind = "forget"
)

// IsEntry reports whether events of the kind make up a branch's log.
func (k Kind) IsEntry() bool { return k == KindCheckpoint || k == KindMerge }

func (k Kind) onBranch() bool { return k.IsEntry() || k == KindBranch }

func (k Kind) newContent() Content {
	switch k {
	case KindCheckpoint:
		return new(Checkpoint)
	case KindMerge:
		return new(Merge)
	case KindBranch:
		return new(BranchState)
	case KindProject:
		return new(Project)
	case KindRoadmap:
		return new(Roadmap)
	case KindForget:
		return new(Forget)
	}
	return nil
}

// Content is the body of an event.
type Content interface {
	kind() Kind
	// texts visits each text that a user wrote, with its parameter's name.
	texts(visit visitor)
}

// Checkpoint is a piece of work, or something learnt. The events that it
// replaces are the checkpoints that it supersedes.
type Checkpoint struct {
	Message     string   `json:"message"`
	Type        string   `json:"type"`
	Details     []string `json:"details,omitempty"`
	Notes       string   `json:"notes,omitempty"`
	Next        []string `json:"next,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Files       []File   `json:"files,omitempty"`
	TestsFailed bool     `json:"tests_failed,omitempty"`
	Trace       Trace    `json:"trace,omitzero"`
	Pin         bool     `json:"pin,omitempty"`
	Author      string   `json:"author,omitempty"`
	Code        Code     `json:"code,omitzero"`
	// Source labels text quoted from outside the team, such as an issue.
	Source string `json:"source,omitempty"`
}

// Paths returns the files that the checkpoint names.
func (c *Checkpoint) Paths() []string {
	paths := make([]string, len(c.Files))
	for i, file := range c.Files {
		paths[i] = file.Path
	}
	return paths
}

// TypeSummary is the type of the checkpoint that keeps what an agent's client
// wrote when it compacted a conversation.
const TypeSummary = "summary"

// Trace is one round of an agent's reasoning.
type Trace struct {
	Observation string `json:"observation,omitempty" usage:"what was seen"`
	Thought     string `json:"thought,omitempty" usage:"what was made of it"`
	Action      string `json:"action,omitempty" usage:"what was done"`
	Result      string `json:"result,omitempty" usage:"what came of it"`
}

// IsZero reports whether the trace is empty.
func (t Trace) IsZero() bool { return t == Trace{} }

// Parts yields the trace's parts in order, each with its label.
func (t Trace) Parts(yield func(label, text string) bool) {
	_ = yield("Observation", t.Observation) && yield("Thought", t.Thought) && yield("Action", t.Action) && yield("Result", t.Result)
}

// Code is where the repository stood when a checkpoint was made.
type Code struct {
	Head     string `json:"head,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"` // empty for the main one
}

// File is a file that a checkpoint names, as it was then.
type File struct {
	Path  string `json:"path"`
	Hash  string `json:"hash,omitempty"`
	Lines []byte `json:"lines,omitempty"` // a Bloom filter of its lines
}

// Merge brings another branch's entries, up to this event's clock, within the
// reach of the event's branch.
type Merge struct {
	Source  Ref    `json:"source"`
	Summary string `json:"summary"`
	Commits int    `json:"commits"` // entries that no earlier merge brought
	Total   int    `json:"total"`   // shared entries that the source had
	Roadmap bool   `json:"roadmap,omitempty"`
	Author  string `json:"author,omitempty"`
}

// Status is where a branch is in its life.
type Status string

// The statuses. All but Active count as archived.
const (
	Active    Status = "active"
	Merged    Status = "merged"
	Abandoned Status = "abandoned"
	Deleted   Status = "deleted"
)

// BranchState is all that is declared about a branch. Each change replaces the
// whole of it.
type BranchState struct {
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
	Created     Time     `json:"created,omitempty"`
	Parent      Ref      `json:"parent,omitempty"`
	// Fork is the clock up to which the parent's entries are inherited.
	Fork       int64  `json:"fork,omitempty"`
	Status     Status `json:"status"`
	Reason     string `json:"reason,omitempty"` // why it was abandoned
	MergedInto Ref    `json:"merged_into,omitempty"`
	MergedAt   Time   `json:"merged_at,omitempty"`
	ArchivedAt Time   `json:"archived_at,omitempty"`
	// Entries is how many shared entries the writer saw on the branch. Work that
	// it had not seen makes the branch active again, so none is buried.
	Entries int `json:"entries,omitempty"`
	// Source labels a branch that quotes from outside the team.
	Source string `json:"source,omitempty"`
}

// Project names the project.
type Project struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// Roadmap is the whole text of the goals and the roadmap, in Markdown.
type Roadmap struct {
	Text string `json:"text"`
}

// Forget hides the one event that it replaces.
type Forget struct {
	// Purge also asks for that event to be erased. It is the writing clone's
	// signature of that event's id.
	Purge []byte `json:"purge,omitempty"`
	// By is the shared checkpoint that supersedes a private one, and so could
	// not name it. The event is then superseded rather than forgotten.
	By *ID `json:"by,omitempty"`
}

// CloneOf returns the name by which headers know the clone that holds key.
func CloneOf(key ed25519.PrivateKey) string {
	return base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey))
}

func purgeOrder(target ID) []byte { return []byte("gcc purge " + target.String()) }

// NewPurge returns a signed order to erase an event.
func NewPurge(key ed25519.PrivateKey, target ID) *Forget {
	return &Forget{Purge: ed25519.Sign(key, purgeOrder(target))}
}

// SignedBy reports whether f is that clone's order to erase target.
func (f *Forget) SignedBy(clone string, target ID) bool {
	key, err := base64.RawURLEncoding.DecodeString(clone)
	return err == nil && len(key) == ed25519.PublicKeySize && ed25519.Verify(key, purgeOrder(target), f.Purge)
}

func (*Checkpoint) kind() Kind  { return KindCheckpoint }
func (*Merge) kind() Kind       { return KindMerge }
func (*BranchState) kind() Kind { return KindBranch }
func (*Project) kind() Kind     { return KindProject }
func (*Roadmap) kind() Kind     { return KindRoadmap }
func (*Forget) kind() Kind      { return KindForget }

func (c *Checkpoint) check(h *Header) error {
	if c.Source != "" && (c.Pin || len(h.Replaces) > 0 || len(c.Next) > 0) {
		return errors.New("text from outside cannot pin, supersede or set next steps")
	}
	return nil
}

func (m *Merge) check(*Header) error { return m.Source.check() }

func (b *BranchState) check(*Header) error {
	switch {
	case b.Status != Active && b.Status != Merged && b.Status != Abandoned && b.Status != Deleted:
		return errors.New("its status is unknown")
	case b.Fork < 0 || b.Fork > MaxClock:
		return errors.New("its fork is out of range")
	case b.Parent != "":
		return b.Parent.check()
	}
	return nil
}

func (*Forget) check(h *Header) error {
	if len(h.Replaces) != 1 {
		return errors.New("it must name one event to forget")
	}
	return nil
}
