package forge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"gcc-toolkit/chain/address"
)

// atOnce is how many lookups a reply makes at a time.
const atOnce = 16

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

// Mention has the reply give the names of these addresses.
func (f *Forge) Mention(addresses ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, addr := range addresses {
		if address.Valid(addr) {
			f.people[addr] = ""
		}
	}
}

// Names looks up the addresses that were mentioned.
func (f *Forge) Names(ctx context.Context) Names {
	names := Names{}
	var mu sync.Mutex
	var lookups errgroup.Group
	lookups.SetLimit(atOnce)
	for addr := range maps.Keys(f.people) {
		lookups.Go(func() error {
			name := f.Node.Name(ctx, addr)
			mu.Lock()
			defer mu.Unlock()
			if name != addr {
				names[addr] = name
			}
			return nil
		})
	}
	_ = lookups.Wait() // an address stands for a name that was not found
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
