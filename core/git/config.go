package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/disk"
)

// Setting is one value in git's configuration.
type Setting struct {
	Scope      string // system, global, local, worktree or command
	Key, Value string // section and name are in lower case
	File       string // where it stands, if in a file; a relative path starts from the top of the worktree
}

// Local reports whether the repository made the setting, and not its user.
func (s Setting) Local() bool { return s.Scope == "local" || s.Scope == "worktree" }

// Name returns the last part of the key.
func (s Setting) Name() string { return s.Key[strings.LastIndexByte(s.Key, '.')+1:] }

// Config is all of git's settings, from the weakest.
type Config []Setting

// Config reads the settings that apply where the runner runs.
func (r Runner) Config(ctx context.Context) (Config, error) {
	records, err := r.Records(ctx, "config", "-z", "--list", "--show-scope", "--show-origin")
	var config Config
	for ; len(records) >= 3; records = records[3:] {
		key, value, valued := strings.Cut(records[2], "\n")
		if !valued {
			value = "true"
		}
		s := Setting{Scope: records[0], Key: key, Value: value}
		if file, ok := strings.CutPrefix(records[1], "file:"); ok {
			s.File = file
		}
		config = append(config, s)
	}
	return config, err
}

// Environ returns the variables that give git these settings, after any that are
// in the environment already. Unlike -c, they take a key with "=" in it.
func (c Config) Environ() (env []string) {
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, s := range c {
		env = append(env, "GIT_CONFIG_KEY_"+strconv.Itoa(n)+"="+s.Key, "GIT_CONFIG_VALUE_"+strconv.Itoa(n)+"="+s.Value)
		n++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
}

// ConfigFiles returns the files that git takes settings from, or would if they
// were there: the user's and the system's, and then the repository's own.
func (r Runner) ConfigFiles(ctx context.Context) (user, own []string, _ error) {
	home, _ := os.UserHomeDir() // without one, git has no files there either
	user = []string{filepath.Join(home, ".gitconfig"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")}
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
		if path := os.Getenv(name); path != "" {
			user = append(user, disk.From(r.Dir, path))
		}
	}
	config, err := r.Config(ctx)
	for _, s := range config {
		if s.File == "" {
			continue
		}
		files, file := &user, disk.From(r.Dir, s.File)
		if s.Local() {
			files = &own
		}
		if *files = append(*files, file); strings.HasPrefix(s.Key, "include") && s.Name() == "path" {
			*files = append(*files, disk.From(filepath.Dir(file), s.Value))
		}
	}
	return slices.Compact(user), slices.Compact(own), err
}

// All returns every value of a key.
func (c Config) All(key string) (values []string) {
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Get returns the value of a key that is in force, or "".
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}
