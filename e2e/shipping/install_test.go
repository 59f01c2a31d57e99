//go:build interop && linux

package shipping_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// use checks every program in cmd, as it is typed.
func (s stranger) use() {
	t := s.T
	s.Dir = t.TempDir()
	s.Run("git", "init", "--quiet")
	s.Run("git", "gcc", "commit", "-m", "A first checkpoint")
	contains(t, s.Run("gh", "gcc", "log"), "A first checkpoint")
	contains(t, s.Run("gh", "gcc", "--help"), "gh gcc COMMAND")
	contains(t, s.Run("git", "gcc", "--help"), "GIT-GCC(1)", "$ git gcc commit -m")
	contains(t, s.Run("git", "help", "git-gcc-commit"), "--message", "EXAMPLES")
	contains(t, s.Run("git", "help", "gitopia"), "GIT-GITOPIA(1)", "$ git gitopia ")

	programs, err := os.ReadDir(filepath.Join(e2e.Top, "cmd"))
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		host, name, _ := strings.Cut(program.Name(), "-")
		contains(t, s.Run(host, name, "-h"), host+" "+name+" COMMAND")
		same(t, s.Run(host, name, "--version"), host+" "+name+" version "+version)
		contains(t, s.Run("man", program.Name()), "$ "+host+" "+name+" ")
		server := s.Serve(host, name, "mcp")
		same(t, server.InitializeResult().ServerInfo.Version, version)
		list, err := server.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		snapshot := s.Run("cat", filepath.Join(source, "cmd", program.Name(), "testdata", "tools.json"))
		if want := len(gjson.Parse(snapshot).Array()); len(list.Tools) != want {
			t.Errorf("%s serves %d tools, want %d", program.Name(), len(list.Tools), want)
		}
	}
}

func TestSystemPackages(t *testing.T) {
	for name, install := range map[string]string{
		"deb": `mkdir -p "$1"/var/lib/dpkg/{info,updates} && touch "$1/var/lib/dpkg/status"
			dpkg --root "$1" --log "$1/log" --force-depends --force-not-root --path-include '*' --install "$DIST"/*.deb`,
		"rpm": `rpm --dbpath "$1/db" --badreloc --relocate "/=$1" --nodeps --noplugins --install "$DIST"/*.rpm`,
	} {
		t.Run(name, func(t *testing.T) {
			s, root := newStranger(t), t.TempDir()
			s.sh(install, root)
			s.addToPath(root + "/usr/bin")
			same(t, s.sh(`find "$1" -name 'git-remote-*'`, root), "")
			s.follow("docs/installing.md", "package", "/usr/", root+"/usr/")
			s.use()
			s.sh(`cmp ~/.local/bin/git-remote-gitopia "$1/usr/bin/git-gitopia"`, root)
			s.sh(`cd "$1/usr/share" && ls bash-completion/completions/git-gcc zsh/*/_git-gcc fish/vendor_completions.d/git-gcc.fish`, root)
		})
	}
}

func TestArchive(t *testing.T) {
	s := newStranger(t)
	s.sh(`cp "$DIST"/*.tar.gz .`)
	s.follow("docs/installing.md", "archive")
	s.sh("rm -r gcc-toolkit-*")
	s.use()
	if again := s.install(); strings.Contains(again, "Kept") {
		t.Errorf("an upgrade takes its own links for another's:\n%s", again)
	}
	same(t, s.sh(`readlink "$(command -v git-remote-gitopia)"`), "git-gitopia")
}

func TestClone(t *testing.T) {
	s := newStranger(t)
	s.Run("git", "clone", "--quiet", "file://"+source, ".")
	s.follow("README.md", "clone")
	s.sh("find . -mindepth 1 -delete")
	s.use()
	s.sh(`cmp ~/.local/bin/gh-gcc "$DIST"/gh-gcc-*`) // the build is reproducible
}

func TestInstallKeepsTheOfficialRemoteHelper(t *testing.T) {
	for _, dir := range []string{".local/bin", "elsewhere"} {
		t.Run(dir, func(t *testing.T) {
			s := newStranger(t)
			s.sh(`install -D <(echo "echo official") "$HOME/$1/git-remote-gitopia"`, dir)
			s.addToPath(s.home + "/elsewhere")
			contains(t, s.install(), "Kept "+s.home+"/"+dir+"/git-remote-gitopia")
			same(t, s.sh("git-remote-gitopia"), "official")
		})
	}
}

func TestInstallNamesWhatHidesIt(t *testing.T) {
	s := newStranger(t)
	s.sh(`install -D <(echo "echo official") ~/elsewhere/git-gitopia`)
	s.addToPath(s.home + "/elsewhere:" + s.home + "/.local/bin")
	contains(t, s.install(), "elsewhere/git-gitopia comes first on PATH")
}

func TestReleaseFiles(t *testing.T) {
	s := newStranger(t)
	same(t, s.sh(`cd "$DIST" && sha256sum --check checksums.txt | wc -l`), "4")
	contains(t, s.Run(filepath.Join(dist, "gh-gcc-linux-"+runtime.GOARCH), "--version"), version)
	contains(t, s.sh(`cat "$1/NOTICES"`, unpacked), "==> modernc.org/sqlite <==", "Apache License")
}

func TestVersion(t *testing.T) {
	s := newStranger(t)
	s.Run("git", "clone", "--quiet", source, ".")
	same(t, s.sh("mkdir ../exported && git archive HEAD | tar -xC ../exported && ../exported/scripts/version"), version)
	same(t, s.sh("mkdir ../copied && cp -R scripts ../copied && ../copied/scripts/version"), "0.0.0+unknown")
	same(t, s.sh("touch new.go && scripts/version"), version+"+dirty")
	commit := strings.TrimSpace(s.sh("git add new.go && git commit -qm Add && git rev-parse --short HEAD"))
	same(t, s.sh("scripts/version"), version+"+1.g"+commit)
	same(t, s.sh("git tag -d v$1 >/dev/null && touch newer.go && scripts/version", version), "0.0.0+2.g"+commit+".dirty")
}
