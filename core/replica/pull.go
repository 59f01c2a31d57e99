package replica

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// The files of a commit that are not batches.
const (
	formatFile  = "format"
	keyringFile = "keyring.json"
)

// The content of formatFile is formatLine with the version of the wire format.
const (
	formatLine = "gcc memory %d\n"
	version    = 1
)

// pull fetches the remote's ref, and takes in what is new under it.
func (x *exchange) pull(ctx context.Context) error {
	s := &x.state
	known := s.Tip.ID
	tip, err := x.fetch(ctx)
	if x.current = err == nil; err != nil || tip == known {
		return err
	}
	news, err := x.mirror.since(ctx, known, tip)
	if err == nil && news.whole && known != "" {
		// The old history may have what was purged. What it held is no longer
		// there to count on, even if the new one does not open.
		s.seen = seen{}
		err = errors.Join(x.save(), x.mirror.prune(ctx, tip))
	}
	if err != nil {
		return err
	}
	reader := new(batch.Reader)
	events, err := x.open(ctx, news, reader)
	if err != nil {
		return err
	}
	var added int
	var awaiting []*event.Event
	err = x.write(func(m *workspace.Memory) (err error) {
		before := len(m.AwaitingPurge())
		var unpurged bool
		added, unpurged, err = m.Union(events, &s.Held)
		if s.Tainted = s.Tainted || unpurged; len(m.AwaitingPurge()) > before {
			awaiting = m.AwaitingPurge()
		}
		return err
	})
	if err != nil {
		return err
	}
	x.result.Received += added
	x.report(reader)
	if len(awaiting) > 0 {
		x.w.Call.Notify("%s", AwaitingPurge(awaiting))
	}
	if s.Team != nil && !s.Keyed && tip != "" {
		x.w.Call.Notify("the memory on %[1]s lacks the keyring that this clone has pinned, so a push replaces it; "+
			"if the team has started anew, run 'git gcc trust --revoke %[1]s' and pull again", x.remote)
	}
	return nil
}

// AwaitingPurge tells of the entries that other clones have asked to purge.
func AwaitingPurge(events []*event.Event) string {
	var ids []string
	for _, e := range events[:min(len(events), 10)] {
		ids = append(ids, store.Label(e))
	}
	return fmt.Sprintf("%s hidden but not erased, since the purge was not the writer's; a person confirms with 'git gcc forget --purge ID': %s",
		text.Count(len(events), "entry is", "entries are"), strings.Join(ids, " "))
}

func (x *exchange) report(reader *batch.Reader) {
	x.result.Refused += reader.Refusals
	reader.Report(x.w.Call.Notify, x.remote.String())
}

// fetch returns the remote's tip, or "" if it has no memory.
func (x *exchange) fetch(ctx context.Context) (string, error) {
	tip, err := x.mirror.fetch(ctx, x.ref())
	if err == nil && tip == "" && x.state.Ref == "" && x.state.Tip.ID == "" && x.ref() != BranchRef {
		if tip, err = x.mirror.fetch(ctx, BranchRef); err == nil && tip != "" {
			x.state.Ref = BranchRef
		}
	}
	return tip, err
}

// open moves the state on to the news, and returns the events in it.
func (x *exchange) open(ctx context.Context, n news, reader *batch.Reader) (iter.Seq2[*event.Event, error], error) {
	s := &x.state
	if n.whole {
		s.seen = seen{}
	}
	s.Tip = n.tip
	isBatch := func(f git.File) bool { return f.Path != formatFile && f.Path != keyringFile }
	keyrings, formatted, err := x.readLabels(ctx, slices.DeleteFunc(slices.Clone(n.files), isBatch), reader)
	if err != nil {
		return nil, err
	}
	if n.whole && n.tip.ID != "" && !formatted {
		if !strings.HasPrefix(x.ref(), "refs/gcc/") {
			return nil, op.Errorf(NotMemory, "%s on %s holds something other than memory, and is left as it is", x.ref(), x.remote).
				Hintf("name a ref of its own, such as --ref %s", BranchRef)
		}
		reader.Refuse(x.ref(), errors.New("it does not hold memory; the next push replaces it"))
		n.files, keyrings, s.Tainted = nil, nil, true
	}
	if err := x.follow(keyrings, reader); err != nil {
		return nil, err
	}
	reader.Codec = batch.Plain{}
	if s.Team != nil {
		reader.Codec = s.Team
	}
	batches := slices.DeleteFunc(n.files, func(f git.File) bool { return !isBatch(f) })
	return reader.Events(x.counted(x.mirror.git.Blobs(ctx, batches, batch.MaxSize), len(batches))), nil
}

// readLabels returns the keyrings among files, and whether one of them names
// our format. It fails if one names a later format.
func (x *exchange) readLabels(ctx context.Context, files []git.File, reader *batch.Reader) (keyrings []git.Blob, formatted bool, err error) {
	const maxTotal = 128 << 20
	total := 0
	for blob, err := range x.mirror.git.Blobs(ctx, files, batch.MaxSize) {
		if err != nil {
			return nil, false, err
		}
		if blob.Path == keyringFile {
			if total += len(blob.Data); total > maxTotal {
				blob.Data = nil
			}
			keyrings = append(keyrings, blob)
			continue
		}
		var found int
		switch _, _ = fmt.Sscanf(string(blob.Data), formatLine, &found); {
		case found > version:
			return nil, false, op.Errorf(TooNew, "the memory on %s has format %d, and this program reads up to %d", x.remote, found, version).
				Hintf("upgrade git-gcc; nothing was changed")
		case found == version:
			formatted = true
		default:
			reader.Refuse(blob.Path, errors.New("it names no format"))
		}
	}
	return keyrings, formatted, nil
}

// counted reports progress through blobs.
func (x *exchange) counted(blobs iter.Seq2[git.Blob, error], total int) iter.Seq2[git.Blob, error] {
	return func(yield func(git.Blob, error) bool) {
		var done int64
		for blob, err := range blobs {
			x.w.Call.Progress(done, int64(total))
			if done++; !yield(blob, err) {
				return
			}
		}
	}
}
