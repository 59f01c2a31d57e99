package audit

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

type verifyInput struct {
	File    string `json:"log_file" required:"true" help:"the log to check"`
	Key     string `json:"signing_key" help:"the key that signed it ($GCC_MCP_AUDIT_SIGNING_KEY)"`
	KeyFile string `json:"signing_key_file" help:"a file that holds the key ($GCC_MCP_AUDIT_SIGNING_KEY_FILE)"`
	Keyring string `json:"signing_keyring_file" env:"GCC_MCP_AUDIT_SIGNING_KEYRING_FILE" help:"a JSON object of keys by their ids"`
	Head    string `json:"head" help:"a hash that was the head earlier; fail if the log no longer reaches it"`
	KeyVariables
}

type verified struct {
	op.Done
	Entries int    `json:"entries_checked"`
	File    string `json:"log_file"`
	Head    string `json:"head"`
}

func (v verified) Text(p *op.Page) {
	v.Done.Text(p)
	p.Field("Head", v.Head)
}

// VerifyCommand returns the operation that checks a log.
func VerifyCommand() *op.Op {
	return op.New(op.Spec{
		Command: "audit-verify",
		Summary: "Check that a signed audit log is unchanged.",
		Doc: "A log whose end was cut off is still a valid chain. To notice that, keep the head\n" +
			"that this command prints somewhere else, and give it as --head next time.",
		Examples: []string{
			"audit-verify --log-file audit.jsonl --signing-key-file audit.key",
			"audit-verify --log-file audit.jsonl --signing-keyring-file keyring.json --head HASH",
		},
	}, verifyFile)
}

func verifyFile(_ context.Context, c *op.Call, in *verifyInput) (verified, error) {
	k, err := in.keys()
	if err != nil {
		return verified{}, err
	}
	f, err := os.Open(in.File)
	if err != nil {
		return verified{}, op.Errorf(op.InvalidInput, "cannot read the log: %v", err)
	}
	defer f.Close()
	var r io.Reader = f
	if size, ok := settledSize(in.File); ok {
		r = &progressReader{io.LimitedReader{R: f, N: size}, size, c.Progress}
	}
	entries, head, err := verify(r, k, strings.ToLower(strings.TrimSpace(in.Head)))
	return verified{op.Done{Message: "Verified " + text.Count(entries, "entry", "entries") + "."}, entries, in.File, head}, err
}

func (in *verifyInput) keys() (k keys, _ error) {
	var err error
	if k.single, _, err = in.signingKey(in.Key, in.KeyFile); err != nil {
		return k, op.Errorf(op.InvalidInput, "%v", err)
	}
	if in.Keyring == "" {
		if k.single == nil {
			return k, op.Errorf(op.InvalidInput, "verifying needs a signing key").Hintf("give --signing-key-file or --signing-keyring-file")
		}
		return k, nil
	}
	content, err := text.ReadFile(in.Keyring, maxKeyFile)
	if err == nil {
		k.ring, err = parseKeyring(content)
	}
	if err != nil {
		return k, op.Errorf(op.InvalidInput, "cannot use the keyring %s: %v", in.Keyring, err).Hintf(`it should look like {"2027-a": "the key"}`)
	}
	return k, nil
}

// settledSize returns the size of a regular file at a moment when no server is
// halfway through a line.
func settledSize(path string) (int64, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	f, err := lockedfile.Open(path)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

type progressReader struct {
	rest   io.LimitedReader
	size   int64
	report func(done, total int64)
}

func (r *progressReader) Read(p []byte) (int, error) {
	r.report(r.size-r.rest.N, r.size)
	return r.rest.Read(p)
}
