package memory_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

func logged(sh *e2e.Shell, field string) (values []string) {
	for _, value := range gjson.Get(sh.Run("git-gcc", "log", "-n", "0", "--json"), "entries.#."+field).Array() {
		values = append(values, value.String())
	}
	return values
}

// checkViewAgrees checks that the view lists the store's newest entries, in order.
func checkViewAgrees(t *testing.T, sh *e2e.Shell) {
	t.Helper()
	ids := logged(sh, "id")
	file := func(name string) string {
		data, err := os.ReadFile(filepath.Join(sh.Dir, ".GCC", "branches", "main", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for name, pattern := range map[string]string{"commit.md": `(?m)^\*\*ID\*\*: (\w+)$`, "log.md": `(?m)^## \[.*\] - (\w+)$`} {
		var shown []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(file(name), -1) {
			shown = append(shown, match[1])
		}
		want := ids
		if strings.Contains(file(name), "Older entries are left out") && len(shown) > 0 {
			want = ids[len(ids)-len(shown):]
		}
		if !slices.Equal(shown, want) {
			t.Fatalf("%s shows %d entries, which are not the last of the store's %d", name, len(shown), len(ids))
		}
	}
	if !strings.Contains(file("metadata.yaml"), fmt.Sprintf("count: %d\n", len(ids))) {
		t.Fatalf("metadata.yaml does not count %d entries:\n%s", len(ids), file("metadata.yaml"))
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	const writers, commits = 32, 100
	sh := e2e.NewRepo(t)
	var wg sync.WaitGroup
	for writer := range writers {
		commit := func(message string) error {
			out, err := sh.Command("git-gcc", "commit", "--files", "a.go", "-m", message).CombinedOutput()
			if err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		}
		if writer%2 == 0 {
			client := sh.Serve("git-gcc", "mcp")
			commit = func(message string) error {
				if reply, err := client.Call("gcc_commit", fmt.Sprintf(`{"message":%q,"files_modified":[]}`, message)); err != nil {
					return fmt.Errorf("%w: %s", err, reply)
				}
				return nil
			}
		}
		wg.Go(func() {
			for n := range commits {
				if err := commit(fmt.Sprintf("writer %d commit %d", writer, n)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	messages := logged(sh, "message")
	slices.Sort(messages)
	if distinct := len(slices.Compact(messages)); len(messages) != writers*commits || distinct != len(messages) {
		t.Fatalf("the log has %d entries, %d of them distinct", len(messages), distinct)
	}
	checkViewAgrees(t, sh)
	sh.Run("git-gcc", "doctor")
}

func TestKillsLoseNothingAcknowledged(t *testing.T) {
	const kills = 200
	sh := e2e.NewRepo(t)
	sh.Run("git-gcc", "commit", "-m", "first")
	random := rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	// The moments spread over a whole commit, however long one takes here.
	span := 10 * time.Millisecond
	for n, killed := 0, 0; killed < kills; n++ {
		message := fmt.Sprint("commit ", n)
		cmd := sh.Command("git-gcc", "commit", "--files", "a.go", "-m", message)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(span/3+time.Duration(random.Int64N(int64(span))), func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		if spared := timer.Stop(); err == nil {
			acknowledged, span = append(acknowledged, message), span*19/20
		} else if spared {
			t.Fatalf("a commit after %d kills failed: %v", killed, err)
		} else if killed, span = killed+1, span*51/50; killed%10 == 0 {
			checkViewAgrees(t, sh)
		}
	}
	messages := logged(sh, "message")
	for _, message := range acknowledged {
		if !slices.Contains(messages, message) {
			t.Errorf("%q was acknowledged and is lost", message)
		}
	}
	t.Logf("%d acknowledged; %d more were killed after their write", len(acknowledged), len(messages)-1-len(acknowledged))
	sh.Run("git-gcc", "doctor")
}

func TestManySavesAtOnceDownOneConnection(t *testing.T) {
	sh := e2e.NewRepo(t)
	client := sh.Serve("git-gcc", "mcp")
	var wg sync.WaitGroup
	for n := range 20 {
		wg.Go(func() {
			if reply, err := client.Call("gcc_commit", fmt.Sprintf(`{"message":"save %d"}`, n)); err != nil {
				t.Error(err, reply)
			}
		})
	}
	wg.Wait()
	if n := len(logged(sh, "id")); n != 20 {
		t.Fatalf("the log has %d entries", n)
	}
}

func TestLongReadBlocksNoWriter(t *testing.T) {
	sh := e2e.NewRepo(t)
	for range 3 {
		sh.Run("git-gcc", "commit", "-m", "long", "--notes", strings.Repeat("word ", 20_000))
	}
	// The export fills its pipe and waits, with its snapshot open.
	export := sh.Command("git-gcc", "export")
	pipe, err := export.StdoutPipe()
	if err != nil || export.Start() != nil {
		t.Fatal("export did not start", err)
	}
	defer export.Wait() //nolint:errcheck // it ends on the closed pipe
	defer pipe.Close()
	if _, err := pipe.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	for n := range 40 {
		sh.Run("git-gcc", "commit", "-m", fmt.Sprint("during ", n))
	}
	if n := len(logged(sh, "id")); n != 43 {
		t.Fatalf("the log has %d entries", n)
	}
}

func TestLongNotesAreKeptWhole(t *testing.T) {
	sh := e2e.NewRepo(t)
	client := sh.Serve("git-gcc", "mcp")
	for _, size := range []int{50_000, 1 << 20} {
		notes := strings.Repeat("x y\n", size/4)
		reply, err := client.Call("gcc_commit", fmt.Sprintf(`{"message":"long","notes":%q}`, notes))
		if err != nil {
			t.Fatal(err, reply)
		}
		shown := sh.Run("git-gcc", "show", gjson.Get(reply, "commit_id").String(), "--json")
		if got := gjson.Get(shown, "entry.notes").String(); got != notes {
			t.Errorf("%d bytes of notes came back as %d", len(notes), len(got))
		}
	}
	reply, _ := client.Call("gcc_commit", fmt.Sprintf(`{"message":"too long","notes":%q}`, strings.Repeat("x", 2<<20)))
	if !strings.Contains(reply, "limit of 1 MiB") || len(logged(sh, "id")) != 2 {
		t.Errorf("2 MiB of notes: %s", reply)
	}
	if reply, _ := client.Call("gcc_context", `{"level":"full"}`); len(reply) > 50_000 {
		t.Errorf("the context takes %d bytes", len(reply))
	}
}
