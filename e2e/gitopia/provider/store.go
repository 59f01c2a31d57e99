package provider

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/e2e/gitopia/wire"
)

var errCannotPay = reply{http.StatusPaymentRequired, `{"message":"insufficient balance for storage charge"}`}

// pin stores content, if the repository's owner could pay for it.
func (p *Provider) pin(c cached, content []byte, replaced uint64) (cid string, hash []byte, err error) {
	due, chargeErr := p.node.StorageCharge(p.ctx, c.Owner.Id, replaced, p.inflated(len(content)))
	balance, err := p.node.Balance(p.ctx, c.Owner.Id)
	if err = errors.Join(chargeErr, err); err != nil {
		return "", nil, err
	}
	if balance < due {
		return "", nil, errCannotPay
	}
	if err := p.step(Pin, c.Id); err != nil {
		return "", nil, err
	}
	sum := sha256.Sum256(content)
	cid = fmt.Sprintf("bafy%x", sum)
	return cid, sum[:], write(filepath.Join(p.config.Pins, cid), content, 0o644)
}

// repack pins one pack of all that the cache's refs reach, less what a fork
// borrows, and returns the message that would store it without approval.
func (p *Provider) repack(c cached) (*wire.MsgUpdateRepositoryPackfile, error) {
	if err := p.step(Repack, c.Id); err != nil {
		return nil, err
	}
	if _, err := c.Output(p.ctx, "repack", "-A", "-d", "-l", "-n", "--no-write-bitmap-index"); err != nil {
		return nil, err
	}
	packs, _ := filepath.Glob(filepath.Join(c.objects(), "pack", "*.pack"))
	if len(packs) == 0 {
		return nil, errors.New("no .pack file found")
	}
	content, readErr := os.ReadFile(packs[0])
	current, err := p.node.Packfile(p.ctx, c.Id)
	if err = errors.Join(readErr, err); err != nil {
		return nil, err
	}
	cid, hash, err := p.pin(c, content, current.GetSize())
	if errors.Is(err, errCannotPay) {
		return nil, errors.Join(errors.New(errCannotPay.text), os.RemoveAll(c.Dir))
	}
	return &wire.MsgUpdateRepositoryPackfile{
		Creator: p.Address, RepositoryId: c.Id, Name: filepath.Base(packs[0]),
		Cid: cid, RootHash: hash, Size: p.inflated(len(content)), OldCid: current.GetCid(),
	}, err
}

// proposePack offers the cache's content to a user. A real provider does not
// learn that its proposal was refused: it is content to see any for that user.
func (p *Provider) proposePack(c cached, user, mergeCommit string) error {
	pack, err := p.repack(c)
	if err != nil {
		return err
	}
	var msg proto.Message = &wire.MsgProposeRepositoryPackfileUpdate{
		Creator: p.Address, User: user, RepositoryId: c.Id, Name: pack.Name, Cid: pack.Cid, RootHash: pack.RootHash,
		Size: pack.Size, OldCid: pack.OldCid, MergeCommitSha: mergeCommit,
	}
	if p.node.Legacy {
		msg = pack
	}
	return p.propose(c.Id, msg, func() bool {
		pending, _ := p.node.PackProposal(p.ctx, c.Id, user)
		return pending != nil
	})
}

func (p *Provider) propose(repository uint64, msg proto.Message, pending func() bool) error {
	if err := p.step(Propose, repository); err != nil {
		return err
	}
	if _, err := p.config.Account.Send(p.ctx, msg); err != nil && !pending() {
		return err
	}
	return p.step(Finish, repository)
}

// Import stores the branches and tags of a local repository without a push or
// an approval. The refs are then the owner's to set.
func (p *Provider) Import(id uint64, dir string) error {
	p.working.Lock()
	defer p.working.Unlock()
	c, err := p.load(p.cache(), id)
	if err != nil {
		return err
	}
	if _, err := c.Output(p.ctx, "fetch", "--no-auto-gc", dir, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
		return err
	}
	pack, err := p.repack(c)
	if err == nil {
		_, err = p.config.Account.Send(p.ctx, pack)
	}
	return err
}
