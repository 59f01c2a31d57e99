package legacy

import (
	"cmp"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// Loss is something that gcc-mcp's format cannot hold, and what is done about it.
type Loss string

// The losses.
const (
	lostForgotten Loss = "forgotten entries, left out"
	lostDeleted   Loss = "deleted branches, left out unless they were merged"
	lostName      Loss = "branch names, fitted to 50 of a-z, 0-9 and the dash"
	lostReason    Loss = "reasons for abandoning a branch, added to its description"
	lostMark      Loss = "marks (pinned, superseded, private), kept as tags that gcc-mcp does not obey"
	lostNext      Loss = "next steps, kept as details"
	lostSource    Loss = "labels of outside text, written into the text"
	lostType      Loss = "types that gcc-mcp lacks, changed to chore"
	lostShape     Loss = "texts with lines like gcc-mcp's own headings or list items, escaped"
	lostAuthor    Loss = "authors of entries, left out"
	lostCode      Loss = "links to code, left out but for the files' paths"
	lostRival     Loss = "rival versions of the roadmap, left out"
)

// Report says how an export differs from the memory.
type Report struct {
	Entries  int               `json:"entries"`
	Withheld int               `json:"private_left_out"`
	NotHeld  map[Loss]int      `json:"not_held"`
	Renamed  map[string]string `json:"renamed_branches"`
}

type exporter struct {
	Report
	tx      *store.Tx
	names   *names
	private bool
	omitted map[event.Time]bool // of the entries that are left out
}

// Export returns a memory as gcc-mcp would hold it. The config is the caller's,
// in the memory's own names.
func Export(tx *store.Tx, config Config, private bool) (*Store, Report) {
	x := &exporter{Report{NotHeld: map[Loss]int{}, Renamed: map[string]string{}}, tx, namesIn(tx), private, map[event.Time]bool{}}
	s := &Store{Roadmap: roadmapOf(tx, event.Project{Name: config.Name, Description: config.Description}), names: x.names}
	x.lose(lostRival, len(tx.Heads(event.KindRoadmap, "").Rivals()) > 0)
	for _, b := range allBranches(tx) {
		x.lose(lostDeleted, b.Status() == event.Deleted)
		if entries := x.entries(b); !b.Hidden() {
			s.Branches = append(s.Branches, Branch{Name: string(x.names.branch(b.Ref)), State: x.state(b, config.Created), Entries: entries})
		}
	}
	s.Config = x.config(config)
	return s, x.Report
}

func roadmapOf(tx *store.Tx, p event.Project) string {
	current, _ := roadmap.Current(tx, p)
	return roadmap.Flatten(roadmap.WithMerges(tx, current))
}

// lose counts a loss if it holds, and reports whether it does.
func (x *exporter) lose(loss Loss, holds bool) bool {
	if holds {
		x.NotHeld[loss]++
	}
	return holds
}

func (x *exporter) config(c Config) Config {
	rename := func(name string) string {
		if b := x.tx.FindBranch(name); b != nil {
			return string(x.names.branch(b.Ref))
		}
		return slug(event.Ref(name))
	}
	c.Current, c.Default = rename(c.Current), rename(c.Default)
	c.Activity = slices.DeleteFunc(c.Activity, func(a store.Activity) bool {
		return x.omitted[a.Time] || !slices.Contains([]string{"INIT", "COMMIT", "BRANCH", "MERGE", "CHECKOUT", "ARCHIVE", "DELETE"}, a.Action)
	})
	for i, a := range c.Activity {
		c.Activity[i].Branch = rename(a.Branch)
	}
	return c
}

func (x *exporter) state(b *store.Branch, began event.Time) event.BranchState {
	state := b.State
	state.Parent, state.MergedInto, state.Created = x.names.branch(state.Parent), x.names.branch(state.MergedInto), cmp.Or(state.Created, began)
	if state.Status = b.Status(); state.Status == event.Deleted {
		state.Status = event.Merged // or it would be left out
	}
	if name := string(x.names.branch(b.Ref)); x.lose(lostName, name != b.Name()) {
		x.Renamed[string(b.Ref)] = name
	}
	if x.lose(lostSource, state.Source != "") {
		state.Description = labelled(state.Source, state.Description)
	}
	if x.lose(lostReason, state.Reason != "") {
		state.Description += " (abandoned: " + state.Reason + ")"
	}
	return state
}

func labelled(source, s string) string { return text.Line("[quoted from " + source + "] " + s) }

func (x *exporter) entries(b *store.Branch) (entries []Entry) {
	for key := range x.tx.With(store.OnBranch, string(b.Ref)).Keys() {
		e := x.tx.Entry(key)
		if e == nil {
			break // the transaction has failed
		}
		fate, withheld := x.tx.Fate(e.ID), e.Private && !x.private
		if withheld {
			x.Withheld++
		}
		if withheld || b.Hidden() || x.lose(lostForgotten, fate.Forgotten) {
			x.omitted[e.Time] = true
			continue
		}
		x.Entries++
		at := x.names.entries[e.ID]
		entries = append(entries, Entry{at.id, at.time, x.content(e, fate)})
	}
	slices.Reverse(entries)
	return entries
}

func (x *exporter) content(e *store.Entry, fate store.Fate) event.Content {
	x.lose(lostAuthor, e.Author != "")
	var content event.Content
	if e.Merge != nil {
		content = &event.Merge{Source: x.names.branch(e.Merge.Source), Summary: e.Merge.Summary, Commits: e.Merge.Commits}
	} else {
		content = x.checkpoint(e, fate)
	}
	// What came from gcc-mcp goes back as it came.
	if !strings.HasPrefix(e.Origin, idPrefix) {
		x.lose(lostShape, escape(content))
	}
	return content
}

func (x *exporter) checkpoint(e *store.Entry, fate store.Fate) *event.Checkpoint {
	c := e.Checkpoint
	x.lose(lostCode, c.Code != event.Code{} || slices.ContainsFunc(c.Files, func(f event.File) bool { return f.Hash != "" }))
	if x.lose(lostType, !slices.Contains([]string{"feature", "bugfix", "refactor", "test", "docs", "chore"}, c.Type)) {
		c.Type = "chore"
	}
	if x.lose(lostSource, c.Source != "") {
		c.Message = labelled(c.Source, c.Message)
	}
	x.lose(lostNext, len(c.Next) > 0)
	for _, step := range c.Next {
		c.Details = append(c.Details, "Next: "+step)
	}
	superseded := false
	for _, later := range fate.SupersededBy {
		if x.private || !later.Private {
			superseded, c.Details = true, append(c.Details, "Superseded by "+x.names.entries[later.ID].id)
		}
	}
	mark := func(tag string, holds bool) {
		if x.lose(lostMark, holds) {
			c.Tags = append(c.Tags, tag)
		}
	}
	mark("pinned", c.Pin && !superseded)
	mark("superseded", superseded)
	mark("private", e.Private)
	return &c
}
