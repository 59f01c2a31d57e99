package provider

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/git"
)

// cached is a repository in a cache, with the chain's refs.
type cached struct {
	*pb.Repository
	git.Runner
	refs      map[string]string
	protected []string
}

func (c cached) objects() string { return filepath.Join(c.Dir, "objects") }

// isolated keeps the settings of whoever runs the tests away from the provider's git.
var isolated = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}

// restore brings a repository's approved pack into a folder, and a fork's
// parent beside it, from which the fork borrows.
func (p *Provider) restore(folder string, id uint64) (c cached, err error) {
	if c.Repository, err = p.node.Repository(p.ctx, id); err != nil {
		return c, err
	}
	c.Runner = git.Runner{Dir: filepath.Join(folder, fmt.Sprint(id, ".git")), Env: isolated}
	if _, err := os.Stat(c.Dir); err != nil {
		if _, err := (git.Runner{Env: isolated}).Output(p.ctx, "init", "--bare", "--template=", "--initial-branch=master", c.Dir); err != nil {
			return c, err
		}
	}
	if c.Fork {
		parent, err := p.restore(folder, c.Parent)
		if err = errors.Join(err, os.WriteFile(filepath.Join(c.objects(), "info", "alternates"), []byte(parent.objects()+"\n"), 0o644)); err != nil {
			return c, err
		}
	}
	packfile, err := p.node.Packfile(p.ctx, id)
	if packfile == nil {
		return c, err
	}
	path := filepath.Join(c.objects(), "pack", packfile.Name)
	if copied, err := p.download(packfile.Cid, path); !copied {
		return c, err
	}
	_, err = c.Output(p.ctx, "index-pack", path)
	return c, err
}

// download copies pinned content to a path, unless a file is there.
func (p *Provider) download(cid, path string) (copied bool, err error) {
	if _, err := os.Stat(path); err == nil {
		return false, nil
	}
	content, err := os.ReadFile(filepath.Join(p.config.Pins, cid))
	if err == nil {
		err = write(path, content, 0o644)
	}
	return err == nil, err
}

func write(path string, content []byte, mode os.FileMode) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, mode))
}

// load restores a repository and gives it the chain's refs. One ref to a missing
// object, or that clashes with a leftover one, makes it fail.
func (p *Provider) load(folder string, id uint64) (cached, error) {
	c, err := p.restore(folder, id)
	if err != nil {
		return c, err
	}
	if c.refs, c.protected, err = p.node.Refs(p.ctx, c.Repository); err != nil {
		return c, err
	}
	var updates strings.Builder
	for name, object := range c.refs {
		fmt.Fprintln(&updates, "update", name, object)
	}
	_, err = c.with(updates.String()).Output(p.ctx, "update-ref", "--stdin")
	return c, err
}

func (c cached) with(input string) git.Runner {
	c.Stdin = strings.NewReader(input)
	return c.Runner
}

// open passes a step, and returns a repository from the provider's own cache.
func (p *Provider) open(step Step, id uint64) (cached, error) {
	if err := p.step(step, id); err != nil {
		return cached{}, err
	}
	return p.load(p.cache(), id)
}

// CheckStored returns an error unless all that the chain's refs reach is in the
// repository's approved pack or, for a fork, in its parents'. It uses no cache.
func (p *Provider) CheckStored(id uint64) error {
	for {
		before, err := p.node.Packfile(p.ctx, id)
		if err != nil {
			return err
		}
		verdict := p.checkStored(id)
		// A transaction that lands meanwhile pairs the old pack with the new refs.
		if after, err := p.node.Packfile(p.ctx, id); err != nil || after.GetCid() == before.GetCid() {
			return errors.Join(verdict, err)
		}
	}
}

func (p *Provider) checkStored(id uint64) error {
	folder, err := os.MkdirTemp(p.config.Dir, "check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	c, err := p.load(folder, id)
	if err == nil {
		tips := strings.Join(slices.Collect(maps.Values(c.refs)), "\n")
		_, err = c.with(tips).Output(p.ctx, "rev-list", "--quiet", "--objects", "--stdin")
	}
	return err
}
