package rules

import (
	"encoding/json"

	"cosmossdk.io/math"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/x/group"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/wire"
)

// CheckFields applies the rules that need no state. A real node does so before
// it takes the fee, also for the messages inside a proposal.
func CheckFields(msgs []sdk.Msg) (err error) {
	defer catch(&err)
	for _, msg := range msgs {
		checkFields(msg)
	}
	return nil
}

func checkFields(msg sdk.Msg) {
	if m, ok := msg.(interface{ GetRepositoryId() *pb.RepositoryId }); ok {
		checkRepository(m.GetRepositoryId())
	}
	if m, ok := msg.(interface{ GetProvider() string }); ok {
		checkAddress("provider", m.GetProvider())
	}
	if m, ok := msg.(interface{ GetCommentBody() string }); ok {
		checkLength("comment", m.GetCommentBody(), 0, maxBody)
	}
	if m, ok := msg.(interface{ GetUser() string }); ok {
		checkOwner(m.GetUser())
	}
	if m, ok := msg.(interface{ GetRole() string }); ok {
		_, known := pb.RepositoryCollaborator_Permission_value[m.GetRole()]
		refuseIf(!known, invalid, "invalid role (%v)", m.GetRole())
	}
	switch m := msg.(type) {
	case *pb.MsgCreateUser:
		checkName("username", m.Username)
		checkLength("name", m.Name, 0, 73)
		checkLength("bio", m.Bio, 0, maxLine)
		checkURL(m.AvatarUrl, "https")
	case *pb.MsgCreateRepository:
		checkRepository(&pb.RepositoryId{Id: m.Owner, Name: m.Name})
		checkLength("description", m.Description, 0, maxLine)
	case *pb.MsgForkRepository:
		checkRepository(&pb.RepositoryId{Id: m.Owner, Name: m.ForkRepositoryName})
		checkLength("description", m.ForkRepositoryDescription, 0, maxLine)
	case *pb.MsgCreateRepositoryLabel:
		checkLength("label name", m.Name, 3, 63)
		checkLength("color", m.Color, 1, 10)
		checkLength("description", m.Description, 0, maxLine)
	case *wire.MsgSetBranch:
		checkRefs("branch", m.Branch)
	case *pb.MsgMultiSetBranch:
		checkRefs("branch", m.Branches...)
	case *pb.MsgMultiSetTag:
		checkRefs("tag", m.Tags...)
	case *pb.MsgMultiDeleteBranch:
		checkRefNames("branch", m.Branches...)
	case *pb.MsgMultiDeleteTag:
		checkRefNames("tag", m.Tags...)
	case *wire.MsgUpdateRepositoryPackfile:
		refuseIf(m.Name == "" || m.Cid == "" || len(m.RootHash) == 0 || m.Size == 0, invalid, "incomplete packfile")
	case releaseMessage:
		checkLength("tagName", m.GetTagName(), 1, 63)
		checkLength("target branch", m.GetTarget(), 1, 63)
		checkLength("release name", m.GetName(), 1, maxLine)
		checkLength("release description", m.GetDescription(), 0, maxBody)
		refuseIf(m.GetAttachments() != "" && json.Unmarshal([]byte(m.GetAttachments()), new([]struct{})) != nil, invalid, "unable to unmarshal attachments")
	case *pb.MsgCreateIssue:
		checkLength("title", m.Title, 3, maxLine)
		checkLength("description", m.Description, 0, maxBody)
		checkPeople("assignee", m.Assignees, 0)
		checkSet("label", m.LabelIds, 0, 10)
		if len(m.BountyAmount) > 0 {
			checkBounty(m.BountyAmount, m.BountyExpiry)
		}
	case *pb.MsgUpdateIssueTitle:
		checkLength("title", m.Title, 3, maxLine)
	case *pb.MsgUpdateIssueDescription:
		checkLength("description", m.Description, 0, maxBody)
	case *pb.MsgAddIssueAssignees:
		checkPeople("assignee", m.Assignees, 1)
	case *pb.MsgRemoveIssueAssignees:
		checkPeople("assignee", m.Assignees, 1)
	case *pb.MsgAddIssueLabels:
		checkSet("label", m.LabelIds, 1, 10)
	case *pb.MsgRemoveIssueLabels:
		checkSet("label", m.LabelIds, 1, 50)
	case *pb.MsgCreateComment:
		onPull := m.Parent == pb.CommentParent_COMMENT_PARENT_PULL_REQUEST
		refuseIf(!onPull && m.Parent != pb.CommentParent_COMMENT_PARENT_ISSUE, invalid, "invalid parent (%s)", m.Parent)
		refuseIf(!onPull && m.Path+m.DiffHunk != "", invalid, "Cannot provide Path with comment parent issue")
		checkLength("Path", m.Path, 0, maxLine)
		checkLength("DiffHunk", m.DiffHunk, 0, maxLine)
		checkLength("comment", m.Body, 1, maxBody)
	case *pb.MsgCreateBounty:
		checkBounty(m.Amount, m.Expiry)
	case *pb.MsgUpdateBountyExpiry:
		refuseIf(m.Expiry < 0, invalid, "invalid expiry time")
	case *pb.MsgCreatePullRequest:
		checkLength("title", m.Title, 1, maxLine)
		checkLength("description", m.Description, 0, maxBody)
		checkRepository(m.HeadRepositoryId)
		checkRepository(m.BaseRepositoryId)
		checkLength("head branch", m.HeadBranch, 1, 63)
		checkLength("base branch", m.BaseBranch, 1, 63)
		checkPeople("reviewer", m.Reviewers, 0)
		checkPeople("assignee", m.Assignees, 0)
		checkSet("label", m.LabelIds, 0, 10)
		checkSet("issue", m.IssueIids, 0, 10)
	case *pb.MsgUpdatePullRequestTitle:
		checkLength("title", m.Title, 1, maxLine)
	case *pb.MsgUpdatePullRequestDescription:
		checkLength("description", m.Description, 0, maxBody)
	case *pb.MsgSetPullRequestState:
		_, known := pb.PullRequest_State_value[m.State]
		refuseIf(!known, invalid, "invalid state (%s)", m.State)
	case *pb.MsgMergePullRequest:
		checkSHA(m.MergeCommitSha)
	case *pb.MsgCreateDao:
		checkDao(m)
	case *pb.MsgUpdateDaoConfig:
		checkOwner(m.Id)
	case *pb.MsgDaoTreasurySpend:
		checkOwner(m.Id)
		checkAddress("recipient", m.Recipient)
		must(coins(m.Amount...).Validate())
	// Later versions of the SDK than Gitopia's accept more of these two.
	case *group.MsgUpdateGroupMembers:
		checkMemberUpdates(m.MemberUpdates)
	case *group.MsgSubmitProposal:
		checkLength("proposal title", m.Title, 1, maxLine)
		checkLength("proposal summary", m.Summary, 1, maxLine)
		inner, err := m.GetMsgs()
		must(err)
		must(CheckFields(inner))
	}
}

