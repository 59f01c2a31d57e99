package provider

import (
	"errors"
	"fmt"
	"sync"
)

// Step is a point in a provider's work, just before what it names.
type Step string

// A push passes Advertise, Receive, Repack, Pin, Propose and Finish. Git has its
// report of success from Repack on. A merge passes Merge, then Repack to Finish.
// An LFS upload passes UploadLFS, Pin, Propose and Finish.
const (
	Health      Step = "health"       // /healthz; the repository is 0
	Advertise   Step = "advertise"    // info/refs, for a fetch or a push
	Fetch       Step = "fetch"        // git-upload-pack
	Receive     Step = "receive"      // git-receive-pack, once the token is accepted
	Repack      Step = "repack"       // the cache has the objects and refs
	Pin         Step = "pin"          // the owner can pay
	Propose     Step = "propose"      // the content is pinned
	Finish      Step = "finish"       // the proposal is on the chain
	Merge       Step = "merge"        // an invoke has been seen
	Read        Step = "read"         // /raw, /commits, or one under /pull/
	UploadLFS   Step = "upload-lfs"   // one object's PUT
	DownloadLFS Step = "download-lfs" // one object's GET
)

// Hook runs at a step. An error makes the provider give up there. While a hook
// runs, the provider answers only /healthz.
type Hook func(repository uint64) error

var errOnPurpose, errUntold = errors.New("failed on purpose"), errors.New("failed on purpose, without a word")

// At sets the hook of a step, until [Provider.Mend].
func (p *Provider) At(step Step, hook Hook) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks[step] = hook
}

// Once sets a hook for the next time that the provider comes to a step.
func (p *Provider) Once(step Step, hook Hook) {
	p.At(step, func(repository uint64) error {
		p.At(step, nil)
		return hook(repository)
	})
}

// Fail is the hook that gives up. If git has had its report, it hears no more.
func Fail(uint64) error { return errUntold }

// Complain is like [Fail], but adds its error to a report that git has had, as a
// real provider does. Git then exits 0 or 1, by chance.
func Complain(uint64) error { return errOnPurpose }

// Pause holds the provider the next time that it comes to a step. The channel
// is closed when it has, and resume lets it go on.
func (p *Provider) Pause(step Step) (reached <-chan struct{}, resume func()) {
	arrived, resumed := make(chan struct{}), make(chan struct{})
	p.Once(step, func(uint64) error {
		close(arrived)
		select {
		case <-resumed:
			return nil
		case <-p.ctx.Done():
			return p.ctx.Err()
		}
	})
	return arrived, sync.OnceFunc(func() { close(resumed) })
}

// Down makes the provider drop every connection and miss every invoke, until [Provider.Mend].
func (p *Provider) Down() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = true
}

// Mend removes all hooks, and brings the provider up.
func (p *Provider) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = false
	clear(p.hooks)
}

// Inflate adds to the size that the provider gives for each pack and LFS object
// from now on. The test chain charges 1 LORE for each whole GiB beyond 150 MiB.
func (p *Provider) Inflate(bytes uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.padding = bytes
}

func (p *Provider) inflated(size int) uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return uint64(size) + p.padding
}

func (p *Provider) step(step Step, repository uint64) error {
	p.mu.Lock()
	hook := p.hooks[step]
	p.mu.Unlock()
	if hook == nil {
		return nil
	}
	if err := hook(repository); err != nil {
		return fmt.Errorf("at %s: %w", step, err)
	}
	return nil
}
