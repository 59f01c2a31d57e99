//go:build interop && unix

package serving

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// No container engine is needed here: the files are read by the compose client,
// and what they would run is run on this machine.

const containerUser = 10001

// containerFiles returns a shell in a copy of scripts/container, set up as the
// documentation says.
func containerFiles(t *testing.T) *e2e.Shell {
	sh := e2e.NewShell(t)
	must(t, os.CopyFS(sh.Dir, os.DirFS("../../scripts/container")))
	sh.Run("sh", "-c", "install -m 600 example.env .env; install -d -m 700 secrets; echo test-key > secrets/audit_signing_key; chmod 644 secrets/*")
	return sh
}

func service(sh *e2e.Shell, kind string) gjson.Result {
	return gjson.Get(sh.Run("docker-compose", "-f", "compose."+kind+".yaml", "config", "--format", "json"), "services.*")
}

// instructions returns the arguments of one kind of instruction in a stage.
func instructions(t *testing.T, stage, kind string) (args []string) {
	_, rest, _ := strings.Cut(read(t, "../../scripts/container/Dockerfile"), " AS "+stage+"\n")
	rest, _, _ = strings.Cut(rest, "\nFROM ")
	for line := range strings.Lines(rest) {
		if arg, ok := strings.CutPrefix(line, kind+" "); ok {
			args = append(args, strings.TrimSpace(arg))
		}
	}
	return args
}

func TestComposeFiles(t *testing.T) {
	sh := containerFiles(t)
	out, _ := sh.Command("docker-compose", "-f", "compose.prod.yaml", "config").CombinedOutput()
	contains(t, string(out), "GCC_MCP_AUTH_TOKEN is missing")
	sh.Env = append(sh.Env, "GCC_MCP_AUTH_TOKEN="+token)
	for kind, stage := range map[string]string{"dev": "server", "prod": "server", "test": "test"} {
		s := service(sh, kind)
		same(t, s.Get("build.target").Str, stage)
		same(t, strings.Join(instructions(t, stage, "USER"), " "), "10001:10001")
		same(t, s.Get("cap_drop.0").Str, "ALL")
		same(t, s.Get(`ports.#(host_ip!="127.0.0.1")`).Exists(), false)
		same(t, s.Get("read_only").Bool(), kind == "prod")
	}
}

func TestPrerequisiteCheck(t *testing.T) {
	sh, stubs := containerFiles(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(stubs, "docker"), []byte("#!/bin/sh\n[ \"$1\" = info ]\n"), 0o755))
	sh.Env = append(sh.Env, "PATH="+stubs+":"+os.Getenv("PATH"))
	sh.Run("sh", "check.sh", "dev")
	must(t, os.Chmod(filepath.Join(sh.Dir, "secrets"), 0o755))
	out, err := sh.Command("sh", "check.sh", "prod").Output()
	contains(t, string(out), "missing  valid settings", "missing  a key that other users cannot read")
	same(t, err != nil, true)

	must(t, os.Chmod(filepath.Join(sh.Dir, "secrets"), 0o700))
	sh.Env = append(sh.Env, "GCC_MCP_AUTH_TOKEN="+token)
	sh.Run("sh", "check.sh", "prod")
}

// imageRoot lays out the image's folders in one of ours.
func imageRoot(t *testing.T) string {
	root, err := os.MkdirTemp("", "gcc-image")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })
	for _, dir := range []string{"workspace", "var/log/gcc", "run/secrets"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o700))
	}
	must(t, os.WriteFile(filepath.Join(root, "git-gcc"), []byte(read(t, e2e.Binary("git-gcc"))), 0o755))
	must(t, os.WriteFile(filepath.Join(root, "run/secrets/audit_signing_key"), []byte("test-key\n"), 0o400))
	if os.Geteuid() == 0 {
		must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, containerUser, containerUser) }))
	}
	return root
}

func TestContainerCommandsServeAsAnUnprivilegedUser(t *testing.T) {
	files := containerFiles(t)
	files.Env = append(files.Env, "GCC_MCP_AUTH_TOKEN="+token)
	var entrypoint []string
	must(t, json.Unmarshal([]byte(instructions(t, "server", "ENTRYPOINT")[0]), &entrypoint))
	_, healthCheck, _ := strings.Cut(instructions(t, "server", "HEALTHCHECK")[0], " CMD ")

	for _, kind := range []string{"dev", "prod"} {
		root, port := imageRoot(t), freePort(t)
		env := append(instructions(t, "server", "ENV"), "PATH=/usr/bin:/bin", "HOME="+root)
		for name, value := range service(files, kind).Get("environment").Map() {
			env = append(env, strings.Replace(name+"="+value.Str, "=/", "="+root+"/", 1))
		}
		inside := func(name string, args ...string) *exec.Cmd {
			cmd := exec.Command(name, args...)
			cmd.Dir, cmd.Env = filepath.Join(root, instructions(t, "server", "WORKDIR")[0]), env
			if os.Geteuid() == 0 {
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: containerUser, Gid: containerUser}}
			}
			return cmd
		}
		program := filepath.Join(root, entrypoint[0])
		must(t, inside(program, append(entrypoint[1:], "--check-config")...).Run())

		// Only the address differs from here on: a test stays on loopback.
		env = append(env, "GCC_MCP_HOST=127.0.0.1", "GCC_MCP_PORT="+port)
		server := launch(t, inside(program, entrypoint[1:]...), port)
		must(t, inside("sh", "-c", healthCheck).Run())
		must(t, inside("git", "init", "--quiet", "shop").Run())
		succeeds(t, call(t, dial(t, server.url, withSessions), "gcc_commit", "directory", "shop", "message", "Inside"))
		_, err := tryDial(t, server.url, withSessions, credentials{token: "guess"})
		same(t, err != nil, kind == "prod")
		if server.stop(); kind == "prod" {
			must(t, inside(program, "audit-verify", "--log-file", root+"/var/log/gcc/server-audit.jsonl").Run())
		}
	}
}
