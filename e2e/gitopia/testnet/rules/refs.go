package rules

import (
	"slices"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/wire"
)

// needPackfile checks a message that sets refs. It names the packfile before
// the current one, and nothing checks that its objects exist.
func (c *call) needPackfile(r *pb.Repository, cid string) {
	packfile := packfiles.get(c, r.Id)
	refuseIf(packfile == nil, missing, "packfile (%v) doesn't exist", r.Id)
	refuseIf(packfile.OldCid != cid, uncoded, "CID mismatch: expected %s, got %s", packfile.OldCid, cid)
	c.needRole(r, write)
}

func setBranch(c *call, m *wire.MsgSetBranch) {
	setBranches(c, &pb.MsgMultiSetBranch{RepositoryId: m.RepositoryId, Branches: []*pb.Ref{m.Branch}, PackfileCid: m.PackfileCid})
}

func setBranches(c *call, m *pb.MsgMultiSetBranch) {
	c.action = "MultiSetRepositoryBranch"
	c.needUser()
	r := c.active(m.RepositoryId)
	c.needPackfile(r, m.PackfileCid)
	if len(branches.all(c, r.Id)) == 0 {
		r.DefaultBranch = m.Branches[0].Name
	}
	for _, ref := range m.Branches {
		branch := branches.get(c, r.Id, ref.Name)
		if branch == nil {
			branch = &pb.Branch{Id: branches.nextID(c), RepositoryId: r.Id, Name: ref.Name, AllowForcePush: true, CreatedAt: c.now}
		}
		branch.Sha, branch.UpdatedAt = ref.Sha, c.now
		branches.put(c, branch)
	}
	c.touch(r)
}

func (c *call) branch(r *pb.Repository, name string) *pb.Branch {
	branch := branches.get(c, r.Id, name)
	refuseIf(branch == nil, invalid, "branch (%v) doesn't exist", name)
	return branch
}

func deleteBranches(c *call, m *pb.MsgMultiDeleteBranch) {
	c.action = "MultiDeleteRepositoryBranch"
	r := c.editable(m.RepositoryId, write)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(m.Branches))) {
		branches.delete(c, c.branch(r, name))
	}
	c.touch(r)
}

func setDefaultBranch(c *call, m *wire.MsgSetDefaultBranch) {
	c.action = "SetRepositoryDefaultBranch"
	r := c.editable(m.RepositoryId, write)
	r.DefaultBranch = c.branch(r, m.Branch).Name
	c.touch(r)
}

func toggleForcePush(c *call, m *wire.MsgToggleForcePush) {
	c.action = "ToggleForcePushToBranch"
	r := c.editable(m.RepositoryId, admin)
	branch := c.branch(r, m.BranchName)
	branch.AllowForcePush, branch.UpdatedAt = !branch.AllowForcePush, c.now
	branches.put(c, branch)
	c.touch(r)
}

func setTags(c *call, m *pb.MsgMultiSetTag) {
	c.action = "MultiSetRepositoryTag"
	c.needUser()
	r := c.repository(m.RepositoryId)
	c.needPackfile(r, m.PackfileCid)
	for _, ref := range m.Tags {
		tag := tags.get(c, r.Id, ref.Name)
		if tag == nil {
			tag = &pb.Tag{Id: tags.nextID(c), RepositoryId: r.Id, Name: ref.Name, CreatedAt: c.now}
		}
		tag.Sha, tag.UpdatedAt = ref.Sha, c.now
		tags.put(c, tag)
	}
	c.touch(r)
}

func deleteTags(c *call, m *pb.MsgMultiDeleteTag) {
	c.action = "MultiDeleteRepositoryTag"
	c.needUser()
	r := c.repository(m.RepositoryId)
	c.needRole(r, write)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(m.Tags))) {
		tag := tags.get(c, r.Id, name)
		refuseIf(tag == nil, invalid, "tag (%v) doesn't exist", name)
		tags.delete(c, tag)
	}
	c.touch(r)
}

// releaseMessage is a user's or a DAO's request for a release.
type releaseMessage interface {
	GetTagName() string
	GetTarget() string
	GetName() string
	GetDescription() string
	GetAttachments() string
	GetDraft() bool
	GetPreRelease() bool
	GetIsTag() bool
	GetProvider() string
}

func createRelease(c *call, m *pb.MsgCreateRelease) *pb.MsgCreateReleaseResponse {
	c.needUser()
	r := c.active(m.RepositoryId)
	refuseIf(c.config(r).GetRequireReleaseProposal(), invalid, "dao (%v) requires a proposal to create a new release", r.Owner.Id)
	c.needRole(r, write)
	c.touch(r)
	return &pb.MsgCreateReleaseResponse{Id: c.release(r, m)}
}

func (c *call) release(r *pb.Repository, m releaseMessage) uint64 {
	tag := m.GetTagName()
	refuseIf(tags.get(c, r.Id, tag) == nil, invalid, "tag (%v) does not exists", tag)
	taken := slices.ContainsFunc(releases.all(c, r.Id), func(r *pb.Release) bool { return r.TagName == tag })
	refuseIf(taken, invalid, "release with tag (%v) already exists", tag)
	refuseIf(branches.get(c, r.Id, m.GetTarget()) == nil, invalid, "target branch (%v) does not exists", m.GetTarget())
	release := &pb.Release{
		Creator: c.signer, Id: releases.nextID(c), RepositoryId: r.Id, TagName: tag, Target: m.GetTarget(),
		Name: m.GetName(), Description: m.GetDescription(), Draft: m.GetDraft(), PreRelease: m.GetPreRelease(), IsTag: m.GetIsTag(),
		CreatedAt: c.now, UpdatedAt: c.now, PublishedAt: c.now,
	}
	if release.Draft {
		release.PublishedAt = never
	}
	releases.put(c, release)
	c.report("ReleaseId", release.Id)
	return release.Id
}
