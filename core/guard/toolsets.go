package guard

import (
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// everyToolset is the name that stands for all of them.
const everyToolset = "all"

// selection is the toolsets that the operator asked for, and where they are used.
type selection struct {
	all          []op.Toolset
	named        []string
	served, http bool
}

func selectToolsets(all []op.Toolset, names []string) (selection, error) {
	s := selection{all: all}
	known := []string{everyToolset}
	for _, set := range all {
		if !slices.Contains(known, set.Name) {
			known = append(known, set.Name)
		}
	}
	if names != nil && len(names) == 0 {
		return s, fmt.Errorf("the list of toolsets is empty; choose from: %s", strings.Join(known, ", "))
	}
	for _, name := range names {
		name = strings.ToLower(name)
		if !slices.Contains(known, name) {
			return s, fmt.Errorf("there is no toolset %.40q; choose from: %s", name, strings.Join(known, ", "))
		}
		s.named = append(s.named, name)
	}
	return s, nil
}

func (s selection) names(set op.Toolset) bool {
	return slices.Contains(s.named, set.Name) || slices.Contains(s.named, everyToolset)
}

// includes reports whether a toolset is on. Naming one of the usual toolsets
// turns the others off; naming one that is served on request adds it to them.
func (s selection) includes(set op.Toolset) bool {
	if s.names(set) {
		return true
	}
	if s.served && set.OnRequest || s.http && set.Privileged {
		return false
	}
	return !slices.ContainsFunc(s.all, func(other op.Toolset) bool { return !other.OnRequest && s.names(other) })
}

func (s selection) check(o *op.Op) error {
	var err error
	for _, set := range s.all {
		if !slices.Contains(set.Ops, o) {
			continue
		}
		if s.includes(set) {
			return nil
		}
		hint := "whoever runs the program can add %s to --toolsets or GCC_MCP_TOOLSETS"
		if s.http && set.Privileged {
			hint += "; over HTTP that needs authentication"
		}
		err = op.Errorf(op.PermissionDenied, "%s belongs to the toolset %s, which is off", o.Name(), set.Name).Hintf(hint, set.Name)
	}
	return err
}

// ForStdio returns the policy for a server that its one client has started.
func (p Policy) ForStdio() Policy {
	p.toolsets.served = true
	return p
}

// ForHTTP returns the policy for a server that others can reach. Unless the
// settings name roots, calls are kept to dir.
func (p Policy) ForHTTP(dir string, authenticated bool) (Policy, error) {
	p.toolsets.served, p.toolsets.http = true, true
	for _, set := range p.toolsets.all {
		if set.Privileged && p.toolsets.names(set) && !authenticated {
			return p, fmt.Errorf("the toolset %s acts with your credentials, so over HTTP it needs authentication: set --auth-mode", set.Name)
		}
	}
	return p, p.Paths.confine(dir)
}

// Offered returns the toolsets that are on, without the tools that the trust
// level rules out.
func (p Policy) Offered() []op.Toolset {
	var offered []op.Toolset
	for _, set := range p.toolsets.all {
		if p.toolsets.includes(set) {
			set.Ops = slices.DeleteFunc(slices.Clone(set.Ops), func(o *op.Op) bool { return !p.Trust.allows(o.Mildest()) })
			offered = append(offered, set)
		}
	}
	return offered
}
