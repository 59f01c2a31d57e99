package world

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	vestingv1 "cosmossdk.io/api/cosmos/vesting/v1beta1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/direct"
)

// Funds is what an actor with coins is given, in ulore.
const Funds = 1000 * LORE

// Actor is a person: a shell in an empty folder, with a home of its own, the
// world's variables, and a fresh wallet in GITOPIA_MNEMONIC.
type Actor struct {
	*e2e.Shell
	Name     string // unique; a user's if the actor has registered
	Address  string
	Mnemonic string
	Home     string
	Account  *direct.Account

	world *World
}

// UniqueName returns a user or DAO name that nobody has.
func UniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// Stranger returns someone who has no wallet, so no address, mnemonic or account.
func (w *World) Stranger() *Actor {
	w.t.Helper()
	a := &Actor{Shell: e2e.NewShell(w.t), Name: UniqueName("user"), world: w}
	a.Env = append(a.Env, w.Env()...)
	a.Home = a.Getenv("HOME")
	return a
}

// Newcomer returns someone with a wallet that the chain has never seen.
func (w *World) Newcomer() *Actor {
	w.t.Helper()
	a := w.Stranger()
	a.Mnemonic = key.NewMnemonic()
	a.Account = must(w.Account(a.Mnemonic, 0))(w.t)
	a.Address = a.Account.Address
	a.Setenv("GITOPIA_MNEMONIC", a.Mnemonic)
	return a
}

// Funded returns someone who has [Funds] but is not yet a user.
func (w *World) Funded() *Actor {
	w.t.Helper()
	a := w.Newcomer()
	w.Fund(a.Address, Funds)
	return a
}

// User returns a registered user, who has [Funds] less one fee.
func (w *World) User() *Actor {
	w.t.Helper()
	a := w.Funded()
	a.Send(&pb.MsgCreateUser{Creator: a.Address, Username: a.Name})
	return a
}

// Vesting is like [World.Funded], with a vesting account in which as much again is locked.
func (w *World) Vesting() *Actor {
	w.t.Helper()
	a, bank := w.Newcomer(), w.network.bank
	must(bank.Send(context.Background(), &vestingv1.MsgCreateVestingAccount{
		FromAddress: bank.Address, ToAddress: a.Address, Amount: direct.Ulore(Funds), EndTime: FarFuture, Delayed: true,
	}))(w.t)
	w.Fund(a.Address, Funds)
	return a
}

// FarFuture is the start of the year 2100, in Unix seconds.
const FarFuture = 4102444800

// Getenv returns one of the actor's variables.
func (a *Actor) Getenv(name string) string {
	for _, variable := range slices.Backward(a.Env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Setenv sets one of the actor's variables. An empty value removes it.
func (a *Actor) Setenv(name, value string) {
	a.Env = slices.DeleteFunc(slices.Clone(a.Env), func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	if value != "" {
		a.Env = append(a.Env, name+"="+value)
	}
}

// Try signs messages as the actor, without the client or the proxy, and waits
// for their block. It costs the actor a fee and a sequence number.
func (a *Actor) Try(msgs ...proto.Message) (direct.Result, error) {
	result, err := a.Account.Send(context.Background(), msgs...)
	if err == nil {
		a.world.watch(result.Txhash)
	}
	return result, err
}

// Send is [Actor.Try] for what must succeed.
func (a *Actor) Send(msgs ...proto.Message) direct.Result {
	a.T.Helper()
	return must(a.Try(msgs...))(a.T)
}
