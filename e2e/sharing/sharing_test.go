// Package sharing tests how memory travels between clones.
package sharing

import (
	"crypto/ed25519"
	"encoding/pem"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/crypto/ssh"

	"gcc-toolkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gcc") }

// Each script starts with an empty bare repository in remote.git, whose URL is
// in $REMOTE, and has these commands:
//
//	clone NAME...        clone it
//	keygen KIND FILE     write a key and FILE.pub: age, x25519, ssh, or locked for ssh with a passphrase
//	[!] holds DIR TEXT   some file in DIR, or some object of a repository there, has the text
var commands = map[string]func(*testscript.TestScript, bool, []string){"clone": clone, "keygen": keygen, "holds": holds}

func TestOverAPath(t *testing.T) {
	for _, dir := range []string{"testdata", "testdata/transport"} {
		e2e.Scripts(t, testscript.Params{Dir: dir, Cmds: commands, Setup: makeRemote})
	}
}

func TestOverHTTP(t *testing.T) {
	e2e.Scripts(t, testscript.Params{Dir: "testdata/transport", Cmds: commands, Setup: func(env *testscript.Env) error {
		if err := makeRemote(env); err != nil {
			return err
		}
		server, err := serveGit(env.WorkDir, env.Getenv("HOME"))
		if err == nil {
			env.Defer(server.Close)
			env.Setenv("REMOTE", server.URL+"/remote.git")
		}
		return err
	}})
}

func makeRemote(env *testscript.Env) error {
	remote := filepath.Join(env.WorkDir, "remote.git")
	env.Setenv("REMOTE", remote)
	git := exec.Command("git", "init", "--quiet", "--bare", remote)
	git.Env = env.Vars
	return git.Run()
}

// helper is a credential helper. Each clone has it among its own settings.
const helper = `!f() { echo username=maintainer; echo password=let-me-in; }; f`

// serveGit serves the repositories in root over smart HTTP, to helper alone.
func serveGit(root, home string) (*httptest.Server, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: append(e2e.Environ(home), "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=maintainer"),
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "let-me-in" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})), nil
}

func clone(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		ts.Check(ts.Exec("git", "clone", "--quiet", "--no-local", "--config", "credential.helper="+helper, ts.Getenv("REMOTE"), name))
	}
}

func keygen(ts *testscript.TestScript, _ bool, args []string) {
	kind, file := args[0], ts.MkAbs(args[1])
	var private, public string
	switch kind {
	case "age":
		identity, err := age.GenerateHybridIdentity()
		ts.Check(err)
		private, public = identity.String(), identity.Recipient().String()
	case "x25519":
		identity, err := age.GenerateX25519Identity() //nolint:staticcheck // users have such keys
		ts.Check(err)
		private, public = identity.String(), identity.Recipient().String()
	default:
		_, key, err := ed25519.GenerateKey(nil)
		ts.Check(err)
		block, err := ssh.MarshalPrivateKey(key, "")
		if kind == "locked" {
			block, err = ssh.MarshalPrivateKeyWithPassphrase(key, "", []byte("a passphrase"))
		}
		ts.Check(err)
		half, err := ssh.NewPublicKey(key.Public())
		ts.Check(err)
		private = string(pem.EncodeToMemory(block))
		public = strings.TrimSpace(string(ssh.MarshalAuthorizedKey(half))) + " " + filepath.Base(file) + "@example.com"
	}
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	ts.Check(os.WriteFile(file, []byte(private+"\n"), 0o600))
	ts.Check(os.WriteFile(file+".pub", []byte(public+"\n"), 0o600))
}

func holds(ts *testscript.TestScript, neg bool, args []string) {
	var found []string
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry os.DirEntry, err error) error {
		var content []byte
		switch {
		case err != nil:
		case entry.Name() == "objects":
			git := exec.Command("git", "--git-dir", filepath.Dir(path), "cat-file", "--batch-all-objects", "--batch")
			git.Env = e2e.Environ(ts.Getenv("HOME"))
			content, err = git.Output()
		case entry.Type().IsRegular():
			content, err = os.ReadFile(path)
		}
		if strings.Contains(string(content), args[1]) {
			found = append(found, path)
		}
		return err
	}))
	if (len(found) > 0) == neg {
		ts.Fatalf("%q is in %v", args[1], found)
	}
}
