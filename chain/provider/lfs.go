package provider

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"

	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
)

// LFSObject is a file that Git LFS keeps outside a repository.
type LFSObject struct {
	OID  string `json:"oid"` // its SHA-256, in hex
	Size int64  `json:"size"`
}

// lfsURL is not taken from the provider's batch reply, whose links say http
// where TLS ends at a proxy.
func (p *Provider) lfsURL(repo uint64, o LFSObject) string {
	return p.GitURL(repo) + "/info/lfs/objects/basic/" + o.OID
}

// Upload gives the provider an object, which it then proposes to store.
func (p *Provider) Upload(ctx context.Context, repo uint64, token *Token, o LFSObject, content io.Reader) error {
	err := p.do(ctx, request{
		method: http.MethodPut, url: p.lfsURL(repo, o), token: token, silence: uploadSilence * p.timeout,
		header: http.Header{"Content-Type": {"application/octet-stream"}}, body: content, length: o.Size,
	}, func(io.Reader) error { return nil })
	if hasStatus(err, http.StatusPaymentRequired) {
		return op.Errorf(tx.Unfunded, "the repository's owner cannot pay for storing the LFS object %.12s, of %d bytes", o.OID, o.Size).
			Hintf("send the owner some LORE, and push again")
	}
	return err
}

// Download writes an object to w, and fails if that was not the object.
func (p *Provider) Download(ctx context.Context, repo uint64, o LFSObject, w io.Writer) error {
	return p.do(ctx, request{method: http.MethodGet, url: p.lfsURL(repo, o), silence: p.Patience()}, func(body io.Reader) error {
		return o.Copy(w, body)
	})
}

// Copy copies the object, and fails if the content is another.
func (o LFSObject) Copy(w io.Writer, content io.Reader) error {
	hash := sha256.New()
	n, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(content, o.Size+1))
	if err == nil && (n != o.Size || fmt.Sprintf("%x", hash.Sum(nil)) != o.OID) {
		return errors.New("the content does not have the object's hash")
	}
	return err
}
