//go:build interop

package memory_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// difference is a place where we answer otherwise than gcc-mcp did, on purpose.
type difference struct {
	where  string // a pattern for "recording path.to.field"
	ours   string // a pattern for our value
	reason string
}

// anywhere lists the fields whose values are wording, or differ from run to run.
var anywhere = []difference{
	{`\S+ (message|suggestion|security_notice|rendered|details\.errors\.0\.(msg|type))`, `".*"`, "wording is our own"},
	{`\S+ details\.errors\.0\.url`, ``, "it led to a Python library's site"},
	{`\S+ data\.branches\.\d+\.(commit|log)_md`, `"# .+"`, "text is escaped, and empty fields are left out"},
	{`\S+ (generated_at|correlation_id)`, `".+"`, "it differs on every run"},
}

var storeDifferences = []difference{
	{`\S+ \S*\.(message)`, `"Set password=\[REDACTED\] and read /etc/orchard/app.conf"`, "credentials are masked as they are imported"},
	{`context-redacted.json \S+\.id`, `"gcc-commit-.+"`, "redaction leaves ids alone"},
	{`context-main-tags.json data\.(branches|summary\.\w+)`, `\[\{"name":"main".*Sum degree days.*|1`, "a tag reaches the work that was merged"},
}

var callDifferences = []difference{
	{`\d+ \S*(commit_id|\.id|timestamp|last_commit|created_at|updated_at)`, `"[0-9a-f]{12}"|"\d{4}-\d\d-\d\dT[\d:.]+\+00:00"`, "ids are hashes, and times differ"},
	{`4 structure_created`, `\[".GCC/main.md",.*\]`, "settings are in the store, not in a file"},
	{`4 gitignore_updated`, `false`, "the view ignores itself"},
	{`(42|48) config\.activity_log\.\d+\.message`, `"(Named the project|Archived|Deleted) .*"`, "wording is our own"},
	{`36 error_code`, `"BRANCH_NOT_FOUND"`, "Bad_Name is a name that git allows"},
	{`49 details.existing_suggestions`, `\[\{"path":.*`, "the nearest folder that exists is suggested"},
	{`38 data\.(branches|summary\.\w+)`, `\[\{"name":"main".*Order form.*|1`, "a tag reaches the work that was merged"},
}

// nowAccepted are calls that gcc-mcp refused. They are made on another store, so
// that the later calls meet the state that was recorded.
var nowAccepted = map[int]string{10: "a message can be as long as git's", 16: "a branch name is whatever git allows", 35: "yesterday is a date"}

// compare checks that got has every field of want, with the same value.
func compare(t *testing.T, where string, want, got gjson.Result, allowed []difference, used map[string]bool) {
	t.Helper()
	sameShape := want.IsObject() && got.IsObject() || want.IsArray() && got.IsArray() && len(want.Array()) == len(got.Array())
	if sameShape {
		want.ForEach(func(key, value gjson.Result) bool {
			compare(t, strings.Replace(where+"."+key.String(), " .", " ", 1), value, got.Get(gjson.Escape(key.String())), allowed, used)
			return true
		})
		return
	}
	if got.Exists() && want.Type == got.Type && want.String() == got.String() {
		return
	}
	ours := got.Get("@ugly").Raw
	for _, d := range slices.Concat(anywhere, allowed) {
		if regexp.MustCompile(`^(`+d.where+`)$`).MatchString(where) && regexp.MustCompile(`^(`+d.ours+`)$`).MatchString(ours) {
			used[d.where] = true
			return
		}
	}
	t.Errorf("%s:\n  recorded %.300s\n  ours     %.300s", where, want.Get("@ugly").Raw, ours)
}

