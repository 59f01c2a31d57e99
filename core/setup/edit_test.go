package setup

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func testServer(root string) Server {
	return Server{Name: "gcc", Command: []string{"git", "gcc"}, Args: []string{"mcp"}, Hooks: true, Root: root, Binary: "/opt/bin/git-gcc", RootFlag: "--directory"}
}

// jsonEdits returns the sequences of entries that share a JSON file.
func jsonEdits() [][]entry {
	s := site{Server: testServer("/repo")}
	return [][]entry{
		{gemini(s)[0].entry, gemini(s)[1].entry},
		{claudeCode(s)[1].entry, claudeCode(s)[2].entry},
		{cursor(s)[1].entry},
		{claudeDesktop(s)[0].entry},
	}
}

// roundTrip checks that adding keeps every byte and is repeatable, and that
// removing restores the original. It returns the error of a refusal.
func roundTrip(t rapid.TB, original []byte, entries []entry) error {
	text := original
	for _, e := range entries {
		var err error
		if text, err = editUTF8(text, e.add); err != nil {
			return err
		}
	}
	if !holdsInOrder(strings.Split(asLatin1(text), ""), strings.Split(asLatin1(original), "")) || len(text) == len(original) {
		t.Fatalf("adding turned %q into %q", original, text)
	}
	added := text
	for _, e := range entries {
		if again, err := editUTF8(added, e.add); err != nil || !bytes.Equal(again, added) {
			t.Fatalf("adding again turned %q into %q, %v", added, again, err)
		}
		var err error
		if text, err = editUTF8(text, e.remove); err != nil {
			t.Fatalf("removing from %q: %v", added, err)
		}
	}
	if !bytes.Equal(text, original) || (text == nil) != (original == nil) {
		t.Fatalf("%q became %q, then %q", original, added, text)
	}
	return nil
}

// asLatin1 makes each byte a character, so that text compares byte by byte.
func asLatin1(text []byte) string {
	var out strings.Builder
	for _, c := range text {
		out.WriteRune(rune(c))
	}
	return out.String()
}

// drawSettings draws JSON settings in any layout, with comments, trailing
// commas, and sections that are missing, empty or in use.
func drawSettings(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\n\t", "\n\n", " // a, }\n", "/* ] */", "\n  // b \n  "}).Draw(t, "gap")
	}
	container := func(brackets string, candidates ...string) string {
		kept := slices.DeleteFunc(rapid.Permutation(candidates).Draw(t, "order"), func(string) bool { return rapid.Bool().Draw(t, "drop") })
		for i := range kept {
			kept[i] = gap() + kept[i] + gap()
		}
		if len(kept) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			kept = append(kept, "")
		}
		return brackets[:1] + strings.Join(kept, ",") + gap() + brackets[1:]
	}
	handlers := func() string { return container("[]", `{"command": "make"}`, `{"hooks": [{"command": "date"}]}`) }
	text := gap() + container("{}", `"theme": "é // }"`, `"version": 1`,
		`"mcpServers":`+gap()+container("{}", `"other": {"command": "x"}`, `"gcc2": {}`),
		`"hooks":`+gap()+container("{}", `"SessionStart": `+handlers(), `"sessionStart": `+handlers(), `"Stop": []`)) + gap()
	return drawEncoding(t, text)
}

func drawEncoding(t *rapid.T, text string) string {
	newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
	return rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark") + strings.ReplaceAll(text, "\n", newline)
}

func TestJSONRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(drawSettings(t))
		for _, entries := range jsonEdits() {
			if err := roundTrip(t, text, entries); err != nil {
				t.Fatalf("refused %q: %v", text, err)
			}
		}
	})
}

func TestTOMLRoundTrip(t *testing.T) {
	parts := []string{"# note", "", "key%d = 'x' # why", "text%d = '''\n[mcp_servers.gcc]\n'''", "[mcp_servers.other%d]", "[[list%d]]"}
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "lines")
		for i := range lines {
			lines[i] = strings.ReplaceAll(lines[i], "%d", fmt.Sprint(i))
		}
		text := []byte(drawEncoding(t, strings.Join(lines, "\n")))
		if err := roundTrip(t, text, []entry{tomlServer{testServer("")}}); err != nil {
			t.Fatalf("refused %q: %v", text, err)
		}
	})
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{"", "\n", "// only a comment", "{}", "{\n}\n", `{"hooks":{"SessionStart":[],},}`, "{\"a\": 1 // b\r\n}", "a = 1\n[b]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, entries := range append(jsonEdits(), []entry{tomlServer{testServer("")}}) {
			if !bytes.Contains(text, []byte("gcc")) {
				_ = roundTrip(t, text, entries) // most inputs are rightly refused
			}
		}
	})
}

func TestLayoutFollowsTheFile(t *testing.T) {
	got, err := gemini(site{Server: testServer("")})[0].entry.add([]byte("{\r\n\t\"a\": 1 // why\r\n}\r\n"))
	want := strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(`{
  "a": 1, // why
  "mcpServers": {
    "gcc": {
      "command": "git",
      "args": [
        "gcc",
        "mcp"
      ]
    }
  }
}
`)
	if string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRemoveAfterTheUsersEdits(t *testing.T) {
	s := site{Server: testServer("")}
	server, hook, table := gemini(s)[0].entry, gemini(s)[1].entry, tomlServer{s.Server}
	for _, tc := range []struct {
		entry        entry
		before, want string
	}{
		{server, `{"mcpServers": {"gcc": {"command": "/bin/git-gcc", "args": ["mcp", "-v"]}, "b": {}}}`, `{"mcpServers": { "b": {}}}`},
		{server, "{\"mcpServers\": {\"b\": {}, // c\n\"gcc\": {\"command\": [\"git\", \"gcc\", \"mcp\"]}}}", "{\"mcpServers\": {\"b\": {} // c\n}}"},
		{server, `{"mcpServers": {"gcc": {"command": "gcc-mcp"}}}`, `{"mcpServers": {"gcc": {"command": "gcc-mcp"}}}`},
		{hook, `{"hooks": {"SessionStart": [{"hooks": [{"command": "date"}, {"command": "git gcc hook start"}]}]}}`, `{"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}}`},
		{table, "a = 1\n\n[mcp_servers.'gcc']\ncommand = 'git'\nargs = [\n'gcc',\n'mcp'] # x\n\n[mcp_servers.gcc.env]\nA = 'b'\n\n# next\n[b]\n", "a = 1\n\n# next\n[b]\n"},
		{table, "[mcp_servers]\ngcc = {command = 'git-gcc', args = ['mcp']}\nb = {}\n", "[mcp_servers]\nb = {}\n"},
	} {
		if got, err := tc.entry.remove([]byte(tc.before)); string(got) != tc.want || err != nil {
			t.Errorf("%q became %q, %v", tc.before, got, err)
		}
	}
}
