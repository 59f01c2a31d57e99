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
	all                         []op.Toolset
	named                       []string
	served, http, authenticated bool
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

// withholds reports whether an operation is off although its toolset is on. Over
// HTTP, a remote write is as privileged as a toolset that is marked so.
func (s selection) withholds(set op.Toolset, o *op.Op) bool {
	return s.http && o.Effect == op.RemoteWrite && (!s.names(set) || !s.authenticated)
}

func (s selection) check(o *op.Op) error {
	var err error
	for _, set := range s.all {
		if !slices.Contains(set.Ops, o) {
			continue
		}
		switch {
		case s.includes(set) && !s.withholds(set, o):
			return nil
		case s.http && set.Privileged, s.withholds(set, o):
			err = op.Errorf(op.PermissionDenied, "%s acts with the server's credentials, so it is off over HTTP", o.Name()).
				Hintf("whoever runs the server can name %s in --toolsets or GCC_MCP_TOOLSETS; that needs authentication", set.Name)
		default:
			err = op.Errorf(op.PermissionDenied, "%s belongs to the toolset %s, which is off", o.Name(), set.Name).
				Hintf("whoever runs the program can add %s to --toolsets or GCC_MCP_TOOLSETS", set.Name)
		}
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
	p.toolsets.served, p.toolsets.http, p.toolsets.authenticated = true, true, authenticated
	for _, set := range p.toolsets.all {
		if set.Privileged && p.toolsets.names(set) && !authenticated {
			return p, fmt.Errorf("the toolset %s acts with your credentials, so over HTTP it needs authentication: set --auth-mode", set.Name)
		}
	}
	return p, p.Paths.confine(dir)
}

// ForOperator returns the policy for calls that a server's settings ask for. They
// come from no client, and do not use up the clients' limits.
func (p Policy) ForOperator() Policy {
	p.toolsets.http, p.Limits = false, nil
	return p
}

// Offered returns the toolsets that are on, without the tools that could only
// be refused.
func (p Policy) Offered() []op.Toolset {
	var offered []op.Toolset
	for _, set := range p.toolsets.all {
		if p.toolsets.includes(set) {
			set.Ops = slices.DeleteFunc(slices.Clone(set.Ops), func(o *op.Op) bool {
				return !p.Trust.allows(o.Mildest()) || p.toolsets.withholds(set, o)
			})
			offered = append(offered, set)
		}
	}
	return offered
}
