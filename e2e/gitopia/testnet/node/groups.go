package node

import (
	"context"
	"slices"

	storetypes "cosmossdk.io/store/types"
	abci "github.com/cometbft/cometbft/abci/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/x/group"
	groupkeeper "github.com/cosmos/cosmos-sdk/x/group/keeper"
	gogoproto "github.com/cosmos/gogoproto/proto"
)

// lastingGroups is the group module of Gitopia's fork of the SDK, which keeps a
// proposal and its votes after it has run.
type lastingGroups struct {
	groupkeeper.Keeper
	key storetypes.StoreKey
}

func (g lastingGroups) SubmitProposal(ctx context.Context, m *group.MsgSubmitProposal) (*group.MsgSubmitProposalResponse, error) {
	return withoutPruning(ctx, g.key, g.Keeper.SubmitProposal, m)
}

func (g lastingGroups) Vote(ctx context.Context, m *group.MsgVote) (*group.MsgVoteResponse, error) {
	return withoutPruning(ctx, g.key, g.Keeper.Vote, m)
}

func (g lastingGroups) Exec(ctx context.Context, m *group.MsgExec) (*group.MsgExecResponse, error) {
	return withoutPruning(ctx, g.key, g.Keeper.Exec, m)
}

// withoutPruning runs a handler that cannot delete, and saves the outcome of
// each proposal that it meant to.
func withoutPruning[In, Out any](parent context.Context, key storetypes.StoreKey, handle func(context.Context, In) (*Out, error), m In) (*Out, error) {
	ctx, events := sdk.UnwrapSDKContext(parent), sdk.NewEventManager()
	reply, err := handle(ctx.WithMultiStore(lastingStores{ctx.MultiStore(), key}).WithEventManager(events), m)
	if err != nil {
		return nil, err
	}
	for _, event := range events.Events() {
		if event.Type != gogoproto.MessageName(&group.EventProposalPruned{}) {
			ctx.EventManager().EmitEvent(event)
		} else if err := saveOutcome(ctx.KVStore(key), event); err != nil {
			return nil, err
		}
	}
	return reply, nil
}

func saveOutcome(store storetypes.KVStore, event sdk.Event) error {
	parsed, err := sdk.ParseTypedEvent(abci.Event(event))
	if err != nil {
		return err
	}
	pruned := parsed.(*group.EventProposalPruned)
	row := slices.Concat([]byte{groupkeeper.ProposalTablePrefix, 0}, sdk.Uint64ToBigEndian(pruned.ProposalId))
	var p group.Proposal
	if err := p.Unmarshal(store.Get(row)); err != nil {
		return err
	}
	p.Status, p.FinalTallyResult, p.ExecutorResult = pruned.Status, *pruned.TallyResult, group.PROPOSAL_EXECUTOR_RESULT_SUCCESS
	value, err := p.Marshal()
	store.Set(row, value)
	return err
}

// lastingStores ignores deletions from one store. A proposal's own messages run
// on a branch, which is not affected.
type lastingStores struct {
	storetypes.MultiStore
	key storetypes.StoreKey
}

func (s lastingStores) GetKVStore(key storetypes.StoreKey) storetypes.KVStore {
	if key == s.key {
		return lastingStore{s.MultiStore.GetKVStore(key)}
	}
	return s.MultiStore.GetKVStore(key)
}

type lastingStore struct{ storetypes.KVStore }

func (lastingStore) Delete([]byte) {}
