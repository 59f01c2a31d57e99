package gitrun

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// chooseView asks git for a format that can be parsed, unless the caller has
// chosen one.
func chooseView(j *runner.Job) {
	switch {
	case j.Effect != op.Read:
		return
	case j.Command == "status" && j.Only("untracked-files", "ignored", "ignore-submodules", "branch", "no-renames"):
		// With -z the paths would not start at cwd, and a page could end inside a rename.
		j.Prepend("--porcelain=v2", "--branch")
		noteOperation(j)
	case j.Command == "log" && j.Only("max-count", "skip", "since", "after", "until", "before", "author", "committer", "grep", "S", "G",
		"regexp-ignore-case", "merges", "no-merges", "first-parent", "not", "all", "branches", "tags", "remotes", "reverse", "follow"):
		j.Prepend("-z", "--no-notes", "--format=%h%n%aI%n%aN%n%D%n%B")
	case j.Command == "diff" && j.Only("cached", "staged", "merge-base", "unified", "find-renames", "ignore-all-space", "ignore-space-change"):
		j.Prepend("--numstat", "--patch")
	case j.Command == "branch" && j.Only("list", "all", "remotes", "verbose", "contains", "no-contains", "merged", "no-merged", "points-at", "sort"):
		j.Prepend("--no-column", "--format=%(HEAD)%09%(refname:short)%09%(objectname:short)%09%(upstream:short)%09%(upstream:track,nobracket)%09%(symref:short)")
	default:
		return
	}
	j.View = j.Command
}

// noteOperation says what the long status would, and the parsable one does not.
func noteOperation(j *runner.Job) {
	for _, marker := range [][2]string{
		{"MERGE_HEAD", "merge"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase or am"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if j.Repo != nil && disk.Exists(filepath.Join(j.Repo.GitDir, marker[0])) {
			j.Notes = append(j.Notes, "a "+marker[1]+" is in progress")
		}
	}
}

func (program) Parse(view, page string) (data any, rest string) {
	switch {
	case view == "diff":
		return parseDiff(page)
	case !utf8.ValidString(page): // as text, it can be encoded without loss
		return nil, strings.ReplaceAll(page, "\x00", "\n")
	case view == "status":
		return parseStatus(page)
	case view == "log":
		return parseLog(page)
	case view == "branch":
		return parseBranches(page)
	}
	return nil, page
}

type status struct {
	Branch   string `json:"branch,omitempty"`
	Upstream string `json:"upstream,omitempty"`
	Gone     bool   `json:"upstream_gone,omitempty"`
	Ahead    int    `json:"ahead,omitempty"`
	Behind   int    `json:"behind,omitempty"`
	Clean    bool   `json:"clean"`
	// A change is git's letter for it, a space and the path.
	Staged     []string `json:"staged,omitempty"`
	Unstaged   []string `json:"unstaged,omitempty"`
	Conflicted []string `json:"conflicted,omitempty"`
	Untracked  []string `json:"untracked,omitempty"`
	Ignored    []string `json:"ignored,omitempty"`
}

func parseStatus(page string) (any, string) {
	var s status
	var rest strings.Builder
	for record := range strings.Lines(page) {
		kind, value, _ := strings.Cut(strings.TrimSuffix(record, "\n"), " ")
		width := map[string]int{"1": 8, "2": 9, "u": 10}[kind]
		fields := strings.SplitN(value, " ", width)
		switch {
		case kind == "#":
			s.readHeader(value)
		case kind == "?":
			s.Untracked = append(s.Untracked, unquote(value))
		case kind == "!":
			s.Ignored = append(s.Ignored, unquote(value))
		case width == 0 || len(fields) < width || len(fields[0]) != 2:
			rest.WriteString(record)
		case kind == "u":
			s.Conflicted = append(s.Conflicted, fields[0]+" "+unquote(fields[width-1]))
		default:
			path, from, _ := strings.Cut(fields[width-1], "\t")
			s.Staged = appendChange(s.Staged, fields[0][:1], unquote(from), unquote(path))
			s.Unstaged = appendChange(s.Unstaged, fields[0][1:], unquote(from), unquote(path))
		}
	}
	s.Clean = s.Branch != "" && len(s.Staged)+len(s.Unstaged)+len(s.Conflicted)+len(s.Untracked) == 0
	return s, rest.String()
}

func (s *status) readHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); name {
	case "branch.head":
		s.Branch = value
	case "branch.upstream":
		s.Upstream, s.Gone = value, true // unless the counts follow
	case "branch.ab":
		s.Gone = false
		ahead, behind, _ := strings.Cut(value, " -")
		s.Ahead, _ = strconv.Atoi(ahead)
		s.Behind, _ = strconv.Atoi(behind)
	}
}

// unquote undoes the quoting that git gives a path with unusual characters.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}

func appendChange(changes []string, letter, from, path string) []string {
	switch letter {
	case ".":
		return changes
	case "R", "C":
		path = from + " -> " + path
	}
	return append(changes, letter+" "+path)
}

type commit struct {
	ID      string `json:"id"`
	Date    string `json:"date"`
	Author  string `json:"author"`
	Refs    string `json:"refs,omitempty"`
	Message string `json:"message"`
}

func parseLog(page string) (any, string) {
	commits := []commit{}
	var rest strings.Builder
	for record := range strings.SplitAfterSeq(page, "\x00") {
		f := strings.SplitN(record, "\n", 5)
		if len(f) < 5 || !strings.HasSuffix(record, "\x00") || f[0] == "" || strings.Trim(f[0], "0123456789abcdef") != "" {
			rest.WriteString(strings.TrimSuffix(record, "\x00")) // part of a message that spans pages
			continue
		}
		commits = append(commits, commit{f[0], f[1], f[2], f[3], strings.TrimRight(f[4], "\n\x00")})
	}
	return commits, rest.String()
}

type changedFile struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Deleted int    `json:"deleted"`
	Binary  bool   `json:"binary,omitempty"`
}

// parseDiff reads the counts that come before the patch.
func parseDiff(page string) (any, string) {
	var files []changedFile
	for {
		line, rest, _ := strings.Cut(page, "\n")
		f := strings.SplitN(line, "\t", 3)
		if len(f) < 3 || !utf8.ValidString(line) {
			break
		}
		added, errAdded := strconv.ParseUint(f[0], 10, 31)
		deleted, errDeleted := strconv.ParseUint(f[1], 10, 31)
		binary := f[0] == "-" && f[1] == "-"
		if !binary && (errAdded != nil || errDeleted != nil) || binary && files == nil && !strings.Contains(rest, "\nBinary files ") {
			break
		}
		files, page = append(files, changedFile{unquote(f[2]), int(added), int(deleted), binary}), rest
	}
	if files == nil {
		return nil, page
	}
	return files, strings.TrimPrefix(page, "\n")
}

type branch struct {
	Name     string `json:"name"`
	ID       string `json:"id"`
	Current  bool   `json:"current,omitempty"`
	Upstream string `json:"upstream,omitempty"`
	Track    string `json:"track,omitempty"`
	Target   string `json:"target,omitempty"`
}

func parseBranches(page string) (any, string) {
	branches := []branch{}
	var rest strings.Builder
	for line := range strings.Lines(page) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(f) == 6 {
			branches = append(branches, branch{f[1], f[2], f[0] == "*", f[3], f[4], f[5]})
		} else {
			rest.WriteString(line)
		}
	}
	return branches, rest.String()
}
