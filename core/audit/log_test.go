package audit

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"gcc-toolkit/core/op"
)

var testKeys = keys{single: []byte("key")}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill appends lines to the log of s, in a new file if s names none.
func fill(t testing.TB, s Settings, lines int) *Log {
	t.Helper()
	s.File = cmp.Or(s.File, filepath.Join(t.TempDir(), "logs", "audit.jsonl"))
	log, _, err := s.Log()
	must(t, err)
	must(t, log.Open())
	for range lines {
		must(t, log.Append(Event{Kind: Call, Tool: "add", Status: "success", Request: []byte(`{"text":"é"}`)}))
	}
	return log
}

func content(t testing.TB, log *Log) []byte {
	data, err := os.ReadFile(log.path)
	must(t, err)
	return data
}

func verifies(t *testing.T, log *Log, k keys, want int) {
	t.Helper()
	if got, head, err := verify(bytes.NewReader(content(t, log)), k, ""); got != want || head != log.Head() || err != nil {
		t.Fatalf("%d entries, want %d: %v", got, want, err)
	}
}

func TestWritersThatShareAFileKeepOneChain(t *testing.T) {
	first := fill(t, Settings{Key: "key"}, 0)
	var writers sync.WaitGroup
	for _, log := range []*Log{first, fill(t, Settings{File: first.path, Key: "key"}, 0)} {
		for range 8 {
			writers.Go(func() {
				for i := range 25 {
					if err := log.Append(Event{Kind: []Kind{Call, Intent}[i%2]}); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	writers.Wait()
	must(t, first.Open())
	verifies(t, first, testKeys, 400)
}

func TestKeysRotateWithinAChain(t *testing.T) {
	old := fill(t, Settings{Key: "one", KeyID: "a"}, 2)
	log := fill(t, Settings{File: old.path, Key: " two\n", KeyID: "b"}, 1)
	ring, err := parseKeyring(`{"a": "one", " b ": "two "}`)
	must(t, err)
	verifies(t, log, keys{ring: ring}, 3)
	delete(ring, "b")
	if _, _, err := verify(bytes.NewReader(content(t, log)), keys{single: []byte("two"), ring: ring}, ""); err == nil {
		t.Error("a key id that the keyring lacks was accepted")
	}
	for _, bad := range []string{`{}`, `[]`, `{"a": 1}`, `{"a": " "}`, `{"": "k"}`, `{"a": "k", "a ": "k"}`} {
		if _, err := parseKeyring(bad); err == nil {
			t.Errorf("the keyring %s was accepted", bad)
		}
	}
}

func TestMovedLogStartsANewChain(t *testing.T) {
	log := fill(t, Settings{Key: "key"}, 2)
	must(t, os.Rename(log.path, log.path+".1"))
	must(t, log.Append(Event{Kind: Call}))
	verifies(t, log, testKeys, 1)
}

func TestLogIsMadePrivate(t *testing.T) {
	log := fill(t, Settings{}, 1)
	must(t, os.Chmod(log.path, 0o644))
	info, err := os.Stat(fill(t, Settings{File: log.path}, 1).path)
	must(t, err)
	if info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestLineCutShortByACrashIsSetAside(t *testing.T) {
	log := fill(t, Settings{Key: "key"}, 2)
	whole := content(t, log)
	second := bytes.IndexByte(whole, '\n') + 1
	for cut, want := range map[int]int{3: 2, second + 1: 3, second + 100: 3, len(whole) - 1: 3} {
		must(t, os.WriteFile(log.path, whole[:cut], 0o600))
		verifies(t, fill(t, Settings{File: log.path, Key: "key"}, 1), testKeys, want)
		if noted := bytes.Contains(content(t, log), []byte(repair)); noted != (cut != len(whole)-1) {
			t.Errorf("cut at %d: repair noted = %v", cut, noted)
		}
	}
}

func TestFileThatCannotBeContinuedIsLeftAlone(t *testing.T) {
	signed, unsigned := content(t, fill(t, Settings{Key: "key"}, 1)), content(t, fill(t, Settings{}, 1))
	for before, key := range map[string]string{"notes": "", "notes\n{": "", "{}\n": "", string(signed): "", string(unsigned): "key"} {
		log, _, err := Settings{File: filepath.Join(t.TempDir(), "file"), Key: key}.Log()
		must(t, err)
		must(t, os.WriteFile(log.path, []byte(before), 0o600))
		if log.Open() == nil || log.Append(Event{Kind: Call}) == nil || !log.Failing() || string(content(t, log)) != before {
			t.Errorf("%.30q was taken for a log", before)
		}
	}
}

func TestVerifyNamesTheLineAtFault(t *testing.T) {
	log := fill(t, Settings{Key: "key"}, 3)
	lines := slices.Collect(strings.Lines(string(content(t, log))))
	for want, text := range map[string]string{
		"the log has no entries":                      "\n \n",
		"line 1 does not follow":                      lines[1],
		"line 3 does not follow":                      lines[0] + "\n" + lines[2],
		"line 2 does not match its hash":              lines[0] + strings.Replace(lines[1], "add", "sub", 1),
		`line 1 is not an entry: it has the key "sta`: `{"status": "error", ` + lines[0][1:],
		"line 3 is missing":                           lines[0] + lines[1],
		"line 1 does not match its signature":         string(content(t, fill(t, Settings{Key: "other"}, 1))),
		"line 1 is not signed":                        string(content(t, fill(t, Settings{}, 1))),
	} {
		_, _, err := verify(strings.NewReader(text), testKeys, log.Head())
		if err == nil || !strings.HasPrefix(err.Error(), want) || op.AsError(err).Code != op.InvalidInput {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	saved := "\ufeff" + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\r\n")
	_, _, err := verify(strings.NewReader(saved), testKeys, log.Head())
	must(t, err)
}

func TestNoChangeOfAByteGoesUnnoticed(t *testing.T) {
	log := fill(t, Settings{Key: "key", KeyID: "a"}, 3)
	whole := content(t, log)
	rapid.Check(t, func(t *rapid.T) {
		changed := slices.Clone(whole)
		at := rapid.IntRange(0, len(whole)-1).Draw(t, "at")
		changed[at] = rapid.ByteRange('!', 0xff).Draw(t, "byte")
		// The case of a digit in a \u escape carries no meaning.
		if _, _, err := verify(bytes.NewReader(changed), testKeys, log.Head()); err == nil && !bytes.EqualFold(changed, whole) {
			t.Fatalf("%s verifies", changed)
		}
	})
}
