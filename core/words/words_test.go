package words

import (
	"slices"
	"strings"
	"testing"
)

// spell returns the words of s, the joined ones marked with a plus.
func spell(s string) string {
	var list []string
	for word := range Split(s) {
		if word.Joined {
			word.Text = "+" + word.Text
		}
		list = append(list, word.Text)
	}
	return strings.Join(list, " ")
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "",
		"( ... )":           "",
		"Fix it, now":       "fix it now",
		"parseHTTPRequest":  "parse http +parsehttp request +httprequest +parsehttprequest",
		"internal/auth":     "internal auth +internalauth",
		"user_id:42":        "user id +userid 42 +id42",
		"URLs sha256":       "urls sha256",
		"--force":           "force",
		"C++ and C#":        "c++ and c#",
		"don't 'quote' it":  "dont quote it",
		"the parser's":      "the parser",
		"缓存失效":              "缓 存 +缓存 失 +存失 效 +失效",
		"修正test":            "修 正 +修正 test +正test",
		"Größe naïve Łódź":  "grosse naive lodz",
		"bad \xff bytes":    "bad bytes",
		"\u0301 loose mark": "loose mark",
	} {
		if got := spell(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsMeet(t *testing.T) {
	for _, group := range [][]string{
		{"retry_budget_ms", "retryBudgetMs", "RETRY_BUDGET_MS", "retry-budget-ms", "RetryBudgetMS"},
		{"café", "cafe\u0301", "CAFÉ", "CAFE\u0301", "cafe", "ｃａｆｅ"},
		{"ÉCOLE", "E\u0301COLE", "École", "E\u0301cole"},
		{"don't", "don’t", "DON'T", "dont"},
		{"プール", "ﾌﾟｰﾙ", "フ\u309aール"},
		{"한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"},
		{"⚠", "⚠\ufe0f"},
		{"src/main", `src\main`},
	} {
		for _, text := range group[1:] {
			if got, want := spell(text), spell(group[0]); got != want {
				t.Errorf("%+q gives %q, and %q gives %q", text, got, group[0], want)
			}
		}
	}
}

func TestEnglish(t *testing.T) {
	for _, pair := range [][2]string{{"retries", "retrying"}, {"wrote", "writing"}, {"children", "child"}, {"went", "goes"}} {
		if Stem(pair[0]) != Stem(pair[1]) {
			t.Errorf("%q have different stems", pair)
		}
	}
	for word, want := range map[string]bool{"a": true, "the": true, "yourself": true, "he": true, "hem": false, "redis": false, "": false} {
		if IsStop(word) != want {
			t.Errorf("IsStop(%q) = %v", word, !want)
		}
	}
	for stem := range strings.FieldsSeq(vague) {
		if Stem(stem) != stem {
			t.Errorf("%q is listed as vague, but is no stem", stem)
		}
	}
	if got := Synonyms(Stem("removed")); !slices.Contains(got, Stem("delete")) || slices.Contains(got, Stem("remove")) {
		t.Errorf("the synonyms of removed are %q", got)
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"parseHTTPRequest", "a\"b don't", "接続プール", "C++", "e\u0301\xff", "ﾞ⚠\ufe0f", strings.Repeat("a_", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		end, count := 0, 0
		for word := range Split(s) {
			if word.Start < 0 || word.Start >= word.End || word.End > len(s) || !word.Joined && word.Start < end {
				t.Fatalf("%+v is out of place", word)
			}
			end, count = max(end, word.End), count+1
			Synonyms(Stem(word.Text))
		}
		if count > 3*len(s) {
			t.Fatalf("%d words from %d bytes", count, len(s))
		}
	})
}
