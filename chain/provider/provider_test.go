package provider

import (
	"fmt"
	"strings"
	"testing"

	"gcc-toolkit/chain/wallet"
)

func packets(lines ...string) (s string) {
	for _, line := range lines {
		s += fmt.Sprintf("%04x%s", len(line)+4, line)
	}
	return s + "0000"
}

var twoRefs = []Command{{Ref: "refs/heads/a"}, {Ref: "refs/heads/b"}}

func TestReport(t *testing.T) {
	accepted := packets("\x01" + packets("unpack ok\n", "ok refs/heads/a\n", "ok refs/heads/b\n"))
	for reply, want := range map[string]string{
		accepted:                             "&{map[]  false}",
		accepted + "Internal server error\n": "&{map[]  true}",
		packets("\x02no\x1b[m\n", "\x01"+packets("unpack ok\n", "ng refs/heads/a hook declined\n")): `&{map[refs/heads/a:hook declined refs/heads/b:it was left out of the report] no\x1b[m false}`,
		packets("\x01" + packets("unpack index-pack failed\n")):                                     `it could not unpack the objects: "index-pack failed"`,
		accepted[:20]: "it ends early: unexpected EOF",
		"<html>":      "it is not git's protocol",
	} {
		report, err := readReport(strings.NewReader(reply), twoRefs)
		got := fmt.Sprint(report)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", reply, got, want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(packets("\x01" + packets("unpack ok\n", "ok refs/heads/a\n")))
	f.Add(packets("# service=git-receive-pack\n") + packets(noObject+" refs/heads/a\x00report-status\n"))
	f.Fuzz(func(t *testing.T, reply string) {
		refs, _ := readRefs(strings.NewReader(reply))
		for name := range refs {
			if !strings.HasPrefix(name, "refs/") {
				t.Errorf("%q is no ref", name)
			}
		}
		if report, err := readReport(strings.NewReader(reply), twoRefs); err == nil && len(report.Refused) == 0 && !strings.Contains(reply, "ok") {
			t.Error("silence was taken for success")
		}
	})
}

func TestTokenNeedsTLSUnlessChosen(t *testing.T) {
	w, err := wallet.Load(wallet.Settings{Dir: t.TempDir(), Mnemonic: wallet.Secret(strings.Repeat("abandon ", 11) + "about")})
	if err != nil {
		t.Fatal(err)
	}
	for p, want := range map[Provider]bool{
		{URL: "https://provider.invalid"}: true, {URL: "http://127.0.0.1:1"}: true,
		{URL: "http://provider.invalid"}: false, {URL: "http://provider.invalid", chosen: true}: true,
	} {
		token, err := p.Token(w)
		if (err == nil) != want {
			t.Errorf("%+v: %v", p, err)
		}
		if err == nil && strings.Contains(token.hide("refused "+string(token.password)), "signatures") {
			t.Error("a provider's words repeat the token")
		}
	}
}
