package rules

import (
	"slices"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/wire"
)

const archived = "don't allow any modifications to repository %v when archived is set to true"

// find returns an owner's repository, or nil.
func (c *call) find(owner *pb.RepositoryOwner, name string) *pb.Repository {
	if entry := owned.get(c, owner.Id+"/", strings.ToLower(name)); entry != nil {
		return repositories.get(c, entry.Id)
	}
	return nil
}

func (c *call) repository(id *pb.RepositoryId) *pb.Repository {
	r := c.find(c.resolve(id.Id, uncoded), id.Name)
	refuseIf(r == nil, missing, "repository (%v/%v) doesn't exist", id.Id, id.Name)
	return r
}

// active returns a repository that is not archived.
func (c *call) active(id *pb.RepositoryId) *pb.Repository {
	r := c.repository(id)
	refuseIf(r.Archived, uncoded, archived, id.Name)
	return r
}

func (c *call) activeByID(id uint64) *pb.Repository {
	r := repositories.get(c, id)
	refuseIf(r.Archived, uncoded, archived, id)
	return r
}

// editable returns an active repository in which the signer has a role.
func (c *call) editable(id *pb.RepositoryId, role pb.RepositoryCollaborator_Permission) *pb.Repository {
	c.needUser()
	r := c.active(id)
	c.needRole(r, role)
	return r
}

func (c *call) touch(r *pb.Repository) {
	r.UpdatedAt = c.now
	repositories.put(c, r)
}

func (c *call) add(r *pb.Repository) {
	r.Creator, r.Id, r.CreatedAt = c.signer, repositories.nextID(c), c.now
	c.touch(r)
	owned.put(c, r)
	c.report("RepositoryId", r.Id)
}

func createRepository(c *call, m *pb.MsgCreateRepository) *pb.MsgCreateRepositoryResponse {
	r := &pb.Repository{Owner: c.resolve(m.Owner, missing), Name: m.Name, Description: m.Description, DefaultBranch: "master"}
	refuseIf(c.find(r.Owner, r.Name) != nil, invalid, "repository (%v/%v) already exists", m.Creator, m.Name)
	refuseIf(!c.hasRole(r, admin), forbidden, "cannot create repository")
	c.add(r)
	return &pb.MsgCreateRepositoryResponse{RepositoryId: &pb.RepositoryId{Id: r.Owner.Id, Name: r.Name}}
}

func forkRepository(c *call, m *pb.MsgForkRepository) *pb.MsgForkRepositoryResponse {
	fork := &pb.Repository{Owner: c.resolve(m.Owner, uncoded), Name: m.ForkRepositoryName, Description: m.ForkRepositoryDescription}
	refuseIf(c.find(fork.Owner, fork.Name) != nil, invalid, "repository (%v/%v) already exist", m.Owner, fork.Name)
	parent := c.repository(m.RepositoryId)
	refuseIf(!parent.AllowForking, invalid, "forking is not allowed")
	fork.Fork, fork.Parent, fork.DefaultBranch = true, parent.Id, parent.DefaultBranch
	copied := branches.all(c, parent.Id)
	if m.Branch != "" {
		fork.DefaultBranch, copied = m.Branch, []*pb.Branch{branches.get(c, parent.Id, m.Branch)}
		refuseIf(copied[0] == nil, invalid, "branch %v not found in parent repository, id = %v", m.Branch, parent.Id)
	}
	refuseIf(!c.hasRole(fork, admin), forbidden, "unauthorized")
	c.add(fork)
	for _, branch := range copied {
		branch.Id, branch.RepositoryId = branches.nextID(c), fork.Id
		branches.put(c, branch)
	}
	parent.Forks = append(parent.Forks, fork.Id)
	repositories.put(c, parent)
	return &pb.MsgForkRepositoryResponse{Id: fork.Id}
}

