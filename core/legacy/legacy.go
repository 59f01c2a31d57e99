// Package legacy reads and writes the stores of gcc-mcp.
//
// Their YAML holds the history, but details, notes and traces exist only in
// their Markdown, which also holds the entries that a crash or a second writer
// made the YAML lose. Both are read.
package legacy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// ConfigFile is the file that marks a folder as gcc-mcp's.
const ConfigFile = ".gcc-config.yaml"

const (
	maxFile     = 256 << 20
	roadmapFile = "main.md"
	idPrefix    = "gcc-commit-"
)

// Store is all that a gcc-mcp folder holds.
type Store struct {
	Config   Config
	Roadmap  string
	Branches []Branch
	// Recovered counts the entries that only the Markdown had.
	Recovered int
	// Unread counts the checkpoints whose details and notes are not in the
	// Markdown, or not in the form that gcc-mcp gave them.
	Unread int
	// Respaced says that an editor had changed the Markdown's white space.
	Respaced bool
	// Faults say which YAML files could not be read whole, and why.
	Faults []string

	names *names // of the memory that it was exported from
}

// Config is gcc-mcp's settings file.
type Config struct {
	Name        string           `yaml:"project_name"`
	Description string           `yaml:"project_description"`
	Default     string           `yaml:"default_branch"`
	Current     string           `yaml:"current_branch"`
	Created     event.Time       `yaml:"created_at"`
	Updated     event.Time       `yaml:"updated_at"`
	Activity    []store.Activity `yaml:"activity_log"`
	// Settings are all the other keys.
	Settings map[string]yaml.Node `yaml:",inline"`
}

// Branch is a branch, with its entries oldest first.
type Branch struct {
	Name    string
	State   event.BranchState
	Entries []Entry

	ours bool // it went to gcc-mcp from the memory that now imports it
}

// Entry is a checkpoint or a merge.
type Entry struct {
	ID      string
	Time    event.Time
	Content event.Content
}

// Holds reports whether a folder is a gcc-mcp store, even one that lost its
// settings file. Our own view has the same layout, but no history in its YAML.
func Holds(folder fs.FS) bool {
	if info, err := fs.Lstat(folder, ConfigFile); err == nil {
		return info.Mode().IsRegular()
	}
	metadata, _ := readFile(folder, "branches/main/metadata.yaml")
	return strings.Contains(metadata, "\nhistory:")
}

