package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"

	"gcc-toolkit/e2e/gitopia/wire"
)

const objectsPath = "info/lfs/objects/basic/"

var validOID = regexp.MustCompile(`^[0-9a-f]{64}$`)

type lfsObject struct {
	OID     string               `json:"oid"`
	Size    int64                `json:"size"`
	Actions map[string]lfsAction `json:"actions"`
}

// lfsAction is a link or, against the LFS specification, an object's error.
type lfsAction struct {
	Href    string            `json:"href,omitempty"`
	Header  map[string]string `json:"header,omitempty"`
	Code    int               `json:"code,omitempty"`
	Message string            `json:"message,omitempty"`
}

func sendLFS(w http.ResponseWriter, body any) error {
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	return json.NewEncoder(w).Encode(body)
}

// cacheLFS fetches a repository's approved objects into the cache that all
// repositories share. Only a git request does so.
func (p *Provider) cacheLFS(id uint64) error {
	objects, err := p.node.LFSObjects(p.ctx, id)
	for _, object := range objects {
		if _, err := p.download(object.Cid, p.cache("lfs", object.Oid)); err != nil {
			return err
		}
	}
	return err
}

// lookFor returns the refusal of an object that the cache lacks, or nil.
func (p *Provider) lookFor(object lfsObject) *lfsAction {
	info, err := os.Stat(p.cache("lfs", object.OID))
	switch {
	case !validOID.MatchString(object.OID) || err != nil || info.Size() == 0:
		return &lfsAction{Code: http.StatusNotFound, Message: "Object does not exist"}
	case info.Size() != object.Size:
		return &lfsAction{Code: http.StatusUnprocessableEntity, Message: "Object size mismatch"}
	}
	return nil
}

// batch asks for every upload, even of an object that is stored.
func (p *Provider) batch(w http.ResponseWriter, r *http.Request, id uint64) error {
	var request struct {
		Operation string
		Objects   []lfsObject
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.Operation != "upload" && request.Operation != "download" {
		return refusal(http.StatusBadRequest)
	}
	upload := request.Operation == "upload"
	if upload {
		if _, err := p.authorise(r, id); err != nil {
			return err
		}
	}
	base := fmt.Sprintf("http://%s/%d.git/%s", r.Host, id, objectsPath)
	for i, object := range request.Objects {
		actions := map[string]lfsAction{}
		if upload {
			actions["upload"] = lfsAction{Href: base + object.OID, Header: map[string]string{"Content-Type": "application/octet-stream"}}
			actions["verify"] = lfsAction{Href: base + "verify"}
		} else if missing := p.lookFor(object); missing != nil {
			actions["error"] = *missing
		} else {
			actions["download"] = lfsAction{Href: base + object.OID}
		}
		request.Objects[i].Actions = actions
	}
	return sendLFS(w, map[string]any{"transfer": "basic", "objects": request.Objects})
}

func (p *Provider) verifyObject(r *http.Request) error {
	var object lfsObject
	if json.NewDecoder(r.Body).Decode(&object) != nil {
		return refusal(http.StatusBadRequest)
	}
	if missing := p.lookFor(object); missing != nil {
		return refusal(missing.Code)
	}
	return nil
}

func (p *Provider) downloadObject(w http.ResponseWriter, id uint64, oid string) error {
	if err := p.step(DownloadLFS, id); err != nil {
		return err
	}
	content, err := os.ReadFile(p.cache("lfs", oid))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, err = w.Write(content)
	return err
}

// uploadObject does not check the content against its oid.
func (p *Provider) uploadObject(r *http.Request, id uint64, oid string) error {
	user, err := p.authorise(r, id)
	if err != nil {
		return err
	}
	content, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	c, err := p.open(UploadLFS, id)
	if err != nil {
		return err
	}
	cid, hash, err := p.pin(c, content, 0)
	if err != nil {
		return err
	}
	stored, err := p.node.LFSObjects(p.ctx, id)
	if err = errors.Join(err, write(p.cache("lfs", oid), content, 0o644)); err != nil ||
		slices.ContainsFunc(stored, func(o *wire.LFSObject) bool { return o.Oid == oid }) {
		return err
	}
	msg := &wire.MsgProposeLFSObjectUpdate{
		Creator: p.Address, User: user, RepositoryId: id, Oid: oid, Size: p.inflated(len(content)), Cid: cid, RootHash: hash,
	}
	return p.propose(id, msg, func() bool {
		pending, _ := p.node.LFSProposals(p.ctx, id, user)
		return slices.ContainsFunc(pending, func(o *wire.ProposedLFSObjectUpdate) bool { return o.Oid == oid })
	})
}
