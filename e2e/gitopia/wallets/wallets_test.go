package wallets_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gcc-toolkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia", "git-gcc") }

// words are BIP-39's public test vector.
var words = strings.Repeat("abandon ", 11) + "about"

// offline returns variables that name a node and a faucet, and fails the test if
// either is contacted: keys are managed without them.
func offline(t *testing.T) []string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("a wallet command sent %s %s", r.Method, r.URL)
	}))
	t.Cleanup(server.Close)
	return []string{"GITOPIA_GRPC_ENDPOINTS=" + server.Listener.Addr().String(), "GITOPIA_FAUCET_URL=" + server.URL}
}

// setup gives a script the words, in a variable and a file, and their accounts.
func setup(t *testing.T) func(*testscript.Env) error {
	hosts := offline(t)
	return func(env *testscript.Env) error {
		env.Vars = append(env.Vars, hosts...)
		env.Setenv("WORDS", words)
		env.Setenv("FIRST", "gitopia19rl4cm2hmr8afy4kldpxz3fka4jguq0azc22sk")
		env.Setenv("SECOND", "gitopia1jrkmdcwgq94uaamx6zax2luewlhf7u4kzqpxep")
		env.Setenv("CONFIG", filepath.Join(env.WorkDir, ".home", ".mcp", "gitopia", "config"))
		return os.WriteFile(filepath.Join(env.WorkDir, "words"), []byte(words+"\n"), 0o600)
	}
}

func TestScripts(t *testing.T) { e2e.Scripts(t, testscript.Params{Setup: setup(t)}) }
