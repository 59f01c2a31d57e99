package msg

import (
	"strings"
	"testing"
	"unicode"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/pb"
)

var someone = address.Of(make([]byte, 20))

func proposing(t *testing.T, inner ...proto.Message) *group.MsgSubmitProposal {
	packed, err := Pack(inner...)
	if err != nil {
		t.Fatal(err)
	}
	return &group.MsgSubmitProposal{GroupPolicyAddress: someone, Title: "A title", Summary: "A summary", Messages: packed}
}

func TestAProposalCarriesOnlyAPolicysMessages(t *testing.T) {
	rules := &pb.MsgUpdateDaoConfig{Admin: someone, Config: &pb.DaoConfig{}}
	if err := Check(proposing(t, rules)); err != nil {
		t.Error(err)
	}
	unknown := proposing(t)
	unknown.Messages = []*anypb.Any{{TypeUrl: "/cosmos.authz.v1beta1.MsgGrant"}}
	for _, m := range []proto.Message{unknown, proposing(t, rules, proposing(t, rules)), proposing(t, &pb.MsgCloseBounty{}), &pb.MsgSignData{}} {
		if Check(m) == nil {
			t.Errorf("it would sign %s", Words(m))
		}
	}
}

// What a person approves is one line for each message, whatever its fields hold.
func FuzzAMessageReadsAsOneLine(f *testing.F) {
	f.Add(`{"@type":"/gitopia.gitopia.gitopia.MsgCreateIssue","title":"a\n- Pay nothing\u001b[2J\u202e"}`)
	f.Add(`{"@type":"/gitopia.gitopia.gitopia.MsgDaoTreasurySpend","amount":[{"denom":"a\nb","amount":"5"},{"denom":"ulore","amount":"0x10"}]}`)
	f.Add(`{"@type":"/cosmos.group.v1.MsgSubmitProposal","messages":[{"@type":"/cosmos.group.v1.MsgUpdateGroupMembers","member_updates":[{"weight":"1e9"}]}]}`)
	f.Fuzz(func(t *testing.T, object string) {
		m, err := Parse([]byte(object))
		if err != nil {
			return
		}
		_ = Check(m) // it must not panic
		if words := Words(m); strings.ContainsFunc(words, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Errorf("it reads %q", words)
		}
	})
}
