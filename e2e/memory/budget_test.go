package memory_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"gcc-toolkit/e2e"
)

func randomText(random *rand.Rand, words int) string {
	vocabulary := []string{"cache", "größe", "接続プール", "🪁", `"quoted"`, "a\nb", "\x1b[31m", "\u0085", "# heading", "10.1.2.3", "<b>", `\`, "yes", strings.Repeat("long", 60)}
	text := []string{"note"}
	for range random.IntN(words) {
		text = append(text, vocabulary[random.IntN(len(vocabulary))])
	}
	return strings.Join(text, " ")
}

func importLines(t *testing.T, sh *e2e.Shell, lines []string) {
	t.Helper()
	cmd := sh.Command("git-gcc", "import", "-")
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// entryIDs returns the distinct ids of the entries in a context's data.
func entryIDs(data gjson.Result) (ids []string) {
	for _, id := range data.Get("[pinned.#.id,failing_tests.#.id,recent.#.id,relevant.#.id,branches.#.commits.#.id|@flatten]|@flatten").Array() {
		ids = append(ids, id.String())
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func TestContextKeepsItsBudget(t *testing.T) {
	const entries = 300
	random := rand.New(rand.NewPCG(7, 7))
	sh := e2e.NewRepo(t)
	sh.Run("git-gcc", "init", "--name", randomText(random, 3), "--goal", randomText(random, 30), "--goal", "ship")
	var lines []string
	for n := range entries {
		lines = append(lines, fmt.Sprintf(`{"message":%s,"notes":%s,"next":[%s],"pin":%v,"tests_passed":%v,"branch":%q}`,
			quote(randomText(random, 20)), quote(randomText(random, 200)), quote(randomText(random, 9)), n%7 == 0, n%3 != 0, []string{"main", "main", "side"}[n%3]))
	}
	importLines(t, sh, lines)

	client := sh.Serve("git-gcc", "mcp")
	for range 150 {
		budget := 1 + random.IntN([]int{40, 400, 4000}[random.IntN(3)])
		level, format := []string{"summary", "detailed", "full"}[random.IntN(3)], []string{"markdown", "markdown", "yaml", "json"}[random.IntN(4)]
		args := fmt.Sprintf(`{"budget":%d,"level":%q,"format":%q,"query":%q,"redact_sensitive":%v}`, budget, level, format, []string{"", "cache"}[random.IntN(2)], random.IntN(2) == 0)
		reply, err := client.Call("gcc_context", args)
		if err != nil {
			t.Fatal(args, err, reply)
		}
		rendered, data := gjson.Get(reply, "rendered").String(), gjson.Get(reply, "data")
		if len(rendered) > 4*budget {
			t.Fatalf("%s: %d bytes", args, len(rendered))
		}
		ids, inReach := entryIDs(data), entries
		if level == "summary" {
			inReach = entries * 2 / 3
		}
		if omitted := int(gjson.Get(reply, "omitted").Int()); len(ids)+omitted != inReach {
			t.Fatalf("%s: %d shown and %d omitted, of %d", args, len(ids), omitted, inReach)
		}
		switch format {
		case "markdown":
			var shown []string
			for _, match := range regexp.MustCompile(`(?m)^ *- ([0-9a-f]{12}) `).FindAllStringSubmatch(rendered, -1) {
				shown = append(shown, match[1])
			}
			if slices.Sort(shown); !slices.Equal(shown, ids) {
				t.Fatalf("%s: the text shows %v, and the data holds %v", args, shown, ids)
			}
		case "yaml":
			var fromYAML any
			if err := yaml.Unmarshal([]byte(rendered), &fromYAML); err != nil {
				t.Fatal(args, err)
			}
			got, _ := json.Marshal(fromYAML)
			if want, _ := json.Marshal(data.Value()); rendered != "" && string(got) != string(want) {
				t.Fatalf("%s: the YAML is not the data:\n%s\n%s", args, got, want)
			}
		}
	}
	if reply, _ := client.Call("gcc_context", `{"budget":0,"level":"detailed"}`); len(entryIDs(gjson.Get(reply, "data"))) != entries || gjson.Get(reply, "omitted").Int() != 0 {
		t.Errorf("a budget of 0 left something out")
	}
}

func TestHookFitsWithManyPins(t *testing.T) {
	sh := e2e.NewRepo(t)
	sh.Run("git-gcc", "init", "--name", "Kites", "--goal", "Take orders")
	var lines []string
	for n := range 500 {
		lines = append(lines, fmt.Sprintf(`{"message":"Rule %d: never round a price before the last step of the sum","pin":true}`, n))
	}
	importLines(t, sh, append(lines, `{"message":"Order form","next":["Validate the postcode"]}`))
	text := gjson.Get(sh.Run("git-gcc", "hook", "start"), "hookSpecificOutput.additionalContext").String()
	if !regexp.MustCompile(`(?s)Take orders.*Rule 499.*Validate the postcode.*Omitted: \d+ entries.*git gcc search`).MatchString(text) || len(text) > 8000 {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
}
