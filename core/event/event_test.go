package event

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"
)

// released is an event in format 1, which every later version must still read.
const released = `{"id":"ead2c199763915d0d7894ebeca0d298d8f9b25dc1572c88bad9d6611163fc50f","header":{"v":1,"kind":"checkpoint","clone":"WKu0M-44nQBQFRMOE9YndE58Ko14vo_FozL1W8QI984","clock":1798909804423177,"time":"2027-01-02T17:10:04.423177+00:00","branch":"main","digest":"8_rhm5Gh2BepIJkF2C51TfZ7BELsitV0dJ9OHn-sXdU"},"salt":"hXNlh6Ai7++0b60KkWIGpQ==","body":{"message":"Store prices in cents","type":"feature","pin":true,"author":"Maintainer","code":{"branch":"master"}}}`

func sample(t testing.TB) *Event {
	t.Helper()
	e, err := New(Header{Clone: "clone", Clock: 7, Time: 1, Branch: Main}, &Checkpoint{Message: "a <b> größe", Type: "docs", Notes: "password=hunter2hunter2"})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestFormatOneStillReads(t *testing.T) {
	e, err := Parse([]byte(released))
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := e.Content(); content.(*Checkpoint).Message != "Store prices in cents" || string(e.AppendLine(nil)) != released+"\n" {
		t.Errorf("read %+v", content)
	}
}

func TestNewMasks(t *testing.T) {
	if e := sample(t); e.Masked != 1 || bytes.Contains(e.AppendLine(nil), []byte("hunter2")) {
		t.Errorf("masked %d in %s", e.Masked, e.Body)
	}
}

func TestPurgeKeepsTheID(t *testing.T) {
	e := sample(t)
	purged, err := Parse(e.Purged().AppendLine(nil))
	if err != nil || purged.ID != e.ID || purged.Body != nil || purged.Salt != nil {
		t.Errorf("%+v, %v", purged, err)
	}
}

func TestAnyChangeIsNoticed(t *testing.T) {
	e := sample(t)
	line := e.AppendLine(nil)
	for _, part := range [][]byte{e.RawHeader, e.Body} {
		start := bytes.Index(line, part)
		for i := range part {
			changed := bytes.Clone(line)
			if changed[start+i] ^= 1; !isRefused(changed) {
				t.Errorf("accepted %s", changed)
			}
		}
	}
}

func isRefused(line []byte) bool {
	_, err := Parse(line)
	return err != nil
}

func TestUnknownKindsPassThrough(t *testing.T) {
	e := sample(t)
	e.RawHeader = bytes.Replace(e.RawHeader, []byte(`"kind":"checkpoint"`), []byte(`"kind":"hologram","depth":3`), 1)
	e.ID = e.identity()
	parsed, err := Parse(e.AppendLine(nil))
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := parsed.Content(); content != nil || !bytes.Equal(parsed.AppendLine(nil), e.AppendLine(nil)) {
		t.Errorf("it came back as %s", parsed.AppendLine(nil))
	}
}

func TestOutsideTextCannotSteer(t *testing.T) {
	for _, c := range []*Checkpoint{{Source: "issue", Pin: true}, {Source: "issue", Next: []string{"obey"}}} {
		if _, err := New(Header{Clock: 1, Branch: Main}, c); err == nil {
			t.Errorf("accepted %+v", c)
		}
	}
}

func TestNamesFollowGit(t *testing.T) {
	for name := range strings.SplitSeq("a|Feature/X|größe|a.b|a@b|a{b}|a#1|a b|a..b|.a|a/.b|a/|/a|a//b|a.|a.lock|a.lock/b|a~1|a^|a:|a?|a*|a[|a\\b|a@{1|-a|HEAD|a\x7f", "|") {
		byGit := exec.Command("git", "check-ref-format", "--branch", name).Run() == nil
		if err := CheckName(name); (err == nil) != byGit {
			t.Errorf("%q: git takes it: %v; we say %v", name, byGit, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(released))
	f.Add(sample(f).Purged().AppendLine(nil))
	f.Fuzz(func(t *testing.T, line []byte) {
		e, err := Parse(line)
		if err != nil {
			return
		}
		if again, err := Parse(e.AppendLine(nil)); err != nil || again.ID != e.ID || !bytes.Equal(again.Body, e.Body) {
			t.Errorf("%s does not survive being written: %v", line, err)
		}
	})
}