func checkAllUsed(t *testing.T, allowed []difference, used map[string]bool) {
	t.Helper()
	for _, d := range allowed {
		if !used[d.where] {
			t.Errorf("the listed difference at %s (%s) no longer occurs", d.where, d.reason)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func withRecordedStore(t *testing.T, name string) (sh *e2e.Shell, recording string) {
	t.Helper()
	sh, recording = e2e.NewRepo(t), e2e.Shared(t, "fixtures", "gcc-mcp", name)
	if err := os.CopyFS(filepath.Join(sh.Dir, ".GCC"), os.DirFS(filepath.Join(recording, "dot-GCC"))); err != nil {
		t.Fatal(err)
	}
	return sh, recording
}

func TestRecordedStores(t *testing.T) {
	used := map[string]bool{}
	for _, name := range []string{"store-basic", "store-rich"} {
		sh, recording := withRecordedStore(t, name)
		var commands map[string][]string
		if err := json.Unmarshal([]byte(read(t, filepath.Join(recording, "commands.json"))), &commands); err != nil {
			t.Fatal(err)
		}
		for _, file := range slices.Sorted(maps.Keys(commands)) {
			want := gjson.Parse(read(t, filepath.Join(recording, "expected", file)))
			compare(t, file+" ", want, gjson.Parse(sh.Run("git-gcc", commands[file]...)), storeDifferences, used)
		}
	}
	checkAllUsed(t, storeDifferences, used)
}

func TestRecordedMarkdownIsRead(t *testing.T) {
	sh, _ := withRecordedStore(t, "store-rich")
	for _, c := range []struct{ id, path, want string }{
		{"20260406-0847", "details", `["Plot has rows, rows have trees","Ids are stable"]`},
		{"20260406-0847", "ota_log.thought", `"One model must own the count"`},
		{"20260407-1200", "[details,notes,ota_log]", `[[],"",{}]`},
		{"20260407-1210", "details", `["One item\nover two lines","- starts with a dash"]`},
		{"20260407-1220", "notes", `"## A heading\n\n---\n\n**Tags**:\n- not-a-tag\n\n` + "```\\ncode\\n```\""},
		{"20260407-1220", "ota_log", `{"observation":"Before\n\n---\n\nAfter","thought":"**Action**:\nnot the action","action":"The real action","result":"## [2026-01-01T00:00:00+00:00] - not-an-entry"}`},
	} {
		shown := sh.Run("git-gcc", "show", "gcc-commit-"+c.id, "--json")
		if got := gjson.Get(shown, "entry."+c.path+"|@ugly").Raw; got != c.want {
			t.Errorf("%s %s is %s, want %s", c.id, c.path, got, c.want)
		}
	}
	if roadmap := sh.Run("git-gcc", "roadmap"); !strings.Contains(roadmap, "| Units | kilograms |\n\n<!-- keep this comment -->") {
		t.Errorf("the hand edit is missing from:\n%s", roadmap)
	}
}

func TestRecordedCalls(t *testing.T) {
	sh, other := e2e.NewRepo(t), e2e.NewRepo(t)
	client := sh.Serve("git-gcc", "mcp")
	used := map[string]bool{}
	calls := 0
	for line := range strings.Lines(read(t, e2e.Shared(t, "fixtures", "gcc-mcp", "calls.jsonl"))) {
		calls++
		dir := sh.Dir
		_, accepted := nowAccepted[calls]
		if accepted {
			dir = other.Dir
		}
		call := gjson.Parse(strings.ReplaceAll(line, "/repo", dir))
		request := call.Get("request")
		if request.Get("params").Exists() {
			request = request.Get("params")
		}
		reply, err := client.Call(request.Get("name").String(), request.Get("arguments").Raw)
		if err != nil && !errors.Is(err, e2e.ErrTool) {
			t.Fatal(err)
		}
		want := call.Get("structuredContent")
		switch {
		case accepted:
			want = gjson.Parse(`{"status":"success"}`)
		case !want.Exists():
			// gcc-mcp gave no code for a call that broke its schema.
			want = gjson.Parse(`{"status":"error","error_code":"INVALID_INPUT"}`)
		}
		if failed := want.Get("status").String() == "error"; failed != (err != nil) {
			t.Errorf("call %d: isError is %v for %s", calls, err != nil, reply)
		}
		compare(t, fmt.Sprint(calls, " "), want, gjson.Parse(reply), callDifferences, used)
	}
	if calls != 49 {
		t.Errorf("replayed %d calls", calls)
	}
	checkAllUsed(t, callDifferences, used)
}
