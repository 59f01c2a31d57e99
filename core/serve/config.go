package serve

import (
	"cmp"
	"errors"
	"time"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/auth"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

// auditSettings gives the embedded struct a name of its own.
type auditSettings = audit.Settings

// Settings are all of a server's own flags and variables.
type Settings struct {
	Transport string `json:"transport" env:"GCC_MCP_TRANSPORT" default:"stdio" enum:"stdio,streamable-http" help:"how clients connect"`
	Profile   string `json:"security_profile" env:"GCC_MCP_SECURITY_PROFILE" default:"baseline" enum:"baseline,strict" help:"strict insists on authentication and a signed audit log over HTTP"`
	LogLevel  string `json:"log_level" env:"GCC_MCP_LOG_LEVEL" enum:"debug,info,warn,error" help:"what to log on stderr; info over HTTP, and error over stdio"`
	HTTPSettings
	guard.Rates
	auditSettings
	SyncSettings
}

func (s *Settings) overHTTP() bool { return s.Transport != "stdio" }

// Effective is what the settings come to, without their secrets.
type Effective struct {
	Transport       string   `json:"transport"`
	Host            string   `json:"host"`
	Port            int      `json:"port"`
	Public          bool     `json:"allow_public_http"`
	Hosts           []string `json:"allowed_hosts"`
	Origins         []string `json:"allowed_origins"`
	MaxBody         int64    `json:"max_body_bytes"`
	ClientTimeout   float64  `json:"client_timeout_seconds"`
	CallTimeout     float64  `json:"call_timeout_seconds"`
	ShutdownTimeout float64  `json:"shutdown_timeout_seconds"`
	Profile         string   `json:"security_profile"`
	TrustLevel      string   `json:"trust_level"`
	DryRun          bool     `json:"dry_run"`
	Toolsets        []string `json:"toolsets"`
	guard.Rates
	Audit struct {
		File string `json:"log_file"`
		audit.Filter
	} `json:"audit"`
	Signing audit.Signing `json:"audit_signing"`
	Paths   guard.Paths   `json:"path_resolution"`
	Auth    auth.Summary  `json:"auth"`
	Sync    struct {
		Seconds     float64  `json:"interval_seconds"`
		Directories []string `json:"directories"`
	} `json:"sync"`
}

// Configure checks the settings, and narrows the server's policy by them. The
// server is to work in dir. No file is changed.
func (s *Server) Configure(set *Settings, dir string) (*Effective, error) {
	log, signing, err := set.Log()
	if err = cmp.Or(set.check(signing), err); err != nil {
		return nil, err
	}
	s.Policy.Audit, s.Policy.Limits = log, set.Limits()
	if !set.overHTTP() {
		s.Policy = s.Policy.ForStdio()
	} else if s.Policy, err = s.Policy.ForHTTP(dir, set.Enabled()); err != nil {
		return nil, err
	}
	if err := s.checkSync(&set.SyncSettings, dir); err != nil {
		return nil, err
	}
	e := &Effective{
		Transport: set.Transport, Host: set.Host, Port: set.Port, Public: set.Public, Hosts: op.NonNil(set.Hosts), Origins: op.NonNil(set.Origins),
		MaxBody: set.MaxBody, ClientTimeout: set.ClientTimeout, CallTimeout: set.CallTimeout, ShutdownTimeout: set.ShutdownTimeout,
		Profile: set.Profile, TrustLevel: s.Policy.Trust.String(), DryRun: s.Policy.DryRun, Toolsets: []string{}, Rates: set.Rates,
		Signing: signing, Paths: s.Policy.Paths, Auth: set.Summary(set.endpoint()),
	}
	for _, offered := range s.Policy.Offered() {
		e.Toolsets = append(e.Toolsets, offered.Name)
	}
	e.Audit.File, e.Audit.Filter = set.File, audit.Filter{Mask: set.Mask, MaxChars: set.MaxChars}
	e.Sync.Seconds, e.Sync.Directories = float64(set.Interval)/float64(time.Second), op.NonNil(set.Directories)
	return e, nil
}

func (s *Settings) check(signing audit.Signing) error {
	if !s.overHTTP() {
		if s.Enabled() {
			return errors.New("--auth-mode needs --transport streamable-http")
		}
		return nil
	}
	if err := s.HTTPSettings.check(); err != nil || s.Profile != "strict" {
		return err
	}
	switch {
	case !s.Enabled():
		return errors.New("the strict profile needs authentication: set --auth-mode")
	case s.File == "":
		return errors.New("the strict profile needs --audit-log-file")
	case s.Key != "":
		return errors.New("the strict profile takes no key from a flag, which other users can see: use --audit-signing-key-file or GCC_MCP_AUDIT_SIGNING_KEY")
	case signing.Source == "none":
		return errors.New("the strict profile needs --audit-signing-key-file or GCC_MCP_AUDIT_SIGNING_KEY")
	}
	return nil
}
