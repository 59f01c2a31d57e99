// Package node is a one-validator Gitopia chain in memory: the Cosmos SDK's own
// baseapp with auth, vesting accounts, bank, feegrant and group, and Gitopia's
// rules. It plays CometBFT's part itself.
package node

import (
	"errors"
	"time"

	"cosmossdk.io/log"
	"cosmossdk.io/math"
	storetypes "cosmossdk.io/store/types"
	"cosmossdk.io/x/feegrant"
	feegrantkeeper "cosmossdk.io/x/feegrant/keeper"
	txsigning "cosmossdk.io/x/tx/signing"
	abci "github.com/cometbft/cometbft/abci/types"
	dbm "github.com/cosmos/cosmos-db"
	"github.com/cosmos/cosmos-sdk/baseapp"
	"github.com/cosmos/cosmos-sdk/codec"
	"github.com/cosmos/cosmos-sdk/codec/address"
	codectypes "github.com/cosmos/cosmos-sdk/codec/types"
	cryptocodec "github.com/cosmos/cosmos-sdk/crypto/codec"
	"github.com/cosmos/cosmos-sdk/runtime"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/types/tx/signing"
	"github.com/cosmos/cosmos-sdk/x/auth/ante"
	authkeeper "github.com/cosmos/cosmos-sdk/x/auth/keeper"
	authtx "github.com/cosmos/cosmos-sdk/x/auth/tx"
	authtypes "github.com/cosmos/cosmos-sdk/x/auth/types"
	"github.com/cosmos/cosmos-sdk/x/auth/vesting"
	vestingtypes "github.com/cosmos/cosmos-sdk/x/auth/vesting/types"
	bankkeeper "github.com/cosmos/cosmos-sdk/x/bank/keeper"
	banktypes "github.com/cosmos/cosmos-sdk/x/bank/types"
	"github.com/cosmos/cosmos-sdk/x/group"
	groupkeeper "github.com/cosmos/cosmos-sdk/x/group/keeper"
	gogoproto "github.com/cosmos/gogoproto/proto"

	"gcc-toolkit/e2e/gitopia/testnet/rules"
	"gcc-toolkit/e2e/gitopia/wire"
)

const (
	prefix   = "gitopia"
	gasPrice = "0.001000000000000000" + wire.Denom
	mint     = "mint"
	// firstAccount is the number of the first account made after genesis on a real
	// node with three funded accounts. Recorded signatures depend on it.
	firstAccount = 21
)

// Config describes a new chain.
type Config struct {
	ChainID     string
	Funds       []Fund // numbered from 0, in this order
	ProposalTTL time.Duration
	// StockGroups deletes a group proposal once it has run, as the SDK does without Gitopia's changes.
	StockGroups bool
}

// Fund is an account that has coins from the start.
type Fund struct {
	Address string
	Ulore   int64
}

// app is the state machine.
type app struct {
	*baseapp.BaseApp
	codec    *codec.ProtoCodec
	accounts authkeeper.AccountKeeper
	bank     bankkeeper.BaseKeeper
	grants   feegrantkeeper.Keeper
	groups   groupkeeper.Keeper
	gitopia  *rules.Module
}

func newCodec() (*codec.ProtoCodec, error) {
	sdk.GetConfig().SetBech32PrefixForAccount(prefix, prefix+"pub")
	options := txsigning.Options{
		AddressCodec:          address.NewBech32Codec(prefix),
		ValidatorAddressCodec: address.NewBech32Codec(prefix + "valoper"),
	}
	rules.DefineSigners(&options)
	registry, err := codectypes.NewInterfaceRegistryWithOptions(codectypes.InterfaceRegistryOptions{
		ProtoFiles: gogoproto.HybridResolver, SigningOptions: options,
	})
	if err != nil {
		return nil, err
	}
	for _, register := range []func(codectypes.InterfaceRegistry){
		sdk.RegisterInterfaces, cryptocodec.RegisterInterfaces, authtypes.RegisterInterfaces, vestingtypes.RegisterInterfaces,
		banktypes.RegisterInterfaces, feegrant.RegisterInterfaces, group.RegisterInterfaces, rules.RegisterInterfaces,
	} {
		register(registry)
	}
	return codec.NewProtoCodec(registry), nil
}

