package transport

import (
	"context"
	"io"
	"maps"
	"os"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
)

// carryLarge copies the LFS objects that a merge brings from a fork, and returns
// their offers. A provider merges only the pointers, which would otherwise lead
// nowhere once the fork is gone. It copies nothing unless record may be sent.
func (m *Merge) carryLarge(ctx context.Context, record tx.Request) ([]*node.Offer, error) {
	files, err := m.largeFiles(ctx)
	if len(files) == 0 {
		return nil, err
	}
	if err := m.Call.Clear(ctx, record); err != nil {
		return nil, err
	}
	w, err := m.Call.Unlocked()
	if err != nil {
		return nil, err
	}
	return provider.From(ctx, m.Providers, func(to *provider.Provider) ([]*node.Offer, error) {
		token, err := to.Token(w)
		if err != nil {
			return nil, err
		}
		return m.uploadLarge(ctx, m.me, to, token, files)
	})
}

// largeFiles returns the LFS objects that the pull request's commits point to,
// and that only its fork stores.
func (m *Merge) largeFiles(ctx context.Context) (files []largeFile, _ error) {
	if m.tips.HeadRepo == m.Repo.Id {
		return nil, nil
	}
	theirs, err := m.Call.Node.LFSObjects(ctx, m.tips.HeadRepo)
	if len(theirs) == 0 {
		return nil, err
	}
	ours, err := m.Call.Node.LFSObjects(ctx, m.Repo.Id)
	if maps.DeleteFunc(theirs, func(oid string, _ bool) bool { return ours[oid] }); len(theirs) == 0 || err != nil {
		return nil, err
	}
	objects, err := provider.From(ctx, m.Providers, func(p *provider.Provider) ([]provider.LFSObject, error) {
		return m.pointedTo(ctx, p, maps.Clone(theirs))
	})
	if err != nil {
		return nil, err
	}
	fork := &Remote{Call: m.Call, Providers: m.Providers}
	if fork.Repo, err = m.Call.Node.RepositoryByID(ctx, m.tips.HeadRepo); err != nil {
		return nil, err
	}
	for _, o := range objects {
		files = append(files, largeFile{o, func(use func(io.Reader) error) error {
			file, err := fork.download(ctx, o, os.TempDir())
			if err != nil {
				return err
			}
			defer os.Remove(file)
			return withFile(file, use)
		}})
	}
	return files, nil
}

// pointedTo looks for the wanted ids in each commit's changes, until it has all.
// The rest belong to the fork's other branches, and are not the owner's to pay for.
func (m *Merge) pointedTo(ctx context.Context, p *provider.Provider, wanted map[string]bool) (found []provider.LFSObject, _ error) {
	const filesInPage = 100
	commits, err := p.Ahead(ctx, m.tips, m.Pull)
	for _, commit := range commits {
		upTo := m.tips
		upTo.Head = commit
		for offset, total := 0, 1; offset < total && len(wanted) > 0; offset += filesInPage {
			diff, err := p.Diff(ctx, upTo, uint64(offset), filesInPage)
			if err != nil {
				return nil, err
			}
			for _, change := range diff.Changes {
				if o, ok := parsePointer(patched(change.Patch)); ok && wanted[o.OID] {
					found = append(found, o)
					delete(wanted, o.OID)
				}
			}
			if total = diff.Files; len(diff.Changes) == 0 {
				break
			}
		}
	}
	return found, err
}

// patched returns the lines that a patch leaves. For a file as short as a
// pointer, that is all of it.
func patched(patch string) string {
	_, hunks, _ := strings.Cut(patch, "\n@@")
	_, hunks, _ = strings.Cut(hunks, "\n")
	var after strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == ' ' {
			after.WriteString(line[1:])
		}
	}
	return after.String()
}
