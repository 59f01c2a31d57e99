package world

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/grpc/codes"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/provider"
)

// Scripts is [e2e.Scripts] with a world for each script, which starts as someone
// without a wallet. $PROVIDER0 and $PROVIDER1 are the providers' URLs. It adds:
//
//	actor ROLE [user|funded|newcomer|vesting]   make an actor, by default a user; sets
//	                                            $ROLE (the name), $ROLE_address and $ROLE_mnemonic
//	as ROLE                      take that actor's home and wallet
//	unique VAR                   set a variable to a name that nobody has
//	repo NAME|DAO/NAME           create a repository as the current actor
//	seed OWNER/NAME REF...       see [Actor.Seed]
//	publish OWNER/NAME [DIR]     see [Actor.Publish]
//	merge OWNER/NAME NUMBER      see [Actor.Merge]
//	stored OWNER/NAME            see [World.CheckStored]
//	refs OWNER/NAME              print the chain's refs, as git ls-remote does
//	large OWNER/NAME N           the chain records N LFS objects for the repository
//	fund ADDRESS ULORE
//	balance VAR ADDRESS          set a variable to the ulore of an address
//	gained ADDRESS BEFORE ULORE  the balance is BEFORE plus ULORE
//	sequence ADDRESS N           the address has had N transactions
//	calls METHOD|faucet N        the proxy or the faucet has had N such calls
//	fault METHOD fail|hang|lose|die   spoil the next call; see [Fault]
//	fault provider0|provider1 STEP|down
//	proposals                    see [World.NeedProposals]
//	mend                         remove all faults
//
// Further commands find the script's world with [Of], and its actors with [Role].
func Scripts(t *testing.T, params testscript.Params) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, c := range scriptCommands {
		commands[name] = func(ts *testscript.TestScript, neg bool, args []string) {
			if neg || len(args) < c.args {
				ts.Fatalf("%s takes %d or more arguments, and no !", name, c.args)
			}
			c.run(script{ts, ts.Value(stageKey{}).(*stage)}, args)
		}
	}
	maps.Copy(commands, params.Cmds)
	setup := params.Setup
	params.Cmds = commands
	params.Setup = func(env *testscript.Env) error {
		w := New(env.T().(testing.TB))
		env.Vars = append(append(env.Vars, w.Env()...), "PROVIDER0="+w.Providers[0].URL, "PROVIDER1="+w.Providers[1].URL)
		env.Values[stageKey{}] = &stage{World: w, roles: map[string]*Actor{}}
		if setup == nil {
			return nil
		}
		return setup(env)
	}
	e2e.Scripts(t, params)
}

type stageKey struct{}

type stage struct {
	*World
	roles   map[string]*Actor
	current *Actor
}

// Of returns a script's world.
func Of(ts *testscript.TestScript) *World { return ts.Value(stageKey{}).(*stage).World }

// Role returns one of a script's actors.
func Role(ts *testscript.TestScript, role string) *Actor {
	a := ts.Value(stageKey{}).(*stage).roles[role]
	if a == nil {
		ts.Fatalf("there is no actor %s", role)
	}
	return a
}

type script struct {
	*testscript.TestScript
	*stage
}

func (s script) actor() *Actor {
	if s.current == nil {
		s.Fatalf("first say who acts: as ROLE")
	}
	return s.current
}

func (s script) repo(path string) *pb.Repository {
	owner, name, _ := strings.Cut(path, "/")
	return s.Repo(owner, name)
}

func (s script) number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	s.Check(err)
	return n
}

func (s script) expect(got int64, want string) {
	if got != s.number(want) {
		s.Fatalf("it is %d", got)
	}
}

func pick[T any](s script, choices map[string]T, name string) T {
	choice, ok := choices[name]
	if !ok {
		s.Fatalf("%q is none of %v", name, slices.Sorted(maps.Keys(choices)))
	}
	return choice
}

var scriptCommands = map[string]struct {
	args int
	run  func(script, []string)
}{
	"actor": {1, func(s script, args []string) {
		kinds := map[string]func() *Actor{"user": s.User, "funded": s.Funded, "newcomer": s.Newcomer, "vesting": s.Vesting}
		a := pick(s, kinds, append(args, "user")[1])()
		s.roles[args[0]] = a
		s.Setenv(args[0], a.Name)
		s.Setenv(args[0]+"_address", a.Address)
		s.Setenv(args[0]+"_mnemonic", a.Mnemonic)
	}},
	"as": {1, func(s script, args []string) {
		s.current = Role(s.TestScript, args[0])
		for _, name := range []string{"HOME", "USERPROFILE", "GITOPIA_MNEMONIC"} {
			s.Setenv(name, s.current.Getenv(name))
		}
	}},
	"unique":  {1, func(s script, args []string) { s.Setenv(args[0], UniqueName("name")) }},
	"repo":    {1, func(s script, args []string) { s.actor().Repo(args[0]) }},
	"seed":    {2, func(s script, args []string) { s.actor().Seed(s.repo(args[0]), args[1:]...) }},
	"publish": {1, func(s script, args []string) { s.actor().Publish(s.repo(args[0]), s.MkAbs(append(args, ".")[1])) }},
	"merge":   {2, func(s script, args []string) { s.actor().Merge(s.repo(args[0]), uint64(s.number(args[1]))) }},
	"stored":  {1, func(s script, args []string) { s.Check(s.Providers[0].CheckStored(s.repo(args[0]).Id)) }},
	"refs": {1, func(s script, args []string) {
		refs, out := s.Refs(s.repo(args[0])), s.Stdout()
		for _, name := range slices.Sorted(maps.Keys(refs)) {
			fmt.Fprintf(out, "%s\t%s\n", refs[name], name)
		}
	}},
	"large": {2, func(s script, args []string) {
		objects, err := s.LFSObjects(context.Background(), s.repo(args[0]).Id)
		s.Check(err)
		s.expect(int64(len(objects)), args[1])
	}},
	"fund":     {2, func(s script, args []string) { s.Fund(args[0], s.number(args[1])) }},
	"balance":  {2, func(s script, args []string) { s.Setenv(args[0], fmt.Sprint(s.Balance(args[1]))) }},
	"gained":   {3, func(s script, args []string) { s.expect(s.Balance(args[0])-s.number(args[1]), args[2]) }},
	"sequence": {2, func(s script, args []string) { s.expect(int64(s.Sequence(args[0])), args[1]) }},
	"calls": {2, func(s script, args []string) {
		if args[0] == "faucet" {
			s.expect(int64(s.Faucet.Calls()), args[1])
		} else {
			s.expect(int64(s.Proxy.Calls(args[0])), args[1])
		}
	}},
	"fault": {2, func(s script, args []string) {
		switch p := map[string]*provider.Provider{"provider0": s.Providers[0], "provider1": s.Providers[1]}[args[0]]; {
		case p == nil:
			faults := map[string]Fault{"fail": Fail(codes.Unavailable, "failed on purpose"), "hang": Hang, "lose": LoseReply, "die": Die}
			s.Proxy.Once(args[0], pick(s, faults, args[1]))
		case args[1] == "down":
			p.Down()
		default:
			p.Once(provider.Step(args[1]), provider.Fail)
		}
	}},
	"proposals": {0, func(s script, _ []string) { s.NeedProposals() }},
	"mend": {0, func(s script, _ []string) {
		s.Proxy.Mend()
		for _, p := range s.Providers {
			p.Mend()
		}
	}},
}
