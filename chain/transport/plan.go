package transport

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/replica"
)

// Update is a change that a push asks for, and what became of it.
type Update struct {
	Source string // the local ref or revision
	Ref    string // in full
	New    string // the object; empty to delete
	Force  bool
	// Lease, if set, is what the ref must hold, and then it is forced.
	Lease *string

	Old     string // what the chain had, if anything
	Forced  bool   // it was no fast-forward
	Refused string // why it is not made
}

// The refusals that git knows by their words, and gives advice for.
const (
	fetchFirst     = "fetch first"
	notFastForward = "non-fast forward"
	tagExists      = "already exists"
	staleLease     = "stale info"
	atomicFailed   = "atomic push failed"
)

// plan is the changes that a push can make to the chain as it was just now.
type plan struct {
	pack    *storage.Packfile // nil if there is none
	refs    map[string]ref
	changes []*Update
	common  []string // the chain's tips that are here too
}

// plan judges each update. It reads the packfile before the refs: a push that
// comes in between then fails this one's transaction.
func (p *push) plan(ctx context.Context) (_ *plan, err error) {
	pl := &plan{}
	if pl.pack, err = p.Call.Node.Packfile(ctx, p.Repo.Id); err != nil {
		return nil, err
	}
	if pl.refs, err = p.refs(ctx); err != nil {
		return nil, err
	}
	var ids []string
	for _, found := range pl.refs {
		ids = append(ids, found.id)
	}
	for _, u := range p.updates {
		ids = append(ids, u.New)
	}
	kinds, err := kindsOf(ctx, p.git, ids)
	if err != nil {
		return nil, err
	}
	for _, found := range pl.refs {
		if kinds[found.id] != "" {
			pl.common = append(pl.common, found.id)
		}
	}
	for _, u := range p.updates {
		u.Old, u.Forced, u.Refused = pl.refs[u.Ref].id, false, ""
		if u.Old != u.New {
			if u.Refused, err = p.judge(ctx, u, pl.refs[u.Ref], kinds); err != nil {
				return nil, err
			}
		}
	}
	pl.settle(p.updates, p.atomic)
	if !hasBranch(pl.refs) {
		pl.putDefaultFirst(ctx, p.git)
	}
	return pl, nil
}

// kindsOf returns the types of those objects that the repository has.
func kindsOf(ctx context.Context, g git.Runner, ids []string) (map[string]string, error) {
	g.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	out, err := g.Output(ctx, "cat-file", "--batch-check=%(objectname) %(objecttype)", "--buffer")
	kinds := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		if id, kind, _ := strings.Cut(line, " "); kind != "missing" {
			kinds[id] = kind
		}
	}
	return kinds, err
}

func (p *push) judge(ctx context.Context, u *Update, old ref, kinds map[string]string) (refusal string, _ error) {
	isBranch, force := strings.HasPrefix(u.Ref, heads), u.Force || u.Lease != nil
	switch {
	case !isBranch && !strings.HasPrefix(u.Ref, tags):
		return "Gitopia keeps only branches and tags", nil
	case !isRefName(u.Ref):
		return "the name is too long, or is not one for a ref", nil
	case strings.Contains(u.Ref, "@"):
		return "Gitopia takes no @ in a name", nil
	case u.Lease != nil && *u.Lease != u.Old && !u.Force:
		return staleLease, nil
	case u.New == "" && u.Ref == heads+p.Repo.DefaultBranch:
		return "the default branch cannot be deleted", nil
	case u.New == "":
		return "", nil
	case !isObjectID(u.New):
		return "Gitopia keeps only SHA-1 repositories", nil
	case isBranch && kinds[u.New] != "commit":
		return "a branch must name a commit", nil
	case u.Old == "":
		return "", nil
	}
	u.Forced, refusal = true, fetchFirst
	if !isBranch {
		refusal = tagExists
	} else if kinds[u.Old] != "" {
		_, err := p.git.Output(ctx, "merge-base", "--is-ancestor", u.Old, u.New)
		if failure, ok := errors.AsType[*git.Error](err); !ok || failure.Status != 1 {
			u.Forced = false
			return "", err
		}
		refusal = notFastForward
	}
	switch {
	case !force:
		return refusal, nil
	case old.protected:
		return "the branch does not allow force pushes", nil
	}
	return "", nil
}

