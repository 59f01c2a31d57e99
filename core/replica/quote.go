package replica

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// maxQuoted bounds the events that are taken from a stranger, in bytes.
const maxQuoted = 32 << 20

// Stranger is a memory from outside the team, such as a fork's.
type Stranger struct {
	// URL is a remote's name, a URL or a path. It must not come from a model.
	URL string
	// Ref holds the memory there, if it is not the usual one.
	Ref string
	// Identity is a file with the user's private key, if that memory is encrypted.
	Identity string
	// Branch is where the entries go, and is made if it is missing. By default
	// it is named after the remote.
	Branch string
	// Source labels each entry. By default it is the URL.
	Source string
}

// Quote copies the entries of a stranger's memory that are not known here into
// new local ones, labelled with their source. Nothing else of it has any effect,
// and quoting it again adds only what it has gained. A remote with no memory is
// no error.
func Quote(ctx context.Context, w *workspace.Workspace, from Stranger) (Result, error) {
	r, err := findRemote(ctx, w, from.URL, true)
	if err != nil {
		return Result{}, err
	}
	return r.exchange(ctx, w, Options{Ref: from.Ref, Identity: from.Identity}, func(ctx context.Context, x *exchange) error {
		return x.quote(ctx, from.Branch, from.Source)
	})
}

// quote keeps neither the state nor the mirror: no key is pinned, and no text
// stays that a purge would have to find.
func (x *exchange) quote(ctx context.Context, branch, source string) (err error) {
	defer func() { err = errors.Join(err, x.mirror.reset()) }()
	branch, source = cmp.Or(branch, quoteBranch(x.remote)), cmp.Or(source, x.remote.Address())
	if err := event.CheckName(branch); err != nil {
		return err
	}
	x.state = state{Ref: x.state.Ref}
	tip, err := x.fetch(ctx)
	if err != nil || tip == "" {
		return err
	}
	news, err := x.mirror.since(ctx, "", tip)
	if err != nil {
		return err
	}
	reader := new(batch.Reader)
	events, err := x.open(ctx, news, reader)
	if err != nil {
		return err
	}
	defer x.report(reader)
	return x.w.Start(func(m *workspace.Memory) error {
		entries, err := unknownEntries(m, events)
		if err != nil || len(entries) == 0 {
			return err
		}
		ref, err := quotingBranch(m, branch, source)
		before := m.Seq()
		for _, e := range entries {
			if err == nil {
				header := event.Header{Branch: ref, Time: e.Time, Origin: "quote " + e.ID.String() + " on " + string(ref)}
				if _, err := m.Append(header, quotation(e, source)); err != nil {
					reader.Refuse(e.ID.Short(), err)
				}
			}
		}
		x.result.Branch, x.result.Received = branch, int(m.Seq()-before)
		return err
	})
}

// quoteBranch names a branch after a remote, or after the end of its URL.
func quoteBranch(r *remote) string {
	words := strings.FieldsFunc(strings.TrimSuffix(strings.ToLower(r.String()), ".git"), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
	return "outside/" + cmp.Or(strings.Join(words[max(0, len(words)-2):], "-"), "remote")
}

// unknownEntries returns the entries among events that are not in the memory
// and that their own team has not forgotten, the oldest first.
func unknownEntries(m *workspace.Memory, events iter.Seq2[*event.Event, error]) (entries []*store.Entry, err error) {
	forgotten, size := map[event.ID]bool{}, 0
	for e, err := range events {
		if err != nil {
			return nil, err
		}
		if m.Event(e.ID) != nil {
			continue
		}
		if size += len(e.RawHeader) + len(e.Body); size > maxQuoted {
			return nil, op.Errorf(op.InvalidInput, "that memory has more than %d MiB that is new here, which is too much to quote", maxQuoted>>20).
				Hintf("if it is your team's, a person can say so with 'git gcc trust REMOTE'")
		}
		if entry := store.EntryOf(e); entry != nil {
			entries = append(entries, entry)
		} else if e.Kind == event.KindForget && len(e.Replaces) == 1 {
			forgotten[e.Replaces[0]] = true
		}
	}
	slices.SortStableFunc(entries, func(a, b *store.Entry) int { return cmp.Compare(a.Clock, b.Clock) })
	return slices.DeleteFunc(entries, func(e *store.Entry) bool { return forgotten[e.ID] }), nil
}

// quotingBranch returns the branch of that name, which it makes if need be.
func quotingBranch(m *workspace.Memory, name, source string) (event.Ref, error) {
	if b := m.FindBranch(name); b != nil && m.IsTrunk(b) {
		return "", op.BadField("branch", "cannot be %q: text from outside goes on a branch of its own", name).Hintf("name another branch")
	} else if b != nil {
		return b.Ref, nil
	}
	ref := event.NewRef(name, len(m.Bearers(name)))
	_, err := m.SetBranch(ref, event.BranchState{
		Description: "Quoted from " + source, Source: source, Status: event.Active,
		Created: event.TimeOf(time.Now()), Parent: m.Default().Ref, Fork: m.Tick(),
	})
	return ref, err
}

// quotation keeps what an entry says, and drops what it would do: its pin, its
// next steps as such, and its claims about the code.
func quotation(e *store.Entry, source string) *event.Checkpoint {
	c := &event.Checkpoint{
		Message: e.Title(), Type: e.Type, Details: e.Details, Notes: e.Notes, Tags: e.Tags,
		TestsFailed: e.TestsFailed, Trace: e.Trace, Author: e.Author, Source: source,
	}
	if c.Type == event.TypeSummary || c.Type == store.TypeMerge { // which mean something here
		c.Type = "chore"
	}
	for _, step := range e.Next {
		c.Details = append(c.Details, "Their next step: "+step)
	}
	for _, path := range e.Paths() {
		c.Files = append(c.Files, event.File{Path: path})
	}
	return c
}