func newApp(config Config) (*app, error) {
	cdc, err := newCodec()
	if err != nil {
		return nil, err
	}
	txConfig := authtx.NewTxConfig(cdc, []signing.SignMode{signing.SignMode_SIGN_MODE_DIRECT})
	a := &app{codec: cdc, BaseApp: baseapp.NewBaseApp(prefix, log.NewNopLogger(), dbm.NewMemDB(), txConfig.TxDecoder(),
		baseapp.SetChainID(config.ChainID), baseapp.SetMinGasPrices(gasPrice), baseapp.SetIAVLDisableFastNode(true))}
	a.SetInterfaceRegistry(cdc.InterfaceRegistry())
	keys := storetypes.NewKVStoreKeys(authtypes.StoreKey, banktypes.StoreKey, feegrant.StoreKey, group.StoreKey, prefix)
	a.MountKVStores(keys)

	authority := authtypes.NewModuleAddress("gov").String()
	modules := map[string][]string{authtypes.FeeCollectorName: nil, rules.StoragePool: nil, mint: {authtypes.Minter}}
	a.accounts = authkeeper.NewAccountKeeper(cdc, runtime.NewKVStoreService(keys[authtypes.StoreKey]),
		authtypes.ProtoBaseAccount, modules, address.NewBech32Codec(prefix), prefix, authority)
	a.bank = bankkeeper.NewBaseKeeper(cdc, runtime.NewKVStoreService(keys[banktypes.StoreKey]), a.accounts, nil, authority, a.Logger())
	a.grants = feegrantkeeper.NewKeeper(cdc, runtime.NewKVStoreService(keys[feegrant.StoreKey]), a.accounts).SetBankKeeper(a.bank)
	a.groups = groupkeeper.NewKeeper(keys[group.StoreKey], cdc, a.MsgServiceRouter(), a.accounts, group.DefaultConfig())
	a.gitopia = &rules.Module{Store: keys[prefix], Bank: a.bank, Groups: a.groups, ProposalTTL: config.ProposalTTL}

	router := a.MsgServiceRouter()
	banktypes.RegisterMsgServer(router, bankkeeper.NewMsgServerImpl(a.bank))
	vestingtypes.RegisterMsgServer(router, vesting.NewMsgServerImpl(a.accounts, a.bank))
	feegrant.RegisterMsgServer(router, feegrantkeeper.NewMsgServerImpl(a.grants))
	if config.StockGroups {
		group.RegisterMsgServer(router, a.groups)
	} else {
		group.RegisterMsgServer(router, lastingGroups{a.groups, keys[group.StoreKey]})
	}
	a.gitopia.RegisterMessages(router)

	standard, err := ante.NewAnteHandler(ante.HandlerOptions{
		AccountKeeper: a.accounts, BankKeeper: a.bank, FeegrantKeeper: a.grants, SignModeHandler: txConfig.SignModeHandler(),
	})
	if err != nil {
		return nil, err
	}
	a.SetAnteHandler(func(ctx sdk.Context, tx sdk.Tx, simulate bool) (sdk.Context, error) {
		if err := rules.CheckFields(tx.GetMsgs()); err != nil {
			return ctx, err
		}
		return standard(ctx, tx, simulate)
	})
	a.SetInitChainer(func(ctx sdk.Context, _ *abci.RequestInitChain) (*abci.ResponseInitChain, error) {
		return &abci.ResponseInitChain{}, a.genesis(ctx, config.Funds)
	})
	a.SetEndBlocker(func(ctx sdk.Context) (sdk.EndBlock, error) {
		a.gitopia.EndBlock(ctx)
		return sdk.EndBlock{}, a.groups.TallyProposalsAtVPEnd(ctx)
	})
	if err := a.LoadLatestVersion(); err != nil {
		return nil, err
	}
	_, err = a.InitChain(&abci.RequestInitChain{ChainId: config.ChainID, InitialHeight: 1})
	return a, err
}

func (a *app) genesis(ctx sdk.Context, funds []Fund) error {
	err := errors.Join(a.accounts.Params.Set(ctx, authtypes.DefaultParams()), a.bank.SetParams(ctx, banktypes.DefaultParams()))
	owners := make([]sdk.AccAddress, len(funds))
	for i, fund := range funds {
		if owners[i], err = sdk.AccAddressFromBech32(fund.Address); err != nil {
			return err
		}
		a.accounts.SetAccount(ctx, a.accounts.NewAccountWithAddress(ctx, owners[i]))
	}
	for i, fund := range funds {
		coins := sdk.NewCoins(sdk.NewCoin(wire.Denom, math.NewInt(fund.Ulore)))
		err = errors.Join(err, a.bank.MintCoins(ctx, mint, coins), a.bank.SendCoinsFromModuleToAccount(ctx, mint, owners[i], coins))
	}
	a.accounts.GetModuleAccount(ctx, authtypes.FeeCollectorName)
	a.accounts.GetModuleAccount(ctx, rules.StoragePool)
	return errors.Join(err, a.accounts.AccountNumber.Set(ctx, max(firstAccount, a.accounts.NextAccountNumber(ctx))))
}
