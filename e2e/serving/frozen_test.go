package serving

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"

	"gcc-toolkit/e2e"
)

// world is a repository with memory and a remote, a folder without either, and
// a home folder, in which everything that could be changed or mended waits.
type world struct {
	*e2e.Shell
	root, entry string
}

func newWorld(t *testing.T) world {
	w := world{Shell: e2e.NewShell(t)}
	w.root = w.Dir
	// Programs that would look something up reach this instead.
	nowhere := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nowhere.Close)
	w.Env = append(w.Env, "HOME="+w.root, "USERPROFILE="+w.root, "HTTPS_PROXY="+nowhere.URL, "HTTP_PROXY="+nowhere.URL, "GIT_ALLOW_PROTOCOL=file")
	w.Run("git", "init", "--quiet", "--bare", "remote")
	w.Run("git", "init", "--quiet", "empty")
	w.Run("git", "clone", "--quiet", "remote", "repo")
	w.Dir = filepath.Join(w.root, "repo")
	w.Run("git", "commit", "--allow-empty", "--message", "Start")
	w.Run("git-gcc", "branch", "topic", "--description", "A line of work")
	w.entry = gjson.Get(w.Run("git-gcc", "commit", "-m", "A step", "--json"), "commit_id").Str
	w.Run("git-gcc", "checkout", "main")
	must(t, os.RemoveAll(filepath.Join(w.Dir, ".GCC")))
	must(t, os.WriteFile(filepath.Join(w.Dir, "file"), []byte("text\n"), 0o644))
	return w
}

// snapshot describes every file, but for the scratch files of an open database.
func (w world) snapshot() map[string]string {
	files := map[string]string{}
	must(w.T, filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[path] = "folder"
			return err
		}
		content, err := os.ReadFile(path)
		if !strings.HasSuffix(path, "-shm") && (len(content) > 0 || !strings.HasSuffix(path, "-wal")) {
			files[path] = fmt.Sprintf("%x", sha256.Sum256(content))
		}
		return err
	}))
	return files
}

// changes returns the paths that do changes.
func (w world) changes(do func()) []string {
	before := w.snapshot()
	do()
	after := w.snapshot()
	var changed []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[path] != after[path] && !slices.Contains(changed, path) {
			changed = append(changed, path)
		}
	}
	return changed
}

// examples returns the example lines of a command and of all beneath it.
func (w world) examples(binary string, command ...string) (examples [][]string) {
	help := w.Run(binary, append(slices.Clone(command), "-h")...)
	if _, listed, ok := strings.Cut(help, "COMMANDS:\n"); ok {
		listed, _, _ = strings.Cut(listed, "\n\n")
		for line := range strings.Lines(listed) {
			// The server's own examples would only wait for a client.
			if name := strings.Trim(strings.Fields(line)[0], ","); name != "help" && name != "mcp" {
				examples = append(examples, w.examples(binary, append(slices.Clone(command), name)...)...)
			}
		}
		return examples
	}
	examples = [][]string{command}
	for line := range strings.Lines(help) {
		if example, ok := strings.CutPrefix(strings.TrimSpace(line), "$ "+strings.Replace(binary, "-", " ", 1)+" "); ok {
			for _, operator := range []string{" > ", " < ", " | "} {
				example, _, _ = strings.Cut(example, operator)
			}
			words, err := shell.Fields(example, func(string) string { return "" })
			must(w.T, err)
			examples = append(examples, words)
		}
	}
	return examples
}

// arguments gives a tool each parameter that it needs or that makes it write.
func (w world) arguments(tool string, schema gjson.Result) string {
	known := map[string]any{
		"name": "fresh", "branch": "topic", "source_branch": "topic", "id": w.entry, "force": true,
		"key": "redaction_mode", "value": "true", "add_goals": []string{"A goal"}, "args": []string{"status"},
	}
	if tool == "git_run" {
		known["args"] = []string{"add", "file"}
	}
	args := map[string]any{}
	for name, property := range schema.Get("properties").Map() {
		if value, ok := known[name]; ok {
			args[name] = value
		} else if schema.Get(`required.#(=="` + name + `")`).Exists() {
			args[name] = map[string]any{"string": "1", "integer": 1, "number": 1, "boolean": true, "array": []string{"1"}}[property.Get("type").Str]
		}
	}
	encoded, err := json.Marshal(args)
	must(w.T, err)
	return string(encoded)
}

func (w world) tools(binary string) []gjson.Result {
	listed, err := w.Serve(binary, "mcp", "--toolsets", "all").ListTools(w.T.Context(), nil)
	must(w.T, err)
	encoded, err := json.Marshal(listed.Tools)
	must(w.T, err)
	return gjson.ParseBytes(encoded).Array()
}

// run gives up on a command that waits, as a viewer does.
func (w world) run(binary string, args ...string) {
	cmd := w.Command(binary, args...)
	must(w.T, cmd.Start())
	defer time.AfterFunc(2*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // most are refused
}

func TestNoOperationChangesAnythingUnderReadonlyOrDryRun(t *testing.T) {
	for _, binary := range binaries() {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			tools, examples, open := w.tools(binary), w.examples(binary), w.Env
			for setting, held := range map[string]string{"GCC_MCP_TRUST_LEVEL=readonly": "trust level", "GCC_MCP_DRY_RUN=1": `"dry_run":true`} {
				for _, folder := range []string{"repo", "empty"} {
					w.Env, w.Dir = slices.Concat(open, []string{setting}), filepath.Join(w.root, folder)
					client := w.Serve(binary, "mcp", "--toolsets", "all")
					for _, tool := range tools {
						name, out := tool.Get("name").Str, ""
						changed := w.changes(func() { out, _ = client.Call(name, w.arguments(name, tool.Get("inputSchema"))) })
						if changed != nil || out == "" {
							t.Errorf("with %s, %s changed %v: %s", setting, name, changed, out)
						}
						if !tool.Get("annotations.readOnlyHint").Bool() && !strings.Contains(out, held) && strings.HasPrefix(name, "gcc_") {
							t.Errorf("with %s, %s was not held back: %s", setting, name, out)
						}
					}
					for _, example := range examples {
						if changed := w.changes(func() { w.run(binary, example...) }); changed != nil {
							t.Errorf("with %s, %q changed %v", setting, example, changed)
						}
					}
				}
			}
			w.Env, w.Dir = open, filepath.Join(w.root, "repo")
			if len(tools) == 0 || len(examples) == 0 || w.changes(func() { w.run("git-gcc", "commit", "-m", "Allowed") }) == nil {
				t.Error("this test would not have noticed a change")
			}
		})
	}
}