func checkMemberUpdates(updates []group.MemberRequest) {
	refuseIf(len(updates) == 0, uncoded, "member updates: value is empty")
	var addresses []string
	for _, update := range updates {
		checkAddress("member", update.Address)
		refuseIf(decimal("weight", update.Weight).IsNegative(), uncoded, "weight: expected a non-negative decimal")
		addresses = with(addresses, []string{update.Address}, "address: %s: duplicate value")
	}
}

func checkDao(m *pb.MsgCreateDao) {
	checkName("dao name", m.Name)
	checkLength("description", m.Description, 0, maxLine)
	checkLength("location", m.Location, 0, maxLine)
	checkURL(m.AvatarUrl, "https")
	checkURL(m.Website, "http", "https")
	refuseIf(len(m.Members) == 0, invalid, "group must have at least one member")
	for _, member := range m.Members {
		checkAddress("member", member.Address)
		refuseIf(!decimal("member weight", member.Weight).IsPositive(), invalid, "member weight must be positive")
		checkLength("member metadata", member.Metadata, 0, maxLine)
	}
	decimal("voting period format", m.VotingPeriod)
	share := decimal("percentage", m.Percentage)
	refuseIf(!share.IsPositive() || share.GT(math.LegacyOneDec()), invalid, "percentage must be > 0 and <= 1")
}
