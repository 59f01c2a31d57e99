//go:build interop && linux

package wallets_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/rogpeppe/go-internal/testscript"

	"gcc-toolkit/e2e"
)

// TestAgainstTheSDK shares keyrings with the Cosmos SDK's own keys command. Its
// scripts have two more commands:
//
//	same ARGS...         both programs print the same for "keys ARGS"
//	desktop COLLECTION   start a bus and GNOME Keyring, for this script alone
func TestAgainstTheSDK(t *testing.T) {
	if out, err := exec.Command("go", "build", "-tags=interop", "-ldflags=-s -w", "-o", e2e.Binary("sdkkeys"), "./sdkkeys").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	e2e.Scripts(t, testscript.Params{
		Dir: "testdata/sdk", Setup: setup(t),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"same": same, "desktop": desktop},
	})
}

func same(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sdkkeys", args...))
	want := strings.TrimSpace(ts.ReadFile("stdout"))
	ts.Check(ts.Exec("git-gitopia", append([]string{"keys"}, args...)...))
	if got := strings.TrimSpace(ts.ReadFile("stdout")); got != want || got == "" {
		ts.Fatalf("the SDK prints:\n%s", want)
	}
}

// busConfig names no services, so the bus starts none.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=DIR</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

func desktop(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := os.MkdirTemp("", "bus") // a socket's path must be short
	ts.Check(err)
	ts.Defer(func() { os.RemoveAll(dir) })
	config := filepath.Join(dir, "bus.conf")
	ts.Check(os.WriteFile(config, []byte(strings.Replace(busConfig, "DIR", dir, 1)), 0o600))
	start := func(name string, args ...string) *bufio.Reader {
		cmd := exec.Command(name, args...)
		cmd.Env = []string{"HOME=" + ts.Getenv("HOME"), "XDG_RUNTIME_DIR=" + dir, "DBUS_SESSION_BUS_ADDRESS=" + ts.Getenv("DBUS_SESSION_BUS_ADDRESS")}
		out, err := cmd.StdoutPipe()
		ts.Check(err)
		ts.Check(cmd.Start())
		ts.Defer(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		return bufio.NewReader(out)
	}
	address, _, err := start("dbus-daemon", "--nofork", "--print-address", "--config-file", config).ReadLine()
	ts.Check(err)
	ts.Setenv("DBUS_SESSION_BUS_ADDRESS", string(address))
	start("gnome-keyring-daemon", "--foreground", "--components=secrets")

	bus, err := dbus.Connect(ts.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	ts.Check(err)
	ts.Defer(func() { bus.Close() })
	service := bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets")
	var session dbus.ObjectPath
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		err = service.Call("org.freedesktop.Secret.Service.OpenSession", 0, "plain", dbus.MakeVariant("")).Store(new(dbus.Variant), &session)
		if err == nil || time.Now().After(deadline) {
			break
		}
	}
	ts.Check(err)
	// This makes a collection without the dialog that a person would answer.
	ts.Check(service.Call("org.gnome.keyring.InternalUnsupportedGuiltRiddenInterface.CreateWithMasterPassword", 0,
		map[string]any{"org.freedesktop.Secret.Collection.Label": args[0]},
		struct {
			Session           dbus.ObjectPath
			Parameters, Value []byte
			ContentType       string
		}{session, nil, []byte("login"), "text/plain"}).Err)
}
