package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/store"
)

// Setting is a value that belongs to this clone, and is never shared.
type Setting struct {
	Key, Default string
	Type         SettingType
	// Inert says why a key that gcc-mcp accepted changes nothing.
	Inert string
}

// SettingType says which values a setting takes.
type SettingType int

// The types.
const (
	Text SettingType = iota
	Switch
	Number
	BranchName
)

// The settings that config can change.
var (
	DefaultBranch = Setting{Key: "default_branch", Default: string(event.Main), Type: BranchName}
	RedactionMode = Setting{Key: "redaction_mode", Default: "false", Type: Switch}
	AutoCommit    = Setting{Key: "auto_commit", Default: "false", Type: Switch, Inert: "checkpoints are saved only when asked for"}
	MaxCommits    = Setting{Key: "max_commits", Type: Number, Inert: "history is never trimmed"}
	CacheTTL      = Setting{Key: "context_cache_ttl", Type: Number, Inert: "context is never cached"}
	Editor        = Setting{Key: "editor", Inert: "no command opens an editor"}
	LogLevel      = Setting{Key: "log_level", Inert: "the server's flags control its logs"}

	settable = []Setting{DefaultBranch, RedactionMode, AutoCommit, MaxCommits, CacheTTL, Editor, LogLevel}
)

// Policy says whether events are also kept as files that git tracks: "ignore" or
// "track". It needs an acknowledgement, so config cannot change it.
var Policy = Setting{Key: "git_context_policy", Default: "ignore"}

// Setting returns a setting's value, in the spelling that [Memory.Set] gave it.
func (m *Memory) Setting(s Setting) string { return cmp.Or(m.Local("setting."+s.Key), s.Default) }

// Put stores a value that needs no checking.
func (m *Memory) Put(s Setting, value string) { m.SetLocal("setting."+s.Key, value) }

// Set checks and stores the value of a setting that config can change.
func (m *Memory) Set(key, value string) (Setting, error) {
	at := slices.IndexFunc(settable, func(s Setting) bool { return s.Key == key })
	if at < 0 {
		keys := []string{"current_branch"}
		for _, s := range settable {
			keys = append(keys, s.Key)
		}
		return Setting{}, op.BadField("key", "%.60q cannot be set", key).Hintf("the keys are: %s", strings.Join(keys, ", "))
	}
	s := settable[at]
	value, _ = secret.Mask(strings.TrimSpace(value))
	switch s.Type {
	case Switch:
		on, err := op.ParseBool(value)
		if err != nil {
			return s, op.BadField(key, "%v", err).Hintf("give true or false")
		}
		value = strconv.FormatBool(on)
	case Number:
		n, err := strconv.Atoi(value)
		if err != nil {
			return s, op.BadField(key, "must be a whole number, not %.40q", value).Hintf("give a number such as 100")
		}
		value = strconv.Itoa(n)
	case BranchName:
		if _, err := m.Branch(value); err != nil {
			return s, err
		}
	}
	m.Put(s, value)
	return s, nil
}

// Project returns the project, which is named after its folder until init names it.
func (m *Memory) Project() event.Project { return m.project(m.Tx) }

func (w *Workspace) project(tx *store.Tx) event.Project {
	if p, _ := tx.NamedProject(); p != nil {
		return *p
	}
	return event.Project{Name: filepath.Base(w.viewTop)}
}

// Dates returns when the memory began and when it was last changed here, or zero
// for what is not known.
func (m *Memory) Dates() (created, updated event.Time) {
	_, created = m.NamedProject()
	if activity := m.Activity(store.MaxActivity); len(activity) > 0 {
		return cmp.Or(created, activity[0].Time), activity[len(activity)-1].Time
	}
	return created, 0
}

// Author returns the name that git would put on a commit. Asking git takes as
// long as the rest of a checkpoint, so its answer is kept until a settings file
// changes.
func (m *Memory) Author() string {
	if name := os.Getenv("GIT_AUTHOR_NAME"); name != "" {
		return name
	}
	const key = "author"
	inFiles := os.Getenv("GIT_CONFIG_PARAMETERS")+os.Getenv("GIT_CONFIG_COUNT") == ""
	if kept := strings.SplitN(m.Local(key), "\n", 3); inFiles && len(kept) == 3 && kept[0] == m.configStamp(kept[1]) {
		return kept[2]
	}
	runner := git.Runner{Dir: m.Top}
	answer, _ := runner.Records(m.ctx, "config", "-z", "--show-origin", "user.name") // no name is no error
	origin, name := "", ""
	if len(answer) == 2 {
		origin, name = strings.TrimPrefix(answer[0], "file:"), answer[1]
	}
	if inFiles {
		m.SetLocal(key, m.configStamp(origin)+"\n"+origin+"\n"+name)
	}
	return name
}

func (w *Workspace) configStamp(origin string) string {
	home, _ := os.UserHomeDir()
	files := []string{
		filepath.Join(home, ".gitconfig"),
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"),
		os.Getenv("GIT_CONFIG_GLOBAL"),
	}
	if filepath.IsAbs(origin) {
		files = append(files, origin)
	}
	if w.Repo != nil {
		files = append(files, filepath.Join(w.Repo.CommonDir, "config"), filepath.Join(w.Repo.GitDir, "config.worktree"))
	}
	stamps := make([]string, len(files))
	for i, file := range files {
		stamps[i] = disk.TargetStamp(file)
	}
	return strings.Join(stamps, " ")
}
