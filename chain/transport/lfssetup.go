package transport

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/core/git"
)

// agentEndpoint stands for a Gitopia remote in the settings of Git LFS, which
// would take a gitopia:// URL for a host to reach by SSH.
const agentEndpoint = "gitopia::lfs"

// lfsSetup is how a repository uses Git LFS with one remote.
type lfsSetup struct {
	git      git.Runner
	config   git.Config
	remote   string
	folder   string // of its objects
	endpoint string // the one that is set, if any
}

// readLFS returns nil if Git LFS is not installed for the user, or keeps the
// remote's objects on a server other than Gitopia's.
func readLFS(ctx context.Context, g git.Runner, remote string) (*lfsSetup, error) {
	config, err := g.Config(ctx)
	if err != nil || config.Get("filter.lfs.smudge") == "" {
		return nil, err
	}
	shared, _ := g.Output(ctx, "config", "--file=.lfsconfig", "lfs.url") // there is seldom one
	s := &lfsSetup{git: g, config: config, remote: remote, endpoint: cmp.Or(config.Get("lfs.url"), shared, config.Get("remote."+remote+".lfsurl"))}
	if s.endpoint != "" && s.endpoint != agentEndpoint && !regexp.MustCompile(`^https?://[^/\s]+/\d+\.git$`).MatchString(s.endpoint) {
		return nil, nil
	}
	if s.folder = cmp.Or(config.Get("lfs.storage"), "lfs"); !filepath.IsAbs(s.folder) {
		var common string
		common, err = g.Output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
		s.folder = filepath.Join(common, s.folder)
	}
	return s, err
}

// SetUpLFS has Git LFS leave a remote's transfers to [Agent], in the
// repository's own settings.
func SetUpLFS(ctx context.Context, g git.Runner, remote string) error {
	s, err := readLFS(ctx, g, remote)
	if s == nil || err != nil {
		return err
	}
	return s.useAgent(ctx)
}

func (s *lfsSetup) useAgent(ctx context.Context) error {
	self, err := program()
	key := "lfsurl"
	if url := s.config.Get("remote." + s.remote + ".url"); url != "" && !strings.HasPrefix(url, address.Scheme) && s.config.Get("remote."+s.remote+".pushurl") != "" {
		key = "lfspushurl" // it is fetched from elsewhere
	}
	for _, setting := range [][2]string{
		{"lfs.customtransfer.gitopia.path", self}, {"lfs.customtransfer.gitopia.args", AgentCommand},
		{"lfs.customtransfer.gitopia.concurrent", "false"}, // as one would take another's try of the mark for a push
		// A provider's URL, which the official tooling sets, comes before the remote's own.
		{"lfs." + cmp.Or(s.endpoint, agentEndpoint) + ".standalonetransferagent", "gitopia"},
		{"lfs." + agentEndpoint + ".standalonetransferagent", "gitopia"}, {"remote." + s.remote + "." + key, agentEndpoint},
	} {
		if s.config.Get(setting[0]) != setting[1] && err == nil {
			_, err = s.git.Output(ctx, "config", "--local", "--", setting[0], setting[1])
		}
	}
	return err
}

// pushMark is locked while git pushes from the repository, and so while its
// pre-push hook asks the agent to upload.
func (s *lfsSetup) pushMark() (*flock.Flock, error) {
	return flock.New(filepath.Join(s.folder, "gitopia-push")), os.MkdirAll(s.folder, 0o755)
}
