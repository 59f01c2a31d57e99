package runner

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		`commit -m "two words"`:    {"commit", "-m", "two words"},
		"-m don't\t-m can't\r\n":   {"-m", "don't", "-m", "can't"},
		`-m 'don't stop'`:          {"-m", "don't stop"},
		`-am'joined text' ''`:      {"-amjoined text", ""},
		`dir\file a\ b 'it'\''s'`:  {`dir\file`, "a b", "it's"},
		`"C:\new\table" "\"\n\""`:  {`C:\new\table`, `"\n"`},
		"--format='%h %s' \\\n -1": {"--format=%h %s", "-1"},
		`$(id) ~ * #12`:            {"$(id)", "~", "*", "#12"},
	} {
		if got, err := Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v", line, got, err)
		}
	}
}

func FuzzJoinThenSplit(f *testing.F) {
	f.Add("don't", `a "b" \`)
	f.Add("", "-m'x")
	f.Fuzz(func(t *testing.T, a, b string) {
		if got, err := Split(Join([]string{a, b})); err != nil || !slices.Equal(got, []string{a, b}) {
			t.Errorf("%q and %q came back as %q, %v", a, b, got, err)
		}
	})
}

func TestNoBoundaryDividesACredential(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	const credential = "opensesame"
	for _, boundary := range []int{pageSize, chunkSize} {
		for shift := range len(credential) {
			c := capture{secrets: []string{credential}}
			text := strings.Repeat("\n", boundary-shift) + credential + "\n"
			for part := range slices.Chunk([]byte(text), 4096) {
				_, _ = c.Write(part)
			}
			if c.finish(""); c.masked != 1 {
				t.Errorf("not masked %d bytes before %d", shift, boundary)
			}
		}
	}
}
