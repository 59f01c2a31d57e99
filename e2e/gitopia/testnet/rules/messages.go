package rules

import (
	"context"
	"strings"

	txsigning "cosmossdk.io/x/tx/signing"
	codectypes "github.com/cosmos/cosmos-sdk/codec/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	gogoproto "github.com/cosmos/gogoproto/proto"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
)

var messages = []method{
	answer(createUser), answer(createRepository), answer(forkRepository), answer(toggleForking), accept(toggleArchived),
	accept(updateCollaborator), accept(removeCollaborator), answer(createLabel), accept(deleteLabel),
	accept(setBranch), accept(setBranches), accept(deleteBranches), accept(setTags), accept(deleteTags),
	accept(setDefaultBranch), accept(toggleForcePush), answer(createRelease),
	answer(createIssue), accept(retitleIssue), accept(describeIssue), answer(toggleIssue),
	accept(addAssignees), accept(removeAssignees), accept(addLabels), accept(removeLabels), answer(createComment),
	answer(createBounty), accept(updateBountyExpiry), accept(closeBounty), accept(deleteBounty),
	answer(createPull), accept(retitlePull), accept(describePull), accept(linkIssue), answer(setPullState),
	accept(invokeMerge), accept(invokeDaoMerge), accept(mergeByUser), accept(mergeByProvider),
	answer(createDao), accept(spendTreasury), accept(updateDaoConfig), answer(createDaoRelease),
	accept(updateDaoCollaborator), accept(removeDaoCollaborator),
	accept(registerProvider), accept(updatePackfile), accept(proposePackfile), accept(approvePackfile), accept(rejectPackfile),
	accept(proposeLFSObject), accept(approveLFSObject), accept(rejectLFSObject), accept(expireProposals),
}

// messageGas brings a message's cost up to a real node's, which stores more.
const messageGas = 12_000

// method is the rule for a message or a query.
type method struct {
	name    string
	in, out protoreflect.MessageType // out is nil for an empty response
	run     func(*call, proto.Message) proto.Message
}

func answer[In, Out proto.Message](rule func(*call, In) Out) method {
	in := empty[In]().ProtoReflect().Type()
	return method{
		name: strings.TrimPrefix(string(in.Descriptor().Name()), "Msg"),
		in:   in, out: empty[Out]().ProtoReflect().Type(),
		run: func(c *call, m proto.Message) proto.Message { return rule(c, m.(In)) },
	}
}

func accept[In proto.Message](rule func(*call, In)) method {
	m := answer(func(c *call, in In) (none In) { rule(c, in); return none })
	m.out = nil
	return m
}

// signer returns field 1.
func signer(m proto.Message) string {
	r := m.ProtoReflect()
	return r.Get(r.Descriptor().Fields().ByNumber(1)).String()
}

// DefineSigners tells the SDK who signs each message.
func DefineSigners(options *txsigning.Options) {
	for _, m := range messages {
		options.DefineCustomGetSigners(m.in.Descriptor().FullName(), func(m proto.Message) ([][]byte, error) {
			address, err := sdk.AccAddressFromBech32(signer(m))
			return [][]byte{address}, err
		})
	}
}

// RegisterInterfaces lets the SDK decode the messages.
func RegisterInterfaces(registry codectypes.InterfaceRegistry) {
	// The SDK looks nested messages up among gogoproto's types.
	protoregistry.GlobalTypes.RangeMessages(func(t protoreflect.MessageType) bool {
		if name := string(t.Descriptor().FullName()); strings.HasPrefix(name, "gitopia.") && gogoproto.MessageType(name) == nil {
			gogoproto.RegisterType(t.Zero().Interface().(gogoproto.Message), name)
		}
		return true
	})
	for _, m := range messages {
		registry.RegisterImplementations((*sdk.Msg)(nil), m.in.New().Interface().(sdk.Msg))
	}
}

// RegisterMessages adds the two Msg services to the SDK's router.
func (m *Module) RegisterMessages(router grpc.ServiceRegistrar) {
	for _, service := range msgServices() {
		router.RegisterService(service.grpc(m.deliver), m)
	}
}

func (m *Module) deliver(ctx context.Context, rule method, out protoreflect.MessageDescriptor, in proto.Message) (reply proto.Message, err error) {
	defer catch(&err)
	c := m.begin(sdk.UnwrapSDKContext(ctx))
	c.signer, c.action = signer(in), rule.name
	c.ctx.GasMeter().ConsumeGas(messageGas, "message")
	if reply = rule.run(c, in); rule.out == nil {
		reply = dynamicpb.NewMessage(out)
	}
	if out.ParentFile().Package() == gitopiaPackage && c.action != "" {
		c.ctx.EventManager().EmitEvent(sdk.NewEvent(sdk.EventTypeMessage,
			sdk.NewAttribute("module", "gitopia"), sdk.NewAttribute("action", c.action), sdk.NewAttribute("Creator", c.signer),
		).AppendAttributes(c.facts...))
	}
	return reply, nil
}
