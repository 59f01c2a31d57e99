package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	rareWord   = "zeroization"
	commonWord = "returns"
	question   = "why does the scheduler return an error when reading files"
)

// limits gives a search limit for stores of up to 100,000 checkpoints, and one above.
func limits(size int, small, large float64) float64 {
	if size <= 100_000 {
		return small
	}
	return large
}

// newProject returns a repository with a few source files and one commit.
func (b *bench) newProject(name string, files int) *repo {
	r := b.newRepo(name)
	random := rand.New(rand.NewPCG(2, 2))
	for i := range files {
		lines := make([]string, 1+200/(1+i/20))
		for j := range lines {
			lines[j] = pick(random, naturalText().sentences)
		}
		r.write(fmt.Sprintf("src/%d/file%d.go", i/100, i), strings.Join(lines, "\n"))
	}
	r.run("git", "add", ".")
	r.run("git", "-c", "gc.auto=0", "commit", "--quiet", "--message", "Start")
	time.Sleep(time.Second) // git rereads files that are as new as its index
	r.run("git", "update-index", "--refresh")
	return r
}

func memorySuite(b *bench) {
	b.printFsync()
	for _, size := range b.sizes {
		fmt.Printf("\n## %d checkpoints on %d branches\n", size, historyBranches)
		r := b.newProject(fmt.Sprint("memory-", size), 20)
		history := b.writeHistory(size)
		var peak float64
		rate := float64(size) / timed(func() { peak = peakMB(r.command("git-gcc", "import", history)) }).Seconds()
		floor := 10_000.0
		if size < 10_000 {
			floor = 0 // the time is that of starting
		}
		fmt.Printf("%-36s %6.0f/s  %-18s peak %.0f MB\n", "import", rate, verdict(rate >= floor, floor, "/s"), peak)
		b.measureCLI(r, size)
		b.measureMCP(r, size)
	}
}

func (b *bench) measureCLI(r *repo, size int) {
	random := rand.New(rand.NewPCG(3, 3))
	commit := func(extra ...string) []string {
		made := naturalText().checkpoint(random)
		return append([]string{"commit", "--message", made.Message, "--notes", made.Notes, "--tags", made.Tags[0]}, extra...)
	}
	fixed := func(args ...string) func() []string { return func() []string { return args } }
	peak := 0.0
	for _, command := range []struct {
		name  string
		limit float64
		args  func() []string
	}{
		{"status", 1.6, fixed("status")},
		{"log", 1.6, fixed("log")},
		{"show", 1.6, fixed("show", r.lastID())},
		{"list", 0, fixed("list")},
		{"search, a rare word", limits(size, 3, 8), fixed("search", rareWord)},
		{"search, a common word", limits(size, 3, 8), fixed("search", commonWord)},
		{"search, ten words", limits(size, 3, 8), fixed("search", question)},
		{"context", 3, fixed("context")},
		{"context --query", 0, fixed("context", "--query", question)},
		{"hook start", 3, fixed("hook", "start")},
		{"commit --files", 2.2, func() []string { return commit("--files", "src/0/file1.go,src/0/file2.go") }},
		{"commit, finding the files", 0, func() []string { return commit() }},
		{"why PATH:LINE", 0, fixed("why", "src/0/file1.go:7")},
	} {
		b.measure("CLI "+command.name, command.limit, func(int) { r.run("git-gcc", command.args()...) })
		peak = max(peak, peakMB(r.command("git-gcc", command.args()...)))
	}
	fmt.Printf("%-36s %6.1f MB %s\n", "CLI peak memory, of any of these", peak, verdict(peak <= 35, 35, "MB"))
}

func (b *bench) measureMCP(r *repo, size int) {
	b.measurePart("MCP spawn to tools/list", 1.6, func(int) time.Duration { return spawnToList(r.command("git-gcc", "mcp")) })
	c := connect(r.command("git-gcc", "mcp"))
	defer c.close()
	type arguments struct {
		Query string `json:"query,omitempty"`
	}
	b.measure("MCP status", 0, func(int) { c.call("gcc_status", arguments{}) })
	b.measure("MCP log", 0, func(int) { c.call("gcc_log", arguments{}) })
	b.measure("MCP search, a common word", limits(size, 1.5, 6), func(int) { c.call("gcc_search", arguments{commonWord}) })
	b.measure("MCP search, ten words", 0, func(int) { c.call("gcc_search", arguments{question}) })
	b.measure("MCP context", 0, func(int) { c.call("gcc_context", arguments{}) })
	random := rand.New(rand.NewPCG(4, 4))
	b.measure("MCP commit with files", 0.4, func(int) {
		made := naturalText().checkpoint(random)
		made.Files = []string{"src/0/file1.go", "src/0/file2.go"}
		c.call("gcc_commit", made)
	})
}

// worktreeSuite gives the cost of finding the changed files among many.
func worktreeSuite(b *bench) {
	r := b.newProject("worktree", 50_000)
	r.write("src/0/file1.go", "changed\n")
	fmt.Println("50,000 files, one of them changed")
	few := b.few()
	few.measure("git status, for comparison", 0, func(int) { r.run("git", "status", "--porcelain") })
	few.measure("CLI commit, finding the files", 0, func(int) { r.run("git-gcc", "commit", "--message", "Found") })
	few.measure("CLI commit --files", 2.2, func(int) { r.run("git-gcc", "commit", "--message", "Given", "--files", "src/0/file1.go") })
	few.measure("CLI context", 0, func(int) { r.run("git-gcc", "context") })
	few.measure("CLI context --files", 0, func(int) { r.run("git-gcc", "context", "--files", "src/0/file1.go") })
	few.measure("CLI why PATH:LINE", 0, func(int) { r.run("git-gcc", "why", "src/0/file2.go:7") })
	few.measure("CLI status", 1.6, func(int) { r.run("git-gcc", "status") })
}
