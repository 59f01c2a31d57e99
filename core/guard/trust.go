package guard

import (
	"fmt"
	"strings"

	"gcc-toolkit/core/op"
)

// Trust is the furthest effect that a call may have.
type Trust op.Effect

func (t Trust) String() string { return [...]string{"readonly", "localwrite", "remotewrite"}[t] }

func parseTrust(level string) (Trust, error) {
	switch strings.ToLower(strings.TrimSpace(level)) {
	case "readonly", "read_only", "read-only", "ro":
		return Trust(op.Read), nil
	case "localwrite", "local_write", "local-write", "lw":
		return Trust(op.LocalWrite), nil
	case "remotewrite", "remote_write", "remote-write", "chainwrite", "chain_write", "chain-write", "cw":
		return Trust(op.RemoteWrite), nil
	}
	return 0, fmt.Errorf("the trust level must be readonly, localwrite or remotewrite, not %.40q", level)
}

func (t Trust) allows(effect op.Effect) bool { return Trust(effect) <= t }

func (t Trust) check(o *op.Op, effect op.Effect) error {
	if t.allows(effect) {
		return nil
	}
	type details struct {
		Level    string `json:"trust_level"`
		Required string `json:"required_trust_level"`
	}
	return op.Errorf(op.PermissionDenied, "this call of %s needs the trust level %s, and the level is %s", o.Name(), Trust(effect), t).
		Hintf("whoever runs the program can raise --trust-level or GCC_MCP_TRUST_LEVEL").
		With(details{t.String(), Trust(effect).String()})
}