// settle refuses what clashes with the rest, and keeps the other changes. The
// chain would take both a and a/b, and then no provider could serve it.
func (pl *plan) settle(updates []*Update, atomic bool) {
	after := maps.Clone(pl.refs)
	seen := map[string]bool{}
	for _, u := range updates {
		if seen[u.Ref] {
			u.Refused = "the push names it twice"
		}
		if seen[u.Ref] = true; u.New == "" && u.Refused == "" {
			delete(after, u.Ref)
		}
	}
	for _, u := range updates {
		if u.Old != "" || u.New == "" || u.Refused != "" {
			continue
		}
		for other := range after {
			if clash(u.Ref, other) {
				u.Refused = "it cannot exist beside " + other
			}
		}
		if u.Ref == replica.BranchRef && !hasBranch(pl.refs) && len(updates) == 1 {
			u.Refused = "the first branch becomes the default, so push the code first"
		}
		if u.Refused == "" {
			after[u.Ref] = ref{id: u.New}
		}
	}
	spoilt := atomic && slices.ContainsFunc(updates, func(u *Update) bool { return u.Refused != "" })
	for _, u := range updates {
		switch {
		case u.Refused != "" || u.Old == u.New:
		case spoilt:
			u.Refused = atomicFailed
		default:
			pl.changes = append(pl.changes, u)
		}
	}
}

func clash(a, b string) bool {
	under := func(a, b string) bool { return len(a) > len(b) && a[len(b)] == '/' && strings.HasPrefix(a, b) }
	return under(a, b) || under(b, a)
}

func hasBranch(refs map[string]ref) bool {
	for name := range refs {
		if strings.HasPrefix(name, heads) {
			return true
		}
	}
	return false
}

// putDefaultFirst orders a repository's first branches, of which the chain
// makes the first its default.
func (pl *plan) putDefaultFirst(ctx context.Context, g git.Runner) {
	current, _ := g.Output(ctx, "symbolic-ref", "--quiet", "HEAD") // there may be none
	rank := func(u *Update) int { return slices.Index([]string{current, heads + "master", heads + "main"}, u.Ref) }
	slices.SortStableFunc(pl.changes, func(a, b *Update) int { return cmp.Compare(rank(b), rank(a)) })
}

// intent is the request as it is known before the upload, and from run to run.
func (pl *plan) intent(me string, repo *pb.RepositoryId) tx.Request {
	r := tx.Request{Msgs: pl.messages(me, repo, "")}
	if u := pl.changes[0]; len(pl.changes) == 1 && u.Ref == replica.BranchRef && u.New != "" {
		// Each sync makes its commit anew, so none could use an approval that names one.
		r.Identity = []proto.Message{repo, &pb.Ref{Name: u.Ref, Sha: u.Old}}
	}
	return r
}

// messages record the changes. cid is that of the packfile before the newest.
func (pl *plan) messages(me string, repo *pb.RepositoryId, cid string) (msgs []proto.Message) {
	set, deleted := map[string][]*pb.Ref{}, map[string][]string{}
	for _, u := range pl.changes {
		kind := tags
		if strings.HasPrefix(u.Ref, heads) {
			kind = heads
		}
		if name := u.Ref[len(kind):]; u.New == "" {
			deleted[kind] = append(deleted[kind], name)
		} else {
			set[kind] = append(set[kind], &pb.Ref{Name: name, Sha: u.New})
		}
	}
	add := func(count int, m proto.Message) {
		if count > 0 {
			msgs = append(msgs, m)
		}
	}
	add(len(set[heads]), &pb.MsgMultiSetBranch{Creator: me, RepositoryId: repo, Branches: set[heads], PackfileCid: cid})
	add(len(set[tags]), &pb.MsgMultiSetTag{Creator: me, RepositoryId: repo, Tags: set[tags], PackfileCid: cid})
	add(len(deleted[heads]), &pb.MsgMultiDeleteBranch{Creator: me, RepositoryId: repo, Branches: deleted[heads]})
	add(len(deleted[tags]), &pb.MsgMultiDeleteTag{Creator: me, RepositoryId: repo, Tags: deleted[tags]})
	return msgs
}

// revisions names the objects that the chain's refs do not reach yet, as git
// rev-list reads them. It is empty if the changes only delete.
func (pl *plan) revisions() string {
	var list strings.Builder
	for _, u := range pl.changes {
		if u.New != "" {
			list.WriteString(u.New + "\n")
		}
	}
	if list.Len() == 0 {
		return ""
	}
	for _, id := range pl.common {
		list.WriteString("^" + id + "\n")
	}
	return list.String()
}