// readFile returns "" for a file that is missing, or is a symlink.
func readFile(folder fs.FS, name string) (string, error) {
	if info, err := fs.Lstat(folder, name); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	f, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	content, err := text.Read(f, maxFile)
	if err != nil {
		return "", op.Errorf(op.InvalidInput, "the gcc-mcp file %s cannot be read: %v", name, err).Hintf("save it as UTF-8, then try again")
	}
	if !strings.Contains(strings.TrimSpace(content), "\n") { // saved with CR line ends
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	return content, nil
}

// Read reads a store. A YAML file that is empty or broken costs only what the
// other files cannot supply.
func Read(folder fs.FS) (*Store, error) {
	s := new(Store)
	config, err := readFile(folder, ConfigFile)
	if err != nil {
		return nil, err
	}
	s.decode(ConfigFile, config, &s.Config)
	if s.Roadmap, err = readFile(folder, roadmapFile); err != nil {
		return nil, err
	}
	if title, ok := strings.CutPrefix(text.Subject(s.Roadmap), "# Project: "); ok && s.Config.Name == "" {
		s.Config.Name = title
	}
	dirs, err := fs.ReadDir(folder, "branches")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, dir := range dirs {
		if dir.IsDir() {
			if err := s.readBranch(folder, dir.Name()); err != nil {
				return nil, fmt.Errorf("gcc-mcp branch %s: %w", dir.Name(), err)
			}
		}
	}
	return s, nil
}

// decode keeps what does decode of a YAML file.
func (s *Store) decode(name, content string, into any) {
	if err := yaml.Unmarshal([]byte(content), into); err != nil {
		s.Faults = append(s.Faults, fmt.Sprintf("%s (%s)", name, text.Clip(text.Line(err.Error()), 200)))
	}
}

type metadata struct {
	Branch struct {
		Created     event.Time
		Parent      event.Ref
		Status      event.Status
		Description string
		MergedInto  event.Ref  `yaml:"merged_into"`
		MergedAt    event.Time `yaml:"merged_at"`
		ArchivedAt  event.Time `yaml:"archived_at"`
	}
	Tags    []string
	History []historyEntry
}

type historyEntry struct {
	ID, Type, Message, Summary string
	Timestamp                  event.Time
	Tags                       []string
	Files                      []string `yaml:"files_modified"`
	TestsPassed                *bool    `yaml:"tests_passed"`
	Merged                     int      `yaml:"merged_commits"`
}

func (s *Store) readBranch(folder fs.FS, name string) error {
	var files [3]string
	for i, file := range []string{"metadata.yaml", "commit.md", "log.md"} {
		var err error
		if files[i], err = readFile(folder, path.Join("branches", name, file)); err != nil {
			return err
		}
	}
	var meta metadata
	s.decode(path.Join("branches", name, "metadata.yaml"), files[0], &meta)
	meta.History = slices.DeleteFunc(meta.History, func(h historyEntry) bool { return h.ID == "" || h.Timestamp == 0 })

	known := map[event.Time]bool{}
	for _, h := range meta.History {
		known[h.Timestamp] = true
	}
	for _, heading := range headings(files[2]) {
		if strings.HasPrefix(heading.checkpoint.Message, idPrefix) {
			known[heading.time] = true
		}
	}
	records := s.parseCommits(files[1], known)
	entries := join(meta.History, records)
	s.Recovered += len(entries) - len(meta.History)

	ids, read := map[string]bool{}, map[string]bool{}
	for _, r := range records {
		read[r.id] = read[r.id] || !r.unfit
	}
	for _, e := range entries {
		ids[e.ID] = true
	}
	traces := s.parseTraces(files[2], func(id string) bool { return ids[id] })
	for _, e := range entries {
		if c, ok := e.Content.(*event.Checkpoint); ok {
			if c.Trace = traces[e.ID]; !read[e.ID] {
				s.Unread++
			}
		}
	}
	s.Branches = append(s.Branches, Branch{Name: name, State: meta.state(records, entries), Entries: entries})
	return nil
}

func (m *metadata) state(records []record, entries []Entry) event.BranchState {
	b := m.Branch
	state := event.BranchState{
		Description: b.Description, Created: b.Created, Parent: b.Parent, Status: b.Status,
		MergedInto: b.MergedInto, MergedAt: b.MergedAt, ArchivedAt: b.ArchivedAt, Entries: len(entries),
	}
	if b.Status != event.Merged && b.Status != event.Abandoned {
		state.Status = event.Active
	}
	if b.Parent != "" && !slices.ContainsFunc(records, func(r record) bool { return r.unlinked }) {
		state.Fork = b.Created.Clock()
	}
	// gcc-mcp mixed the branch's own tags with those of its entries. All are kept.
	state.Tags = m.Tags
	return state
}

// join fills out the history with what the Markdown knows, and adds the entries
// that only the Markdown has.
func join(history []historyEntry, records []record) (entries []Entry) {
	commits, merges := map[string]*event.Checkpoint{}, map[event.Time]bool{}
	for _, h := range history {
		entry := Entry{h.ID, h.Timestamp, h.content()}
		if c, ok := entry.Content.(*event.Checkpoint); ok {
			commits[h.ID] = c
		} else {
			merges[h.Timestamp] = true
		}
		entries = append(entries, entry)
	}
	for _, r := range records {
		switch listed := commits[r.id]; {
		case listed != nil:
			if listed.Details == nil && listed.Notes == "" {
				listed.Details, listed.Notes = r.checkpoint.Details, r.checkpoint.Notes
			}
		case strings.HasPrefix(r.id, idPrefix):
			commits[r.id] = &r.checkpoint
			entries = append(entries, Entry{r.id, r.time, &r.checkpoint})
		case r.merge != nil && !merges[r.time]:
			// Only the YAML had a merge's id, so it gets one from its time.
			merges[r.time] = true
			entries = append(entries, Entry{idAt(r.time), r.time, r.merge})
		}
	}
	if len(entries) > len(history) {
		slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Time, b.Time) })
	}
	return entries
}

func (h historyEntry) content() event.Content {
	if words := strings.Fields(h.Message); h.Type == store.TypeMerge && len(words) > 1 {
		return &event.Merge{Source: event.Ref(words[1]), Summary: h.Summary, Commits: h.Merged, Total: h.Merged}
	}
	c := &event.Checkpoint{Message: h.Message, Type: h.Type, Tags: h.Tags, TestsFailed: h.TestsPassed != nil && !*h.TestsPassed}
	for _, file := range h.Files {
		c.Files = append(c.Files, event.File{Path: file})
	}
	return c
}
