package rules

import (
	"encoding/binary"
	"strings"

	"cosmossdk.io/store/prefix"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/wire"
)

// key is a list of strings and numbers. Rows sort by it, as they do on a real node.
type key []any

var (
	users        = table[*pb.User]{"user", func(u *pb.User) key { return key{u.Creator} }}
	daos         = table[*pb.Dao]{"dao", func(d *pb.Dao) key { return key{d.Address} }}
	names        = table[*wire.Whois]{"whois", func(w *wire.Whois) key { return key{w.Name} }}
	quotas       = table[*wire.UserQuota]{"quota", func(q *wire.UserQuota) key { return key{q.Address} }}
	repositories = table[*pb.Repository]{"repository", func(r *pb.Repository) key { return key{r.Id} }}
	branches     = table[*pb.Branch]{"branch", func(b *pb.Branch) key { return key{b.RepositoryId, b.Name} }}
	tags         = table[*pb.Tag]{"tag", func(t *pb.Tag) key { return key{t.RepositoryId, t.Name} }}
	releases     = table[*pb.Release]{"release", func(r *pb.Release) key { return key{r.RepositoryId, r.Id} }}
	issues       = table[*pb.Issue]{"issue", func(i *pb.Issue) key { return key{i.RepositoryId, i.Iid} }}
	pulls        = table[*pb.PullRequest]{"pull", func(p *pb.PullRequest) key { return key{p.Base.RepositoryId, p.Iid} }}
	bounties     = table[*pb.Bounty]{"bounty", func(b *pb.Bounty) key { return key{b.Id} }}
	providers    = table[*storage.Provider]{"provider", func(p *storage.Provider) key { return key{p.Creator} }}
	packfiles    = table[*storage.Packfile]{"packfile", func(p *storage.Packfile) key { return key{p.RepositoryId} }}
	lfsObjects   = table[*wire.LFSObject]{"lfs", func(o *wire.LFSObject) key { return key{o.RepositoryId, o.Oid} }}

	// owned finds a repository's id by its owner and name.
	owned = table[*pb.Repository]{"owned", func(r *pb.Repository) key {
		return key{r.Owner.Id + "/", strings.ToLower(r.Name)}
	}}
	comments = table[*pb.Comment]{"comment", func(c *pb.Comment) key {
		return key{c.RepositoryId, uint64(c.Parent), c.ParentIid, c.CommentIid}
	}}
	invocations = table[*pb.MsgInvokeMergePullRequest]{"task", func(m *pb.MsgInvokeMergePullRequest) key {
		return key{m.RepositoryId, m.Iid}
	}}
	packProposals = table[*wire.ProposedPackfileUpdate]{"pack-proposal", func(p *wire.ProposedPackfileUpdate) key {
		return key{p.RepositoryId}
	}}
	lfsProposals = table[*wire.ProposedLFSObjectUpdate]{"lfs-proposal", func(p *wire.ProposedLFSObjectUpdate) key {
		return key{p.RepositoryId, p.Id}
	}}
)

func (k key) bytes() (b []byte) {
	for _, part := range k {
		if s, ok := part.(string); ok {
			b = append(b, s...)
		} else {
			b = binary.BigEndian.AppendUint64(b, part.(uint64))
		}
	}
	return b
}

type table[M proto.Message] struct {
	name string
	key  func(M) key
}

// under returns the rows whose key starts with the given parts.
func (t table[M]) under(c *call, parts ...any) prefix.Store {
	return prefix.NewStore(c.ctx.KVStore(c.Store), append(key{t.name, "/"}, parts...).bytes())
}

// get returns nil if there is no such row.
func (t table[M]) get(c *call, parts ...any) (row M) {
	if value := c.ctx.KVStore(c.Store).Get(append(key{t.name, "/"}, parts...).bytes()); value != nil {
		return t.decode(value)
	}
	return row
}

func (t table[M]) all(c *call, parts ...any) (rows []M) {
	it := t.under(c, parts...).Iterator(nil, nil)
	defer it.Close()
	for ; it.Valid(); it.Next() {
		rows = append(rows, t.decode(it.Value()))
	}
	return rows
}

func (t table[M]) put(c *call, row M) {
	value, err := proto.Marshal(row)
	must(err)
	t.under(c).Set(t.key(row).bytes(), value)
}

func (t table[M]) delete(c *call, row M) { t.under(c).Delete(t.key(row).bytes()) }

// nextID counts from 0.
func (t table[M]) nextID(c *call) uint64 {
	store, counter := c.ctx.KVStore(c.Store), []byte("count/"+t.name)
	id := sdk.BigEndianToUint64(store.Get(counter))
	store.Set(counter, sdk.Uint64ToBigEndian(id+1))
	return id
}

func (table[M]) decode(value []byte) M {
	row := empty[M]()
	must(proto.Unmarshal(value, row))
	return row
}

func empty[M proto.Message]() M {
	var none M
	return none.ProtoReflect().Type().New().Interface().(M)
}
