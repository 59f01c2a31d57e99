package replica

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
)

// The mirror's refs: what the remote last had, and what was last made for it.
const (
	fetchedRef  = "refs/fetched"
	outgoingRef = "refs/outgoing"
)

// mirrorSettings keep git's work small, and in the foreground. Batches share
// too little for deltas to be worth the search.
var mirrorSettings = git.Config{
	{Key: "core.hooksPath", Value: os.DevNull},
	{Key: "core.logAllRefUpdates", Value: "false"},
	{Key: "core.fsync", Value: "none"},
	{Key: "core.packedGitLimit", Value: "32m"},
	{Key: "core.packedGitWindowSize", Value: "8m"},
	{Key: "core.bigFileThreshold", Value: "10m"},
	{Key: "core.compression", Value: "1"},
	{Key: "pack.window", Value: "0"},
	{Key: "pack.threads", Value: "1"},
	{Key: "push.negotiate", Value: "false"},
	{Key: "gc.autoDetach", Value: "false"},
	{Key: "gc.packRefs", Value: "false"},
	{Key: "gc.writeCommitGraph", Value: "false"},
	{Key: "fetch.writeCommitGraph", Value: "false"},
	{Key: "repack.writeBitmaps", Value: "false"},
	// All arrives as packs, which tidy joins. Unpacking would take another process.
	{Key: "fastimport.unpackLimit", Value: "0"},
	{Key: "fetch.unpackLimit", Value: "1"},
	// Git turns to this where no git-remote-gitopia is installed.
	{Key: "alias.remote-gitopia", Value: "gitopia remote-helper --"},
}

// mirror is a private bare repository with a copy of one remote's memory. The
// user's own repository never holds these objects.
type mirror struct {
	dir    string
	remote *remote
	git    git.Runner
	// attended lets git ask on the terminal for a password.
	attended bool
}

// commit is a commit of the memory's history.
type commit struct {
	ID   string `json:"id,omitempty"`
	Time int64  `json:"time,omitempty"`
}

// openMirror makes the mirror in dir, if need be. The caller keeps others out.
// Git runs in top, from where a remote's relative path starts.
func openMirror(dir, top string, r *remote, attended bool) (*mirror, error) {
	settings := append(r.transport(), mirrorSettings...)
	// Each place is named, since a git hook would hand us those of the repository.
	env := []string{
		"GIT_DIR=" + dir, "GIT_COMMON_DIR=" + dir, "GIT_OBJECT_DIRECTORY=" + filepath.Join(dir, "objects"),
		"GIT_INDEX_FILE=" + filepath.Join(dir, "index"),
		"GIT_CONFIG_PARAMETERS=", "GIT_CONFIG_COUNT=" + strconv.Itoa(len(settings)),
	}
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.Value))
	}
	m := &mirror{dir, r, git.Runner{Dir: top, Env: env}, attended}
	if !disk.IsFile(m.path("HEAD")) {
		return m, m.reset()
	}
	for _, ref := range []string{fetchedRef, outgoingRef} {
		_ = os.Remove(m.path(ref + ".lock")) // there only if git was killed
	}
	return m, nil
}

func (m *mirror) path(name string) string { return filepath.Join(m.dir, name) }

