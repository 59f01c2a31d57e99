// Package rules is Gitopia's part of the test chain: the messages and queries
// that the client or the tests send, with a real node's errors and quirks.
//
// A rule reads as a list of conditions: [refuseIf] ends it by a panic, which
// becomes the error of its message or query.
package rules

import (
	"fmt"
	"time"

	errorsmod "cosmossdk.io/errors"
	storetypes "cosmossdk.io/store/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	sdkerrors "github.com/cosmos/cosmos-sdk/types/errors"
	bankkeeper "github.com/cosmos/cosmos-sdk/x/bank/keeper"
	groupkeeper "github.com/cosmos/cosmos-sdk/x/group/keeper"
)

// Module is the state and the settings that rules work with.
type Module struct {
	Store       storetypes.StoreKey
	Bank        bankkeeper.Keeper
	Groups      groupkeeper.Keeper
	ProposalTTL time.Duration // how long a storage proposal waits for approval
}

// never is the chain's zero time, in Unix seconds.
var never = time.Time{}.Unix()

// call is one message or query in progress.
type call struct {
	*Module
	ctx    sdk.Context
	now    int64
	signer string
	action string // the name of the message's event, if it has one
	facts  []sdk.Attribute
}

func (m *Module) begin(ctx sdk.Context) *call {
	return &call{Module: m, ctx: ctx, now: ctx.BlockTime().Unix()}
}

// report adds an attribute to the message's event.
func (c *call) report(key string, value any) {
	c.facts = append(c.facts, sdk.NewAttribute(key, fmt.Sprint(value)))
}

// The kinds of refusal. An uncoded one reaches the client as "undefined", code 1.
var (
	missing   = sdkerrors.ErrKeyNotFound
	invalid   = sdkerrors.ErrInvalidRequest
	forbidden = sdkerrors.ErrUnauthorized
	uncoded   error
)

type refusal struct{ error }

func refuseIf(condition bool, kind error, format string, args ...any) {
	switch {
	case !condition:
	case kind == nil:
		must(fmt.Errorf(format, args...))
	default:
		must(errorsmod.Wrapf(kind, format, args...))
	}
}

func must(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// catch is deferred to turn a refusal into an error. Other panics, such as
// running out of gas, are the SDK's to handle.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}
