// Package guard wraps operations in the checks that hold for the command line
// and for MCP alike. Each check follows from what an operation declares, so a
// new operation is guarded without a line of its own.
package guard

import (
	"cmp"
	"context"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// Settings are the guards' flags and variables, which every command takes.
type Settings struct {
	TrustLevel   string   `json:"trust_level" env:"GCC_MCP_TRUST_LEVEL" default:"remotewrite" complete:"readonly,localwrite,remotewrite" help:"the most that is allowed: readonly, localwrite or remotewrite"`
	DryRun       bool     `json:"dry_run" env:"GCC_MCP_DRY_RUN" help:"say what a write would do, and change nothing"`
	Toolsets     []string `json:"toolsets" cli:"--toolsets," env:"GCC_MCP_TOOLSETS" complete:"toolset" help:"the groups of tools to allow, or all"`
	PathMap      string   `json:"path_map" cli:"-" env:"GCC_MCP_PATH_MAP"`
	AllowedRoots string   `json:"allowed_roots" cli:"-" env:"GCC_MCP_ALLOWED_ROOTS"`
}

// Policy is what the settings allow.
type Policy struct {
	Trust  Trust
	DryRun bool
	Paths  Paths
	Limits *Limits    // nil for none
	Audit  *audit.Log // nil for none

	toolsets selection
}

// NewPolicy returns the policy for a command of the program with these
// toolsets. It refuses a setting that it does not understand, as ignoring one
// would allow more than was meant.
func NewPolicy(s Settings, toolsets []op.Toolset) (Policy, error) {
	trust, trustErr := parseTrust(s.TrustLevel)
	paths, pathsErr := parsePaths(s.PathMap, s.AllowedRoots)
	selected, toolsetsErr := selectToolsets(toolsets, s.Toolsets)
	return Policy{Trust: trust, DryRun: s.DryRun, Paths: paths, toolsets: selected}, cmp.Or(trustErr, pathsErr, toolsetsErr)
}

// Guard returns a handler that passes on only the calls that p allows.
func (p Policy) Guard(next op.Handler) op.Handler {
	if p.Audit == nil {
		return addCode(p.check(next))
	}
	return addCode(recordOutcome(p.Audit, p.check(recordIntent(p.Audit, next))))
}

func addCode(next op.Handler) op.Handler {
	return func(ctx context.Context, c *op.Call) (op.Result, error) {
		result, err := next(ctx, c)
		if err != nil && c.Op.Codes != nil {
			code := op.AsError(err).Code
			c.Meta.Code = cmp.Or(c.Op.Codes[code], code)
		}
		return result, err
	}
}

func (p Policy) check(next op.Handler) op.Handler {
	return func(ctx context.Context, c *op.Call) (op.Result, error) {
		c.Allowed, c.Mapped, c.DryRun = p.Paths.Allowed, p.Paths.candidates, p.DryRun
		c.Frozen = p.DryRun || p.Trust == Trust(op.Read)
		if err := p.admit(c); err != nil {
			return nil, err
		}
		if p.DryRun && c.Effect() != op.Read && !c.Op.Rehearses {
			return rehearse(c)
		}
		return next(ctx, c)
	}
}

func (p Policy) admit(c *op.Call) error {
	if err := p.toolsets.check(c.Op); err != nil {
		return err
	}
	effect := c.Effect()
	if c.Invalid != nil {
		effect = c.Op.Mildest() // so that the caller hears of the real fault
	}
	if err := p.Trust.check(c.Op, effect); err != nil {
		return err
	}
	if c.Invalid != nil || c.DryRun {
		effect = op.Read
	}
	if err := p.Limits.take(effect); err != nil {
		return err
	}
	if in, ok := c.Input.(interface{ Folder() string }); ok {
		return cmp.Or(c.Invalid, p.Paths.resolve(c, in.Folder()))
	}
	return c.Invalid
}