// reset empties the mirror. It is laid out by hand, so that the user's templates
// and choice of ref storage do not apply.
func (m *mirror) reset() error {
	config := fmt.Sprintf("[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tobjectformat = %s\n",
		cmp.Or(m.remote.config.Get("extensions.objectformat"), "sha1"))
	return errors.Join(
		os.RemoveAll(m.dir),
		os.MkdirAll(m.path("objects"), 0o700),
		os.Mkdir(m.path("refs"), 0o700),
		os.WriteFile(m.path("config"), []byte(config), 0o600),
		os.WriteFile(m.path("HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
}

func (m *mirror) ref(name string) string {
	data, _ := os.ReadFile(m.path(name)) // a missing ref is an empty one
	return strings.TrimSpace(string(data))
}

// has reports whether a commit is known to be here.
func (m *mirror) has(id string) bool {
	return id != "" && (m.ref(outgoingRef) == id || m.ref(fetchedRef) == id)
}

func (m *mirror) damaged(ctx context.Context) bool {
	return m.git.Stream(ctx, io.Discard, "fsck", "--connectivity-only", "--no-dangling") != nil && ctx.Err() == nil
}

// news is what a history has gained.
type news struct {
	tip   commit
	files []git.File // the oldest first
	// whole says that files are all that there is, since the history does not
	// continue the one that was known.
	whole bool
}

// since lists what tip adds to known, which may be "".
func (m *mirror) since(ctx context.Context, known, tip string) (news, error) {
	n := news{tip: commit{ID: tip}, whole: known == ""}
	if tip == "" {
		return news{whole: true}, nil
	}
	revisions := tip
	if known != "" {
		revisions = known + "..." + tip
	}
	out, err := m.git.Output(ctx, "rev-list", "--reverse", "--topo-order", "--left-right", "--timestamp", "--objects", revisions, "--")
	if err != nil && known != "" {
		return m.since(ctx, "", tip) // known was pruned
	}
	for line := range strings.SplitSeq(out, "\n") {
		first, rest, _ := strings.Cut(line, " ")
		switch {
		case len(first) == len(tip):
			if rest != "" {
				n.files = append(n.files, git.File{ID: first, Path: rest})
			}
		case strings.HasPrefix(rest, "<"):
			return m.since(ctx, "", tip)
		case rest == ">"+tip:
			n.tip.Time, _ = strconv.ParseInt(first, 10, 64)
		}
	}
	return n, err
}

// commit makes a commit on parent, which may be zero. Its tree holds just the
// files that fill adds.
func (m *mirror) commit(ctx context.Context, parent commit, fill func(add func(name string, data []byte)) error) (commit, error) {
	// Git stops walking a history early only if its dates rise, whatever the
	// clocks say.
	const lastDate = 1 << 33
	next := commit{Time: max(time.Now().Unix(), min(parent.Time, lastDate)+1)}
	stream, pipe := io.Pipe()
	filled := make(chan error, 1)
	go func() {
		w := bufio.NewWriter(pipe)
		const message = "Share memory\n"
		fmt.Fprintf(w, "commit %s\nmark :1\ncommitter git-gcc <git-gcc@invalid> %d +0000\ndata %d\n%s", outgoingRef, next.Time, len(message), message)
		if parent.ID != "" {
			fmt.Fprintf(w, "from %s\ndeleteall\n", parent.ID)
		}
		err := fill(func(name string, data []byte) {
			fmt.Fprintf(w, "M 644 inline %s\ndata %d\n%s\n", name, len(data), data)
		})
		if err == nil {
			fmt.Fprint(w, "\nget-mark :1\ndone\n")
		}
		_ = w.Flush() // fails only if git has, which says why
		pipe.Close()
		filled <- err
	}()
	importer := m.git
	importer.Stdin = stream
	id, err := importer.Output(ctx, "fast-import", "--quiet", "--force", "--done", "--depth=0")
	stream.Close()
	next.ID = id
	return next, cmp.Or(<-filled, err)
}

// prune deletes all but the history of tip, which may be "".
func (m *mirror) prune(ctx context.Context, tip string) error {
	if tip == "" {
		return m.reset()
	}
	for _, ref := range []string{fetchedRef, outgoingRef} {
		if err := os.WriteFile(m.path(ref), []byte(tip+"\n"), 0o600); err != nil {
			return err
		}
	}
	return m.git.Stream(ctx, io.Discard, "gc", "--quiet", "--prune=now")
}

// tidy joins small packs once there are enough of them to slow git down.
func (m *mirror) tidy(ctx context.Context) error {
	const maxSmall, large = 50, 8 << 20
	files, _ := os.ReadDir(m.path("objects/pack")) // there is none at first
	small := 0
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".pack" {
			if info, err := file.Info(); err == nil && info.Size() < large {
				small++
			}
		}
	}
	if small < maxSmall {
		return nil
	}
	return m.git.Stream(ctx, io.Discard, "-c", fmt.Sprint("gc.bigPackThreshold=", large), "gc", "--quiet", "--prune=now")
}
