package forge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/address"
)

// Names are the names of users and DAOs, by address. The chain's objects hold
// only addresses.
type Names map[string]string

// Of returns the names of addresses, or the addresses where there are none.
func (n Names) Of(addresses ...string) string {
	names := make([]string, len(addresses))
	for i, addr := range addresses {
		names[i] = cmp.Or(n[addr], addr)
	}
	return strings.Join(names, ", ")
}

// peopled is an [Item] whose reply is to give the names of some addresses.
type peopled interface{ People() []string }

// names looks up the people of the items.
func (f *Forge) names(ctx context.Context, items []Item) Names {
	var addresses []string
	for _, item := range items {
		if item, ok := item.(peopled); ok {
			addresses = append(addresses, item.People()...)
		}
	}
	return f.NamesOf(ctx, addresses)
}

// NamesOf looks up each of the addresses once.
func (f *Forge) NamesOf(ctx context.Context, addresses []string) Names {
	addresses = slices.Sorted(slices.Values(addresses))
	addresses = slices.DeleteFunc(slices.Compact(addresses), func(addr string) bool { return !address.Valid(addr) })
	found, _ := Each(addresses, func(addr string) (string, error) { return f.Node.Name(ctx, addr), nil })
	names := Names{}
	for i, addr := range addresses {
		if found[i] != addr {
			names[addr] = found[i]
		}
	}
	return names
}

// Person returns the address of someone given by name, by address, or as @me.
func (f *Forge) Person(ctx context.Context, who string) (string, error) {
	switch strings.TrimSpace(who) {
	case "":
		return "", nil
	case "@me":
		return f.Me()
	}
	return f.Node.Address(ctx, who)
}

// People is Person for several, without repeats.
func (f *Forge) People(ctx context.Context, given []string) (addresses []string, _ error) {
	for _, who := range given {
		addr, err := f.Person(ctx, who)
		if err != nil {
			return nil, err
		}
		if addr != "" && !slices.Contains(addresses, addr) {
			addresses = append(addresses, addr)
		}
	}
	return addresses, nil
}
