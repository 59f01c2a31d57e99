package main

import (
	"log"
	"os"
	"slices"
	"testing"

	"gcc-toolkit/e2e/gitopia/world"
)

// host lets a suite use the surroundings that the tests of git-gitopia have.
type host struct {
	testing.TB
	dir      string
	cleanups []func()
}

func (*host) Helper()                           {}
func (*host) Logf(string, ...any)               {}
func (*host) Fatal(args ...any)                 { log.Panic(args...) }
func (*host) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (h *host) Cleanup(fn func())               { h.cleanups = append(h.cleanups, fn) }
func (h *host) TempDir() string                 { return must(os.MkdirTemp(h.dir, "world")) }

// newWorld starts a test chain, which lasts until stop. With GITOPIA_TEST_GRPC,
// it uses that node instead.
func (b *bench) newWorld(options world.Options) (w *world.World, stop func()) {
	h := &host{dir: b.work}
	if os.Getenv("GITOPIA_TEST_GRPC") != "" {
		w = world.New(h)
	} else {
		w = world.Private(h, options)
	}
	return w, func() {
		for _, cleanup := range slices.Backward(h.cleanups) {
			cleanup()
		}
	}
}

// as returns a repository in which the programs act for an actor, and reach the
// chain through the world's proxy.
func (b *bench) as(w *world.World, a *world.Actor, name string) *repo {
	r := b.newRepo(name)
	r.env = append(append(r.env, w.Env()...), "GITOPIA_MNEMONIC="+a.Mnemonic, "GITOPIA_MAX_FEE_PER_DAY=100LORE")
	return r
}
