package transport

import (
	"context"
	"io"
	"strings"
	"sync"

	"gcc-toolkit/core/git"
)

// packStream makes a pack when it is first read.
//
// It ends well only if no offer waits for the user then. The provider, which
// has the repository to itself by that time, would fail to make its own, and
// the other would be taken for one that holds these objects.
type packStream struct {
	ctx       context.Context
	push      *push
	revisions string

	mu      sync.Mutex
	pipe    *io.PipeReader
	stopped bool
	failure error
}

func (s *packStream) Read(b []byte) (int, error) {
	s.mu.Lock()
	if s.stopped {
		s.mu.Unlock()
		return 0, io.ErrClosedPipe
	}
	if s.pipe == nil {
		var w *io.PipeWriter
		s.pipe, w = io.Pipe()
		go func() { w.CloseWithError(s.write(w)) }()
	}
	s.mu.Unlock()
	n, err := s.pipe.Read(b)
	if err != nil && err != io.EOF && err != io.ErrClosedPipe { //nolint:errorlint // as the pipe gives them
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure = err
	}
	return n, err
}

func (s *packStream) write(w io.Writer) error {
	p := s.push
	if s.revisions != "" {
		g, meter := git.Runner{Dir: p.git.Dir, Env: p.git.Env, Stdin: strings.NewReader(s.revisions), Progress: p.progress}, "--quiet"
		if p.progress != nil {
			meter = "--all-progress"
		}
		if err := g.Stream(s.ctx, w, "pack-objects", "--revs", "--thin", "--delta-base-offset", "--stdout", meter); err != nil {
			return err
		}
	}
	offer, err := p.Call.Node.PackOffer(s.ctx, p.Repo.Id, p.me)
	if offer != nil {
		return errOvertaken
	}
	return err
}

// stop ends the stream, and returns the failure on this side, if any.
func (s *packStream) stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped = true; s.pipe != nil {
		s.pipe.Close()
	}
	return s.failure
}
