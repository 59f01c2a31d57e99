package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// maxPointer is the size that an LFS pointer stays under.
const maxPointer = 1024

// largeFile is an LFS object that a push or a merge must bring.
type largeFile struct {
	provider.LFSObject
	read func(use func(content io.Reader) error) error
}

// parsePointer returns the object that a blob stands for, if it is a pointer.
func parsePointer(blob string) (o provider.LFSObject, ok bool) {
	if !strings.HasPrefix(blob, "version https://git-lfs.github.com/spec/") && !strings.HasPrefix(blob, "version https://hawser.github.com/spec/") {
		return o, false
	}
	for line := range strings.Lines(blob) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "oid":
			o.OID = strings.TrimPrefix(value, "sha256:")
		case "size":
			o.Size, _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return o, isHex(o.OID, 64) && o.Size > 0
}

// largeFiles returns the LFS objects that the plan's new objects point to and
// that are not stored. A repository that Git LFS has never touched has none.
func (p *push) largeFiles(ctx context.Context, pl *plan) (files []largeFile, _ error) {
	setup, err := readLFS(ctx, p.git, p.name)
	if setup == nil || err != nil || !disk.IsDir(filepath.Join(setup.folder, "objects")) {
		return nil, err
	}
	pointers, err := p.pointers(ctx, pl)
	if len(pointers) == 0 {
		return nil, err
	}
	stored, err := p.Call.Node.LFSObjects(ctx, p.Repo.Id)
	if err != nil {
		return nil, err
	}
	incomplete, _ := op.ParseBool(setup.config.Get("lfs.allowincompletepush")) // false unless it is true
	for o, path := range pointers {
		file := filepath.Join(setup.folder, "objects", o.OID[:2], o.OID[2:4], o.OID)
		switch {
		case stored[o.OID], incomplete && !disk.IsFile(file):
			continue
		case !disk.IsFile(file):
			return nil, op.Errorf(git.Failed, "the LFS object of %.200q is neither here nor on Gitopia", path).
				Hintf("nothing was sent; get it with 'git lfs fetch --all REMOTE'")
		}
		large := largeFile{o, func(use func(io.Reader) error) error { return withFile(file, use) }}
		// A provider stores whatever it is given under that id.
		if err := large.read(func(f io.Reader) error { return o.Copy(io.Discard, f) }); err != nil {
			return nil, op.Errorf(git.Failed, "the LFS object of %.200q is damaged: %v", path, err).Hintf("nothing was sent; see 'git lfs fsck'")
		}
		files = append(files, large)
	}
	return files, nil
}

// pointers returns the LFS pointers among the plan's new objects, with a path of each.
func (p *push) pointers(ctx context.Context, pl *plan) (map[provider.LFSObject]string, error) {
	g := p.git
	g.Stdin = strings.NewReader(pl.revisions())
	listing, err := g.Output(ctx, "rev-list", "--objects", fmt.Sprint("--filter=blob:limit=", maxPointer), "--stdin")
	if err != nil {
		return nil, err
	}
	var small []git.File
	for line := range strings.SplitSeq(listing, "\n") {
		if id, path, _ := strings.Cut(line, " "); path != "" {
			small = append(small, git.File{ID: id, Path: path})
		}
	}
	pointers := map[provider.LFSObject]string{}
	for blob, err := range p.git.Blobs(ctx, small, maxPointer) {
		if err != nil {
			return nil, err
		}
		if o, ok := parsePointer(string(blob.Data)); ok {
			pointers[o] = blob.Path
		}
	}
	return pointers, nil
}

func withFile(path string, use func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f)
}

// download returns a new file in folder that holds one of the repository's objects.
func (r *Remote) download(ctx context.Context, o provider.LFSObject, folder string) (string, error) {
	f, err := os.CreateTemp(folder, "gitopia")
	if err != nil {
		return "", err
	}
	get := func(from *provider.Provider) error {
		_, err := f.Seek(0, io.SeekStart)
		if err = errors.Join(err, f.Truncate(0)); err != nil {
			return err
		}
		return from.Download(ctx, r.Repo.Id, o, f)
	}
	err = r.Providers.Try(ctx, func(from *provider.Provider) error {
		if get(from) == nil {
			return nil
		}
		// A provider fetches a repository's objects from IPFS only on a request of git's.
		if r.Repo.Fork {
			_, _ = from.Refs(ctx, r.Repo.Parent)
		}
		_, _ = from.Refs(ctx, r.Repo.Id)
		return get(from)
	})
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// uploadLarge returns an offer for each file. One that an interrupted run left
// serves as well as a new one, since it names its object.
func (r *Remote) uploadLarge(ctx context.Context, me string, to *provider.Provider, token *provider.Token, files []largeFile) (offers []*node.Offer, _ error) {
	if len(files) == 0 {
		return nil, nil
	}
	var missing []largeFile
	look := func() (bool, error) {
		waiting, err := r.Call.Node.LFSOffers(ctx, r.Repo.Id, me)
		offers, missing = nil, nil
		for _, f := range files {
			if i := slices.IndexFunc(waiting, func(o *node.Offer) bool { return o.OID == f.OID && !o.Delete }); i >= 0 {
				offers = append(offers, waiting[i])
			} else {
				missing = append(missing, f)
			}
		}
		return len(missing) == 0, err
	}
	if _, err := look(); err != nil {
		return nil, err
	}
	for i, f := range missing {
		if r.progress != nil {
			fmt.Fprintf(r.progress, "Uploading LFS object %d of %d, %d bytes\n", i+1, len(missing), f.Size)
		}
		if err := f.read(func(content io.Reader) error { return to.Upload(ctx, r.Repo.Id, token, f.LFSObject, content) }); err != nil {
			return nil, err
		}
	}
	if err := poll(ctx, r.Call.Config.Timeout, look); err != nil || len(missing) == 0 {
		return offers, err
	}
	return nil, to.Failf("took the LFS object %.12s, but did not store it", missing[0].OID)
}
