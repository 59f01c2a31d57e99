package sharing

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/e2e"
)

// plant adds a commit with these files to a remote's memory.
func plant(remote *e2e.Shell, files map[string][]byte) {
	var stream bytes.Buffer
	stream.WriteString("commit refs/gcc/memory\ncommitter Reviewer <reviewer@example.com> 1 +0000\ndata 0\nfrom refs/gcc/memory^0\n")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
	}
	cmd := remote.Command("git", "fast-import", "--quiet")
	cmd.Stdin = &stream
	if out, err := cmd.CombinedOutput(); err != nil {
		remote.T.Fatalf("%v: %s", err, out)
	}
}

// line returns a well-sealed event with fields that no command would write.
func line(fields, body string) []byte {
	e := &event.Event{Salt: make([]byte, 16), Body: []byte(body)}
	digest := sha256.Sum256(slices.Concat(e.Salt, e.Body))
	e.RawHeader = fmt.Appendf(nil, `{"v":1,"clone":"x","clock":5,"time":"2020-01-01T00:00:00Z",%s,"digest":%q}`,
		fields, base64.RawURLEncoding.EncodeToString(digest[:]))
	e.ID = sha256.Sum256(e.RawHeader)
	return e.AppendLine(nil)
}

func checkpoint(fields, message string) []byte {
	return line(`"kind":"checkpoint",`+fields, fmt.Sprintf(`{"message":%q,"type":"feature"}`, message))
}

type outcome struct {
	Sent, Received, Refused int
	Notices                 []string
}

func TestWhatIsNotSoundIsRefusedByName(t *testing.T) {
	t.Parallel()
	clones, remote := newClones(t, 2)
	a, b := clones[0], clones[1]
	a.Run("git-gcc", "commit", "-m", "sound")
	a.Run("git-gcc", "push", approve)

	future := line(`"kind":"hologram","shape":"round"`, `{"depth":3}`)
	mixed := slices.Concat(
		checkpoint(`"branch":"../../escape"`, "bad branch"),
		checkpoint(`"branch":"main","private":true`, "bad private"),
		bytes.Replace(checkpoint(`"branch":"main"`, "was signed"), []byte("was signed"), []byte("bad change"), 1),
		checkpoint(`"branch":"main"`, "sound too"),
		future,
		[]byte(`{"id":"cut sh`))
	huge := bytes.Repeat([]byte("\n"), batch.MaxSize+1)
	falseName := batch.Name([]byte("something else"))
	plant(remote, map[string][]byte{
		batch.Name(mixed): mixed, batch.Name(huge): huge, falseName: checkpoint(`"branch":"main"`, "bad name"),
	})

	var got outcome
	b.JSON(&got, "git-gcc", "sync", approve)
	if got.Received != 3 || got.Refused != 6 {
		t.Errorf("got %+v", got)
	}
	for _, want := range []string{
		batch.Name(huge) + `": it is larger than`, falseName + `": its name does not match`,
		`"../../escape" cannot name a branch`, "marked private", batch.Name(mixed) + `": line 3`, "line 6: not an event",
	} {
		if !strings.Contains(strings.Join(got.Notices, "\n"), want) {
			t.Errorf("no notice says %s: %q", want, got.Notices)
		}
	}
	if all := b.Run("git-gcc", "export", "--private"); strings.Contains(all, `"bad `) || !strings.Contains(all, "sound too") {
		t.Errorf("the memory has:\n%s", all)
	}
	if _, err := os.Stat(filepath.Join(b.Dir, "escape")); err == nil {
		t.Error("a branch escaped the view")
	}

	// What a newer version wrote is passed on as it came.
	b.Run("git", "init", "--quiet", "--bare", "../second.git")
	b.Run("git-gcc", "push", "../second.git", approve)
	if !strings.Contains(b.Run("git", "-C", "../second.git", "cat-file", "--batch-all-objects", "--batch"), string(future)) {
		t.Error("an event of an unknown kind was not passed on")
	}

	plant(remote, map[string][]byte{"format": []byte("gcc memory 2\n")})
	tip := remote.Run("git", "rev-parse", "refs/gcc/memory")
	a.Run("git-gcc", "commit", "-m", "not for a newer format")
	if out, err := a.Command("git-gcc", "push").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("has format 2")) {
		t.Errorf("%v: %s", err, out)
	}
	if remote.Run("git", "rev-parse", "refs/gcc/memory") != tip {
		t.Error("a newer format was written to")
	}
}

func TestABodyDroppedWithoutAPurgeIsRestored(t *testing.T) {
	t.Parallel()
	clones, remote := newClones(t, 2)
	a, b := clones[0], clones[1]
	a.Run("git-gcc", "commit", "-m", "worth keeping")
	a.Run("git-gcc", "push", approve)
	e, err := event.Parse([]byte(a.Run("git-gcc", "export")))
	if err != nil {
		t.Fatal(err)
	}
	remote.Run("git", "update-ref", "-d", "refs/gcc/memory")
	b.Run("git-gcc", "commit", "-m", "a new history")
	b.Run("git-gcc", "push", approve)
	stripped := e.Purged().AppendLine(nil)
	plant(remote, map[string][]byte{batch.Name(stripped): stripped})
	b.Run("git-gcc", "pull")

	a.Run("git-gcc", "sync")
	b.Run("git-gcc", "pull")
	if log := b.Run("git-gcc", "log"); !strings.Contains(log, "worth keeping") {
		t.Errorf("the log is:\n%s", log)
	}
}
