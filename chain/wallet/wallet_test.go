package wallet

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/disk"
)

// BIP-39's public test vector, and its first two accounts.
const (
	words  = "abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon about"
	first  = "gitopia19rl4cm2hmr8afy4kldpxz3fka4jguq0azc22sk"
	second = "gitopia1jrkmdcwgq94uaamx6zax2luewlhf7u4kzqpxep"
	web    = `{"name":"w","mnemonic":"` + words + `","HDpath":"m/44'/118'/0'/0/","password":"login","prefix":"gitopia","pathIncrement":1,"accounts":[]}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func settings(t *testing.T) Settings {
	return Settings{Dir: filepath.Join(t.TempDir(), "config"), KeyringBackend: "test", KeyringDir: t.TempDir()}
}

func load(t *testing.T, s Settings) *Wallet {
	t.Helper()
	w, err := Load(s)
	must(t, err)
	return w
}

func putKey(t *testing.T, s Settings, record *keyring.Record) {
	t.Helper()
	ring, err := keyring.Open(s.Keyring(), prompt.Asker{})
	must(t, err)
	must(t, ring.Put(record))
}

func TestOrderOfSources(t *testing.T) {
	s := settings(t)
	if _, err := Load(s); !errors.Is(err, ErrNone) || exists(s.Dir) {
		t.Fatalf("with nothing: %v", err)
	}
	k, _ := key.Derive(key.NewMnemonic(), "", key.DefaultPath)
	putKey(t, s, keyring.NewLocal("work", k))
	addresses := map[string]string{}
	for i, step := range []struct {
		backend string
		add     func()
	}{
		{"web", func() { s.Web = web }},
		{"keys", func() { s.Key = "work" }},
		{"file", func() { must(t, disk.Write(s.plainFile(), []byte(key.NewMnemonic()))) }},
		{"mnemonic", func() { s.Mnemonic = words }},
	} {
		step.add()
		if addresses[step.backend] = load(t, s).Address; len(Unused(s)) != i {
			t.Errorf("with %s, these are unused: %v", step.backend, Unused(s))
		}
	}
	if addresses["web"] != second || addresses["keys"] != k.Public().Address() || addresses["mnemonic"] != first {
		t.Error(addresses)
	}
	for s.Backend = range addresses {
		if got := load(t, s).Address; got != addresses[s.Backend] {
			t.Errorf("the backend %s gives %s", s.Backend, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	for _, save := range []func(string) string{utf16, func(s string) string { return "\ufeff\r\n" + s + "\r\n\r\n" }} {
		s := settings(t)
		s.Web = Secret(filepath.Join(t.TempDir(), "web.json"))
		must(t, disk.Write(string(s.Web), []byte(save(web))))
		if got := load(t, s).Address; got != second {
			t.Error(got)
		}
		must(t, disk.Write(s.plainFile(), []byte(save(words))))
		if got := load(t, s).Address; got != first {
			t.Error(got)
		}
	}
}

func TestBrokenWalletIsNeverReplaced(t *testing.T) {
	write := func(path, content string) { must(t, disk.Write(path, []byte(content))) }
	for cause, spoil := range map[string]func(*Settings){
		"word 12":           func(s *Settings) { write(s.plainFile(), words+"x") },
		"this has 0":        func(s *Settings) { write(s.plainFile(), "") },
		"is a directory":    func(s *Settings) { must(t, os.MkdirAll(s.plainFile(), 0o700)) },
		"no such file":      func(s *Settings) { write(s.Dir+"/other", ""); must(t, os.Symlink("unmounted", s.plainFile())) },
		"it is damaged":     func(s *Settings) { write(s.protectedFile(), `{"version":1`) },
		"has format 2":      func(s *Settings) { write(s.protectedFile(), `{"version":2,"pub_key":{}}`) },
		"checksum":          func(s *Settings) { s.Mnemonic = Secret(strings.Repeat("abandon ", 12)) },
		"not the JSON":      func(s *Settings) { s.Web = Secret(web[:len(web)-1]) },
		"holds neither":     func(s *Settings) { s.Web = words },
		"has no such key":   func(s *Settings) { s.Key, s.Web = "absent", web },
		"from its children": func(s *Settings) { s.Withheld = []string{mnemonicVariable}; write(s.plainFile(), words) },
		"keyring backend":   func(s *Settings) { s.Key, s.KeyringBackend = "work", "kwallet" },
		"only a local one": func(s *Settings) {
			s.Key = "watched"
			putKey(t, *s, keyring.NewPublic(s.Key, keyring.Single(load(t, Settings{Mnemonic: words}).PubKey)))
		},
		"cannot make one": func(s *Settings) { s.Backend = "mnemonic" },
	} {
		s := settings(t)
		spoil(&s)
		before := disk.Stamp(s.plainFile())
		_, _, err := Create(s)
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "abandon") || disk.Stamp(s.plainFile()) != before {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestRacersEndWithOneWallet(t *testing.T) {
	const racers = 16
	s := settings(t)
	type outcome struct {
		w      *Wallet
		advice string
		err    error
	}
	outcomes := make(chan outcome)
	for range racers {
		go func() {
			w, advice, err := Create(s)
			outcomes <- outcome{w, advice, err}
		}()
	}
	var all strings.Builder
	for range racers {
		o := <-outcomes
		must(t, o.err)
		if all.WriteString(o.advice); o.w.Address != load(t, s).Address {
			t.Errorf("%s is not the stored wallet", o.w.Address)
		}
	}
	advice := all.String()
	stored, err := os.ReadFile(s.plainFile())
	info, _ := os.Stat(s.plainFile())
	if err != nil || len(strings.Fields(string(stored))) != 24 || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
	if strings.Count(advice, "wallet backup") != 1 || strings.Contains(advice, string(stored[:30])) {
		t.Error(advice)
	}
}

func TestUnlockChecksTheLabel(t *testing.T) {
	open := func() (*secret, error) { return fromMnemonic(words, key.DefaultPath) }
	w := locked(load(t, Settings{Web: web}).PubKey, open)
	if err := w.Unlock(); err == nil || !strings.Contains(err.Error(), first) {
		t.Error(err)
	}
	if _, err := w.Sign(nil); !errors.Is(err, ErrLocked) {
		t.Error(err)
	}
	w = locked(load(t, Settings{Mnemonic: words}).PubKey, open)
	must(t, w.Unlock())
	if signature, err := w.Sign(nil); len(signature) != 64 || w.Locked() {
		t.Error(err)
	}
}

func TestSecretsNeverPrint(t *testing.T) {
	s := Settings{Mnemonic: words, Web: web}
	w := load(t, s)
	encoded, err := json.Marshal([]any{s, w})
	must(t, err)
	if all := fmt.Sprintf("%v %+v %#v %+v %#v %s", s, s, s, w, w, encoded); strings.Contains(all, "abandon") {
		t.Error(all)
	}
}
