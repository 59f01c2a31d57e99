package users

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// active is the DAO that one MCP connection makes repositories for.
type active struct{ dao atomic.Pointer[pb.Dao] }

// ActiveDao returns the DAO that set_active_dao chose, or nil.
func ActiveDao(f *forge.Forge) *pb.Dao { return op.Kept[active](f.Op.Session).dao.Load() }

type identity struct {
	Address   string       `json:"address"`
	Username  string       `json:"username"`
	ActiveDao string       `json:"active_dao"`
	Daos      []membership `json:"daos"`
	Balance   string       `json:"balance,omitempty"`
	Granted   bool         `json:"fee_grant"`
	Chain     string       `json:"chain_id,omitempty"`

	advice string
}

type membership struct {
	Name    string `json:"name"`
	ID      uint64 `json:"id"`
	Address string `json:"address"`
	IsOwner bool   `json:"is_owner"`
}

func (i *identity) Show(p *op.Page, _ forge.Names) {
	var daos []string
	for _, dao := range i.Daos {
		daos = append(daos, dao.Name)
	}
	p.Field("User", i.Username)
	p.Field("Address", i.Address)
	p.Field("Chain", i.Chain)
	p.Field("Balance", i.Balance)
	if i.Granted {
		p.Field("Fees", "paid by a grant when the balance is low")
	}
	p.Field("DAOs", strings.Join(daos, ", "))
	if i.advice != "" {
		p.Line("%s", i.advice)
	}
}

var contextOp = forge.New(op.Spec{
	Command:  "user view",
	Tool:     "get_user_context",
	Summary:  "Show who you are: address, username, balance and DAOs.",
	Examples: []string{"user view"},
}, whoAmI)

// refreshOp has nothing more to do, as nothing is cached.
var refreshOp = forge.New(op.Spec{Tool: "refresh_user_context", Summary: "The same as get_user_context."}, whoAmI)

func whoAmI(ctx context.Context, f *forge.Forge, _ *struct{}) (op.Result, error) {
	const register = "'git gitopia user create NAME' (create_user)"
	me := &identity{ActiveDao: ActiveDao(f).GetName(), Daos: []membership{}}
	w, err := f.Wallet()
	if errors.Is(err, wallet.ErrNone) {
		me.advice = "There is no wallet yet. Reads need none, and " + register + " makes one."
		return forge.One(ctx, f, me, "%s", me.advice), nil
	}
	if err == nil {
		err = me.fill(ctx, f, w.Address)
	}
	if me.Username == "" {
		me.advice = "This wallet has no username yet: " + register + " registers one."
	}
	return forge.One(ctx, f, me, "%s", cmp.Or(me.advice, "You are "+me.Username+".")), err
}

func (i *identity) fill(ctx context.Context, f *forge.Forge, me string) error {
	i.Address = me
	var lookups errgroup.Group
	lookups.Go(func() (err error) {
		i.Chain, err = f.Node.ChainID(ctx)
		return err
	})
	lookups.Go(func() (err error) {
		i.Granted, err = f.Node.HasGrant(ctx, f.Config.FeeGranter, me)
		return err
	})
	lookups.Go(func() error {
		coins, err := f.Node.Balance(ctx, me)
		i.Balance = coins.String()
		return err
	})
	lookups.Go(func() error {
		user, err := f.Node.User(ctx, me)
		if node.IsNotFound(err) {
			return nil
		}
		daos, daosErr := f.Node.Daos(me).All(ctx)
		for _, dao := range daos {
			i.Daos = append(i.Daos, membership{dao.Name, dao.Id, dao.Address, dao.Creator == me})
		}
		i.Username = user.GetUsername()
		return cmp.Or(err, daosErr)
	})
	return lookups.Wait()
}

type activateInput struct {
	Name string `json:"dao_name" help:"empty for none"`
}

type activated struct {
	op.Done
	Name string `json:"dao_name"`
}

// activateOp has no command, as its choice ends with the connection. The command
// line says 'repo create DAO/NAME'.
var activateOp = forge.New(op.Spec{
	Tool:    "set_active_dao",
	Summary: "Choose one of your DAOs as create_repo's default owner.",
}, func(ctx context.Context, f *forge.Forge, in *activateInput) (*activated, error) {
	dao, err := ownDao(ctx, f, strings.TrimSpace(in.Name))
	if err != nil {
		return nil, err
	}
	op.Kept[active](f.Op.Session).dao.Store(dao)
	return &activated{op.Done{Message: "New repositories will belong to " + cmp.Or(dao.GetName(), "you") + "."}, dao.GetName()}, nil
})

func ownDao(ctx context.Context, f *forge.Forge, name string) (*pb.Dao, error) {
	if name == "" {
		return nil, nil
	}
	me, err := f.Me()
	if err != nil {
		return nil, err
	}
	daos, err := f.Node.Daos(me).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, dao := range daos {
		if strings.EqualFold(dao.Name, name) || dao.Address == name {
			return dao, nil
		}
	}
	return nil, op.Errorf(op.NotFound, "you are not a member of a DAO named %.60q", name).Hintf("get_user_context lists yours")
}
