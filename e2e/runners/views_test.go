package runners_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

func TestViewsGiveNamesThatGitTakes(t *testing.T) {
	sh := e2e.NewRepo(t)
	if err := os.Mkdir(filepath.Join(sh.Dir, "sub"), 0o755); err != nil {
		t.Fatal(err)
	}
	const odd = "\"é\"\tb"
	commitFile(sh, "top", "top\n")
	commitFile(sh, "sub/"+odd, "odd\n")
	sh.Run("git", "rm", "-q", "--cached", "sub/"+odd)
	sh.Run("git", "mv", "top", "top\nmoved")
	sh.Dir = filepath.Join(sh.Dir, "sub")
	client := sh.Serve("git-gcc", "mcp")

	if got := call(t, client, "git_read", "diff", "--cached").Get("parsed.0.path").Str; got != "sub/"+odd {
		t.Errorf("diff names %q", got)
	}
	status := call(t, client, "git_read", "status", "-uall").Get("parsed")
	if got := status.Get("staged.1").Str; got != "R ../top -> ../top\nmoved" {
		t.Errorf("status has %q", got)
	}
	if r := call(t, client, "git_run", "add", status.Get("untracked.0").Str); !r.Get("success").Bool() {
		t.Errorf("the name from status was not added: %s", r)
	}
}

func TestViewsKeepARenameOnOnePage(t *testing.T) {
	sh := e2e.NewRepo(t)
	const files = 300
	old := filepath.Join(sh.Dir, strings.Repeat("old", 60))
	if err := os.Mkdir(old, 0o755); err != nil {
		t.Fatal(err)
	}
	for i := range files {
		if err := os.WriteFile(filepath.Join(old, fmt.Sprint(i)), fmt.Append(nil, i), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	sh.Run("git", "add", ".")
	sh.Run("git", "commit", "-qm", "Add")
	sh.Run("git", "mv", old, "new")
	client, whole := sh.Serve("git-gcc", "mcp"), 0
	for page := call(t, client, "git_read", "status"); ; {
		whole += strings.Count(page.Get("parsed.staged").Raw, `"R old`)
		if !page.Get("next_page").Exists() {
			break
		}
		out, _ := client.Call("git_read", `{"page":`+page.Get("next_page").Raw+`}`)
		page = gjson.Parse(out)
	}
	if whole != files {
		t.Errorf("%d of %d renames have their old names", whole, files)
	}
}

func TestViewsTellOfAnUpstreamThatIsGone(t *testing.T) {
	sh := e2e.NewRepo(t)
	commitFile(sh, "a", "a\n")
	sh.Run("git", "switch", "-qc", "topic", "--track", "main")
	client := sh.Serve("git-gcc", "mcp")
	for _, want := range []bool{false, true} {
		if want {
			sh.Run("git", "branch", "-D", "main")
		}
		if got := call(t, client, "git_read", "status").Get("parsed"); got.Get("upstream_gone").Bool() != want {
			t.Errorf("upstream_gone should be %v in %s", want, got)
		}
	}
}
