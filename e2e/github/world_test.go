// Package github_test drives gh-gcc against the stand-in for GitHub.
package github_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/hub"
)

func TestMain(m *testing.M) { e2e.Main(m, "gh-gcc", "git-gcc") }

// world is a hub with the repository maintainer/shop, and its owner's clone.
type world struct {
	*hub.Hub
	t          *testing.T
	repo       *hub.Repo
	maintainer *person
}

// person is a user with a clone, a home folder and a login of their own.
type person struct {
	*e2e.Shell
	t   *testing.T
	hub *hub.Hub
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Hub: hub.New(t), t: t}
	inspect(t, w.Hub)
	w.repo = w.Create("maintainer", "shop")
	w.maintainer = w.clone("maintainer", w.repo)
	w.maintainer.commit("cart.go", "package shop\n")
	w.maintainer.Run("git", "push", "-qu", "origin", "main")
	return w
}

func (w *world) clone(login string, repo *hub.Repo) *person {
	p := &person{e2e.NewShell(w.t), w.t, w.Hub}
	p.Env = append(p.Env, append(w.Env(login), "GIT_AUTHOR_NAME="+login)...)
	p.Run("git", "config", "--global", "credential.helper", "!f() { echo username=x; echo password="+login+"-token; }; f")
	if interop {
		dir := filepath.Join(w.t.TempDir(), "gh-gcc")
		if err := os.Mkdir(dir, 0o755); err != nil {
			w.t.Fatal(err)
		}
		if err := os.Symlink(e2e.Binary("gh-gcc"), filepath.Join(dir, "gh-gcc")); err != nil {
			w.t.Fatal(err)
		}
		(&e2e.Shell{T: w.t, Dir: dir, Env: p.Env}).Run("gh", "extension", "install", ".")
	}
	p.Run("git", "clone", "-q", repo.URL()+".git", ".")
	return p
}

func (p *person) Run(name string, args ...string) string {
	p.t.Helper()
	defer p.hub.Attend()()
	return p.Shell.Run(name, args...)
}

func (p *person) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p *person) commit(name, content string) {
	p.t.Helper()
	p.write(name, content)
	p.Run("git", "add", name)
	p.Run("git", "commit", "-qm", "Change "+name)
}

// result is the JSON that a command or a tool gave.
type result struct {
	gjson.Result
	t *testing.T
}

// try runs gh gcc with --json. The exit status must agree with the result.
func (p *person) try(args ...string) result {
	p.t.Helper()
	defer p.hub.Attend()()
	at := len(args)
	if args[0] == "run" {
		at = 1
	}
	args = append(append(args[:at:at], "--json"), args[at:]...)
	cmd := p.Command("gh-gcc", args...)
	if interop {
		cmd = p.Command("gh", append([]string{"gcc"}, args...)...)
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	r := result{gjson.ParseBytes(out), p.t}
	if status := r.Get("status").Str; status == "" || (err == nil) != (status == "success") {
		p.t.Fatalf("gh gcc %q: %v\n%s%s", args, err, out, &stderr)
	}
	return r
}

// gcc runs a command that must succeed.
func (p *person) gcc(args ...string) result {
	p.t.Helper()
	r := p.try(args...)
	if r.Get("status").Str != "success" {
		p.t.Fatalf("gh gcc %q: %s", args, r.Raw)
	}
	return r
}

// tool calls a tool of a new server.
func (p *person) tool(name string, args map[string]any) result {
	p.t.Helper()
	defer p.hub.Attend()()
	encoded, _ := json.Marshal(args)
	out, _ := p.Serve("gh-gcc", "mcp").Call(name, string(encoded))
	return result{gjson.Parse(out), p.t}
}

// is checks the value at a path.
func (r result) is(path, want string) result {
	r.t.Helper()
	got := r.Get(path)
	if got.String() != want && gjson.Get(got.Raw, "@ugly").Raw != want || want == "" && got.Exists() {
		r.t.Errorf("%s is %q, want %q, in %.1500s", path, got, want, r.Get("@ugly"))
	}
	return r
}

// has checks that the value at a path holds each of the texts.
func (r result) has(path string, texts ...string) result {
	r.t.Helper()
	contains(r.t, r.Get(path).String(), texts...)
	return r
}

func contains(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%.3000s", text, got)
		}
	}
}

func lacks(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(got, text) {
			t.Errorf("%q is in:\n%.3000s", text, got)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
