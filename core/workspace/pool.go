package workspace

import (
	"errors"
	"slices"
	"sync"

	"gcc-toolkit/core/store"
)

// maxIdle bounds the connections that a server keeps open.
const maxIdle = 32

// pool keeps stores open between calls. An idle one holds no lock that would
// keep another process waiting.
type pool struct {
	mu   sync.Mutex
	idle []idleStore // the last used last
}

type idleStore struct {
	path  string
	store *store.Store
}

func (p *pool) take(path string) (*store.Store, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, idle := range slices.Backward(p.idle) {
		if idle.path == path {
			p.idle = slices.Delete(p.idle, i, i+1)
			if !idle.store.Replaced() {
				return idle.store, nil
			}
			_ = idle.store.Close() // its file is gone
		}
	}
	return store.Open(path)
}

func (p *pool) put(path string, s *store.Store) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle = append(p.idle, idleStore{path, s}); len(p.idle) > maxIdle {
		_ = p.idle[0].store.Close() // all that it wrote is on disk
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}

// Close is called as the process ends.
func (p *pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, idle := range p.idle {
		err = errors.Join(err, idle.store.Leave())
	}
	p.idle = nil
	return err
}