func toggleForking(c *call, m *pb.MsgToggleRepositoryForking) *pb.MsgToggleRepositoryForkingResponse {
	r := c.editable(m.RepositoryId, admin)
	r.AllowForking = !r.AllowForking
	c.touch(r)
	return &pb.MsgToggleRepositoryForkingResponse{AllowForking: r.AllowForking}
}

func toggleArchived(c *call, m *wire.MsgToggleRepositoryArchived) {
	c.needUser()
	r := c.repository(m.RepositoryId)
	c.needRole(r, maintain)
	r.Archived = !r.Archived
	c.touch(r)
}

func updateCollaborator(c *call, m *pb.MsgUpdateRepositoryCollaborator) {
	r := c.editable(m.RepositoryId, admin)
	refuseIf(c.config(r).GetRequireCollaboratorProposal(), forbidden, notPermitted, c.signer)
	refuseIf(c.resolve(m.User, uncoded).Id == c.signer, forbidden, "action not permittable")
	c.setRole(r, m.User, m.Role)
}

func removeCollaborator(c *call, m *pb.MsgRemoveRepositoryCollaborator) {
	r := c.editable(m.RepositoryId, admin)
	refuseIf(c.config(r).GetRequireCollaboratorProposal(), forbidden, notPermitted, c.signer)
	c.dropRole(r, m.User)
}

func (c *call) collaborator(r *pb.Repository, user string) (address string, index int) {
	address = c.resolve(user, uncoded).Id
	return address, slices.IndexFunc(r.Collaborators, func(o *pb.RepositoryCollaborator) bool { return o.Id == address })
}

func (c *call) setRole(r *pb.Repository, user, role string) {
	address, i := c.collaborator(r, user)
	refuseIf(users.get(c, address) == nil, missing, "user (%v) doesn't exist", user)
	permission := pb.RepositoryCollaborator_Permission(pb.RepositoryCollaborator_Permission_value[role])
	if i < 0 {
		r.Collaborators = append(r.Collaborators, &pb.RepositoryCollaborator{Id: address, Permission: permission})
	} else {
		r.Collaborators[i].Permission = permission
	}
	c.touch(r)
}

func (c *call) dropRole(r *pb.Repository, user string) {
	_, i := c.collaborator(r, user)
	refuseIf(i < 0, invalid, "collaborators with id (%v) doesn't exists", user)
	r.Collaborators = slices.Delete(r.Collaborators, i, i+1)
	c.touch(r)
}

func createLabel(c *call, m *pb.MsgCreateRepositoryLabel) *pb.MsgCreateRepositoryLabelResponse {
	r := c.editable(m.RepositoryId, write)
	taken := slices.ContainsFunc(r.Labels, func(l *pb.RepositoryLabel) bool { return l.Name == m.Name })
	refuseIf(taken, invalid, "label (%v) already exists", m.Name)
	r.LabelsCount++
	r.Labels = append(r.Labels, &pb.RepositoryLabel{Id: r.LabelsCount, Name: m.Name, Color: m.Color, Description: m.Description})
	c.touch(r)
	return &pb.MsgCreateRepositoryLabelResponse{Id: r.LabelsCount}
}

// deleteLabel leaves the label's id on the issues that have it.
func deleteLabel(c *call, m *pb.MsgDeleteRepositoryLabel) {
	r := c.editable(m.RepositoryId, write)
	i := labelIndex(r, m.LabelId)
	refuseIf(i < 0, invalid, "label id (%v) doesn't exists", m.LabelId)
	r.Labels = slices.Delete(r.Labels, i, i+1)
	c.touch(r)
}

func labelIndex(r *pb.Repository, id uint64) int {
	return slices.IndexFunc(r.Labels, func(l *pb.RepositoryLabel) bool { return l.Id == id })
}

// labelNames refuses an id that the repository lacks.
func labelNames(r *pb.Repository, ids []uint64) (found []string) {
	for _, id := range ids {
		i := labelIndex(r, id)
		refuseIf(i < 0, invalid, "label id (%v) doesn't exists in repository", id)
		found = append(found, r.Labels[i].Name)
	}
	return found
}
