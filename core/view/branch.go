package view

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

const (
	metadataFile = "metadata.yaml"
	// A journal that outgrows maxJournal is trimmed to its last keptJournal bytes.
	maxJournal  = 512 << 10
	keptJournal = 64 << 10
	trimmedNote = "Older entries are left out here. `git gcc log` lists them all.\n\n"
)

func writeBranch(tx *store.Tx, branches *os.Root, b *store.Branch, appended []*store.Entry) error {
	dir, err := disk.Descend(branches, folderName(b.Name()))
	if err != nil {
		return err
	}
	defer dir.Close()
	if appended != nil && appended[0].Branch == b.Ref && appendEntries(dir, b, appended) == nil {
		return nil
	}

	var entries []*store.Entry
	var commits, traces []string
	size, note := 0, ""
	for e := range tx.Log(tx.With(store.OnBranch, string(b.Ref)), store.Filter{}) {
		if e.Private || tx.Fate(e.ID).Forgotten {
			continue
		}
		if size > keptJournal {
			note = trimmedNote
			break
		}
		entries, commits, traces = append(entries, e), append(commits, Commits.Entry(e)), append(traces, Traces.Entry(e))
		size += max(len(commits[len(commits)-1]), len(traces[len(traces)-1]))
	}
	if tx.Err() != nil {
		return tx.Err()
	}
	var last event.Time
	if len(entries) > 0 {
		last = entries[0].Time
	}
	write := func(j Journal, newestFirst []string) error {
		slices.Reverse(newestFirst)
		return disk.Replace(dir, j.file, []byte(j.Heading(b.Name())+note+strings.Join(newestFirst, "")))
	}
	return errors.Join(write(Commits, commits), write(Traces, traces), disk.Replace(dir, metadataFile, metadata(b, last)))
}

var errRewrite = errors.New("the file must be written anew")

// appendEntries is the quick way, for files that are as they were left.
func appendEntries(dir *os.Root, b *store.Branch, entries []*store.Entry) error {
	for _, j := range []Journal{Commits, Traces} {
		f, err := openPlain(dir, j.file, os.O_APPEND)
		if err != nil {
			return err
		}
		for _, e := range entries {
			_, failure := f.WriteString(j.Entry(e))
			err = cmp.Or(err, failure)
		}
		if err := cmp.Or(err, f.Close()); err != nil {
			return err
		}
	}
	f, err := openPlain(dir, metadataFile, 0)
	if err != nil {
		return err
	}
	return disk.Overwrite(f, metadata(b, entries[len(entries)-1].Time))
}

func openPlain(dir *os.Root, name string, flag int) (*os.File, error) {
	if info, err := dir.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxJournal {
		return nil, errRewrite
	}
	return dir.OpenFile(name, os.O_WRONLY|disk.Quick|flag, 0)
}

// metadata is written on every commit, where a YAML encoder would take as long
// as the sync. Go's quoting of a string is valid YAML.
func metadata(b *store.Branch, last event.Time) []byte {
	var y []byte
	field := func(key, value string) {
		if y = append(y, "  "+key+": "...); value == "" {
			y = append(y, "null\n"...)
		} else {
			y = append(strconv.AppendQuote(y, value), '\n')
		}
	}
	date := func(key string, t event.Time) {
		if t == 0 {
			field(key, "")
		} else {
			field(key, t.String())
		}
	}
	list := func(key string, items []string) {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = strconv.Quote(item)
		}
		y = append(y, key+": ["+strings.Join(quoted, ", ")+"]\n"...)
	}
	y = append(y, "branch:\n"...)
	field("name", b.Name())
	date("created", b.State.Created)
	field("parent", b.State.Parent.Name())
	field("status", string(b.Status()))
	field("integration_status", b.Integration())
	field("description", b.State.Description)
	field("merged_into", b.State.MergedInto.Name())
	date("merged_at", b.State.MergedAt)
	date("archived_at", b.State.ArchivedAt)
	y = append(y, "commits:\n  count: "+strconv.Itoa(b.Shared)+"\n"...)
	date("last", last)
	list("files:\n  modified", b.FirstFiles())
	list("tags", b.AllTags())
	return y
}
