package handoff

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var story = Story{
	Goal: "Empty carts crash", Closes: "#1", Next: []string{"Add a metric"},
	Decisions: []Point{{"Guard the total", []string{"Nil and empty differ"}}},
	Tests:     []Point{{Text: "Cover the empty cart"}},
}

func compose(t *testing.T, description string, s Story) string {
	t.Helper()
	composed, err := Compose(description, &s, Limit{Most: 65536})
	if err != nil {
		t.Fatal(err)
	}
	return composed
}

func TestSectionsFollowTheTemplate(t *testing.T) {
	got := compose(t, "## Summary\n<!--\n## Tests\n-->\n## Type of changes\n- [ ] Fix\n## How was it tested?\n", story)
	order := `(?s)^## Summary\n<!--\n## Tests\n-->\n<!-- gcc:v1 goal -->\nEmpty.*## Type of changes\n- \[ \] Fix\n## How was it tested\?\n.*Cover the empty cart.*Closes #1`
	if !regexp.MustCompile(order).MatchString(got) || strings.Contains(got, "### Tests") || !strings.Contains(got, "### Decisions") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnEditInTheBrowserIsKept(t *testing.T) {
	edited := strings.ReplaceAll("Mine\n```\n<!-- gcc:end -->\n```\n"+compose(t, "", story)+"Also mine", "\n", "\r\n")
	if got := compose(t, edited, story); got != edited {
		t.Errorf("got:\n%q", got)
	}
}

func TestUnpairedMarkersAreRefused(t *testing.T) {
	if got, err := Compose("<!-- gcc:v1 goal -->\nMine", &story, Limit{Most: 65536}); err == nil {
		t.Errorf("got:\n%s", got)
	}
}

func TestLongStoriesFit(t *testing.T) {
	s := story
	for range 3000 {
		s.Decisions = append(s.Decisions, Point{strings.Repeat("ü", 400), []string{strings.Repeat("why ", 400)}})
	}
	got := compose(t, "Mine", s)
	if utf8.RuneCountInString(got) > 65536 || !strings.Contains(got, "earlier ones are left out") || !strings.Contains(got, "Closes #1") {
		t.Errorf("got %d bytes: %.300s", len(got), got)
	}
}

func TestTextStaysText(t *testing.T) {
	got := inert("<img> fixes #3, ask @reviewer about `@Override` at a@example.com\n<!-- gcc:end -->", 1000)
	if want := "\\<img> fixes #&#8203;3, ask @&#8203;reviewer about `@Override` at a@example.com \\<!-- gcc:end -->"; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzCompose(f *testing.F) {
	f.Add("## Why\nVec<String> <!-- mine -->\r\n## Tests\n```\nopen", "<!-- gcc:end -->\n# a")
	f.Add("", "```")
	generated := regexp.MustCompile(`(?s)<!-- gcc:v1 \w+ -->\n.*?\n<!-- gcc:end -->\n`)
	f.Fuzz(func(t *testing.T, description, note string) {
		s := story
		s.Goal, s.Decisions = note, []Point{{note, []string{note}}}
		once, err := Compose(description, &s, Limit{Most: 65536})
		if err != nil {
			return
		}
		if twice := compose(t, once, s); twice != once {
			t.Fatalf("composing again changed\n%q to\n%q", once, twice)
		}
		if rest := generated.ReplaceAllString(once, ""); !strings.Contains(description, "gcc:") && rest != description && rest != description+"\n" {
			t.Fatalf("%q became %q", description, rest)
		}
	})
}
