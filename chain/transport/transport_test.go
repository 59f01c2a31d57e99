package transport

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFollower(t *testing.T) {
	for refspec, want := range map[string]string{
		"+refs/heads/*:refs/remotes/origin/*":       "refs/remotes/origin/fix/a",
		"refs/heads/*/a:refs/remotes/origin/*":      "refs/remotes/origin/fix",
		"+refs/heads/fix/a:refs/remotes/origin/one": "refs/remotes/origin/one",
		"+refs/heads/fix:refs/remotes/origin/fix":   "",
		"+refs/tags/*:refs/tags/*":                  "",
		"^refs/heads/fix/*":                         "",
	} {
		if got := follower(refspec, "refs/heads/fix/a"); got != want {
			t.Errorf("%s: got %q, want %q", refspec, got, want)
		}
	}
}

func TestNoPushLeavesRefsThatClash(t *testing.T) {
	name := rapid.StringMatching(`refs/heads/[ab](/[ab]){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		refs := map[string]ref{}
		for range 4 {
			var updates []*Update
			for _, name := range rapid.SliceOfN(name, 1, 4).Draw(t, "refs") {
				updates = append(updates, &Update{Ref: name, Old: refs[name].id, New: rapid.SampledFrom([]string{"", "1", "2"}).Draw(t, "id")})
			}
			pl := &plan{refs: refs}
			pl.settle(updates, false)
			for _, u := range pl.changes {
				if refs[u.Ref] = (ref{id: u.New}); u.New == "" {
					delete(refs, u.Ref)
				}
			}
			for a := range refs {
				for b := range refs {
					if strings.HasPrefix(a, b+"/") {
						t.Fatalf("%s is beside %s", a, b)
					}
				}
			}
		}
	})
}

func FuzzPointer(f *testing.F) {
	f.Add("version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("ab", 32) + "\nsize 12\n")
	f.Add("version https://git-lfs.github.com/spec/v1\noid sha256:../../config\nsize 12\n")
	f.Add("+++ b/a.bin\n@@ -1,3 +1,3 @@\n version https://git-lfs.github.com/spec/v1\n-oid sha256:ab\n+oid sha256:" + strings.Repeat("cd", 32) + "\n size 12\n")
	f.Fuzz(func(t *testing.T, blob string) {
		for _, blob := range []string{blob, patched(blob)} {
			if o, ok := parsePointer(blob); ok && (len(o.OID) != 64 || strings.ContainsAny(o.OID, `./\`) || o.Size <= 0) {
				t.Errorf("%+v would be made a path", o)
			}
		}
	})
}
