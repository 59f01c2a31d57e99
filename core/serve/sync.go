package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"gcc-toolkit/core/op"
)

// syncTool exchanges a repository's memory with its remote.
const syncTool = "gcc_sync"

// SyncSettings make a server share its memory through a git remote.
type SyncSettings struct {
	Interval    time.Duration `json:"sync_interval" env:"GCC_MCP_SYNC_INTERVAL" help:"sync the memory with its remote this often, such as 5m, and at start and stop"`
	Directories []string      `json:"sync_directories" cli:"--sync-directories," env:"GCC_MCP_SYNC_DIRECTORIES" help:"the repositories to sync, if not the one served"`
}

// checkSync refuses a timer that could never succeed, and fills in its folders.
func (s *Server) checkSync(set *SyncSettings, dir string) error {
	switch {
	case set.Interval == 0 && set.Directories != nil:
		return errors.New("--sync-directories needs --sync-interval")
	case set.Interval == 0:
		return nil
	case set.Interval < time.Second:
		return errors.New("--sync-interval must be at least 1s")
	case tools(s.Policy.ForOperator().Offered())[syncTool] == nil:
		return fmt.Errorf("--sync-interval needs %s, which this program, its toolsets or its trust level leave out", syncTool)
	case len(set.Directories) == 0:
		set.Directories = []string{dir}
	}
	for i, folder := range set.Directories {
		if !filepath.IsAbs(folder) {
			set.Directories[i] = filepath.Join(dir, folder)
		}
		if err := s.Policy.Paths.Allowed(set.Directories[i]); err != nil {
			return fmt.Errorf("cannot sync: %w", err)
		}
		if info, err := os.Stat(set.Directories[i]); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot sync: %s is not a folder", set.Directories[i])
		}
	}
	return nil
}

// startSync syncs now and at each interval. Stopping it syncs once more, for
// at most grace, so that a server that is replaced takes nothing with it.
func (s *Server) startSync(set SyncSettings, grace time.Duration) (stop func()) {
	if set.Interval == 0 {
		return func() {}
	}
	timer := *s
	timer.Policy = s.Policy.ForOperator()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			timer.syncAll(ctx, set.Directories)
			select {
			case <-ctx.Done():
			// Servers that started together drift apart, so their pushes seldom race.
			case <-time.After(set.Interval - rand.N(set.Interval/10)):
			}
		}
	}()
	return func() {
		cancel()
		<-done
		last, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		timer.syncAll(last, set.Directories)
	}
}

// syncAll logs a failure and goes on: the next round makes up for it.
func (s *Server) syncAll(ctx context.Context, directories []string) {
	const timeout = 10 * time.Minute
	var session op.Scope
	defer session.Close()
	ctx = withPeer(ctx, &peer{name: "sync timer", session: &session})
	for _, dir := range directories {
		args, _ := op.Marshal(op.Where{Directory: dir}) // a string always encodes
		c := s.newCall(ctx, tools(s.Toolsets)[syncTool], args)
		limited, cancel := context.WithTimeout(ctx, timeout)
		_, err := s.run(limited, c)
		if cancel(); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			slog.Error("sync_failed", "correlation_id", c.Meta.CorrelationID, "directory", dir, "cause", forLog(err.Error()), "hint", forLog(op.AsError(err).Hint))
		}
	}
}
