package serve

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime/debug"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
)

// Run serves as the settings say, once [Server.Configure] has accepted them,
// until the client leaves or a signal comes. A second signal ends the process.
func (s *Server) Run(ctx context.Context, set *Settings, terminal *op.Terminal) error {
	// The programs that tools run, hooks among them, have no need of these.
	for _, name := range []string{"GCC_MCP_AUTH_TOKEN", "GCC_MCP_TRUSTED_PROXY_VALUE", "GCC_MCP_OAUTH2_CLIENT_SECRET", "GCC_MCP_AUDIT_SIGNING_KEY"} {
		os.Unsetenv(name)
	}
	if set.overHTTP() || set.LogLevel != "" {
		var level slog.Level
		if err := level.UnmarshalText([]byte(cmp.Or(set.LogLevel, "info"))); err != nil {
			return err
		}
		s.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
		slog.SetDefault(s.Log)
	} else {
		slog.SetLogLoggerLevel(slog.LevelError)
	}
	if log := s.Policy.Audit; log != nil {
		if err := log.Open(); err != nil {
			return fmt.Errorf("cannot use the audit log: %w", err)
		}
	}
	ctx, stop := proc.Interruptible(ctx)
	defer stop()
	context.AfterFunc(ctx, stop)

	serve := func() error { return s.Stdio(ctx, terminal.In, terminal.Out) }
	if set.overHTTP() {
		listener, err := net.Listen("tcp", set.address())
		if err != nil {
			return op.Errorf(op.Internal, "%v", err).Hintf("choose another --host or --port")
		}
		// The live heap is a few megabytes, so the default would collect all the time.
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(200)
		}
		s.Log.Info("listening", "url", set.endpoint(), "version", s.Version, "auth_mode", cmp.Or(set.Mode, "off"), "allowed_roots", s.Policy.Paths.Roots)
		serve = func() error { return s.HTTP(ctx, listener, set.HTTPSettings) }
	}
	stopSync := s.startSync(set.SyncSettings, seconds(set.ShutdownTimeout))
	err := serve()
	stopSync()
	if s.Log != nil && s.Policy.Audit != nil {
		s.Log.Info("stopped", "audit_head", s.Policy.Audit.Head())
	} else if s.Log != nil {
		s.Log.Info("stopped")
	}
	return err
}
