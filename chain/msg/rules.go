package msg

import (
	"cmp"

	group "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/core/op"
)

// Check refuses a message that the toolkit does not sign, and one whose fields
// the chain would refuse. It looks inside proposals.
func Check(m proto.Message) error {
	switch m := m.(type) {
	case *pb.MsgCreateUser:
		return cmp.Or(account("username", m.Username), size("name", m.Name, 0, 73), size("bio", m.Bio, 0, short))
	case *pb.MsgCreateRepository:
		return cmp.Or(repoName("name", m.Name), size("description", m.Description, 0, short))
	case *pb.MsgForkRepository:
		return cmp.Or(repoName("fork_name", m.ForkRepositoryName), size("fork_description", m.ForkRepositoryDescription, 0, short), size("branch", m.Branch, 0, short))
	case *pb.MsgUpdateRepositoryCollaborator:
		return role(m.Role)
	case *pb.MsgCreateRepositoryLabel:
		return cmp.Or(size("label_name", m.Name, 3, 63), size("color", m.Color, 1, 10), size("description", m.Description, 0, short))
	case *pb.MsgMultiSetBranch:
		return refs("branch", m.Branches)
	case *pb.MsgMultiSetTag:
		return refs("tag", m.Tags)
	case *pb.MsgCreateRelease:
		return checkRelease(m)
	case *pb.MsgCreateIssue:
		return cmp.Or(size("title", m.Title, 3, short), size("description", m.Description, 0, Body),
			list("assignees", m.Assignees, 10), list("labels", m.LabelIds, 10))
	case *pb.MsgUpdateIssueTitle:
		return size("title", m.Title, 3, short)
	case *pb.MsgUpdatePullRequestTitle:
		return size("title", m.Title, 1, short)
	case *pb.MsgUpdateIssueDescription:
		return size("description", m.Description, 0, Body)
	case *pb.MsgUpdatePullRequestDescription:
		return size("description", m.Description, 0, Body)
	case *pb.MsgToggleIssueState:
		return size("state_comment", m.CommentBody, 0, Body)
	case *pb.MsgSetPullRequestState:
		return size("comment", m.CommentBody, 0, Body)
	case *pb.MsgAddIssueAssignees:
		return list("add_assignees", m.Assignees, 10)
	case *pb.MsgRemoveIssueAssignees:
		return list("remove_assignees", m.Assignees, 10)
	case *pb.MsgAddIssueLabels:
		return list("add_labels", m.LabelIds, 10)
	case *pb.MsgRemoveIssueLabels:
		return list("remove_labels", m.LabelIds, 50)
	case *pb.MsgCreateComment:
		return cmp.Or(size("body", m.Body, 1, Body), size("path", m.Path, 0, short), size("diff_hunk", m.DiffHunk, 0, short))
	case *pb.MsgCreateBounty:
		return amount(m.Amount)
	case *pb.MsgCreatePullRequest:
		return cmp.Or(size("title", m.Title, 1, short), size("description", m.Description, 0, Body),
			size("head_branch", m.HeadBranch, 1, 63), size("base_branch", m.BaseBranch, 1, 63), list("reviewers", m.Reviewers, 10),
			list("assignees", m.Assignees, 10), list("labels", m.LabelIds, 10), list("issue_iids", m.IssueIids, 10))
	case *pb.MsgInvokeMergePullRequest:
		return cmp.Or(addr("provider", m.Provider), sha("base_commit_sha", m.BaseCommitSha))
	case *pb.MsgMergePullRequest:
		return sha("merge_commit_sha", m.MergeCommitSha)
	case *pb.MsgCreateDao:
		return checkDao(m)
	case *group.MsgSubmitProposal:
		return checkProposal(m)
	case *group.MsgVote:
		return size("metadata", m.Metadata, 0, short)
	case *pb.MsgToggleRepositoryForking, *pb.MsgRemoveRepositoryCollaborator, *pb.MsgDeleteRepositoryLabel,
		*pb.MsgMultiDeleteBranch, *pb.MsgMultiDeleteTag, *pb.MsgLinkPullRequestIssueByIid,
		*pb.MsgUpdateBountyExpiry, *pb.MsgCloseBounty, *pb.MsgDeleteBounty, *group.MsgExec,
		*storage.MsgApproveRepositoryPackfileUpdate, *storage.MsgRejectRepositoryPackfileUpdate,
		*storage.MsgApproveLFSObjectUpdate, *storage.MsgRejectLFSObjectUpdate:
		return nil
	}
	return CheckProposed(m)
}

// CheckProposed is Check for the messages that a DAO's policy signs, which are
// the only ones that a proposal may carry.
func CheckProposed(m proto.Message) error {
	switch m := m.(type) {
	case *group.MsgUpdateGroupMembers:
		return members("member_updates", m.MemberUpdates, 0)
	case *pb.MsgDaoTreasurySpend:
		return cmp.Or(addr("recipient", m.Recipient), amount(m.Amount))
	case *pb.MsgDaoCreateRelease:
		return checkRelease(m)
	case *pb.MsgUpdateDaoRepositoryCollaborator:
		return role(m.Role)
	case *pb.MsgInvokeDaoMergePullRequest:
		return cmp.Or(addr("provider", m.Provider), sha("base_commit_sha", m.BaseCommitSha))
	case *pb.MsgUpdateDaoConfig, *pb.MsgRemoveDaoRepositoryCollaborator:
		return nil
	}
	name := TypeURL(m)
	if unknown, ok := m.(*anypb.Any); ok {
		name = unknown.TypeUrl
	}
	return op.Errorf(op.PermissionDenied, "%.200q is not among the messages that may be signed here", name).
		Hintf("nothing was sent; a wallet app can sign what this program does not")
}

func checkProposal(m *group.MsgSubmitProposal) error {
	err := cmp.Or(size("title", m.Title, 1, short), size("summary", m.Summary, 1, short), size("metadata", m.Metadata, 0, short),
		addr("group_policy_address", m.GroupPolicyAddress))
	for _, inner := range Unpack(m.Messages) {
		err = cmp.Or(err, CheckProposed(inner))
	}
	return err
}

type release interface {
	GetTagName() string
	GetTarget() string
	GetName() string
	GetDescription() string
	GetProvider() string
}

func checkRelease(m release) error {
	return cmp.Or(size("tag_name", m.GetTagName(), 1, 63), size("target", m.GetTarget(), 1, 63), size("release_name", m.GetName(), 1, short),
		size("description", m.GetDescription(), 0, Body), addr("provider", m.GetProvider()))
}

func checkDao(m *pb.MsgCreateDao) error {
	if m.Config == nil {
		return op.BadField("config", "is missing") // the chain would panic, and keep the fee
	}
	if hours, ok := decimal(m.VotingPeriod); !ok || hours == 0 {
		return op.BadField("voting_period", "must be a number of hours, such as 48, not %.40q", m.VotingPeriod)
	}
	if share, ok := decimal(m.Percentage); !ok || share == 0 || share > 1 {
		return op.BadField("percentage", "must be a fraction above 0 and up to 1, such as 0.5, not %.40q", m.Percentage)
	}
	return cmp.Or(account("name", m.Name), size("description", m.Description, 0, short), size("location", m.Location, 0, short),
		link("avatar_url", m.AvatarUrl, "https"), link("website", m.Website, "https", "http"), members("members", m.Members, 1e-18))
}
