package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	loadClients = 64
	loadRepos   = 8
	loadCalls   = 50_000
	loadToken   = "bench-token"
)

// load is one server on loopback, with a token and a signed audit log, and its clients.
type load struct {
	server  *exec.Cmd
	address string
	audit   string
	repos   []*repo
	agents  []*agent
}

// loadSuite shares the machine between the server and its clients.
func loadSuite(b *bench) {
	l := b.startLoad()
	defer l.server.Process.Kill() //nolint:errcheck // it has ended, unless the suite failed
	var gs samples
	for range b.runs {
		gs = append(gs, b.g())
	}
	fmt.Printf("%d clients over %d repositories; G is %.2f ms\n", loadClients, loadRepos, ms(gs.median()))
	b.printFsync()

	l.measure("mixed calls", loadCalls)
	shed := l.pester()
	l.measure("beside bad clients", loadCalls/5)
	fmt.Printf("%d bad clients were shed.\n", shed())

	stop(l.server)
	used := l.server.ProcessState.UserTime() + l.server.ProcessState.SystemTime()
	fmt.Printf("The server used %.2f ms of CPU a call.\n", ms(used)/(loadCalls+loadCalls/5))
	l.checkNothingIsLost()
}

func (b *bench) startLoad() *load {
	l := &load{audit: filepath.Join(b.work, "audit.jsonl")}
	for i := range loadRepos {
		r := b.newProject(fmt.Sprint("load/", i), 20)
		r.env = append(r.env, "GCC_MCP_AUDIT_SIGNING_KEY=bench-key")
		l.repos = append(l.repos, r)
	}
	l.server, l.address = l.repos[0].serveHTTP("--directory", filepath.Join(b.work, "load"), "--security-profile", "strict", "--audit-log-file", l.audit)
	for i := range loadClients {
		a := &agent{remote: dialHTTP(l.address, i/loadRepos%2 == 0), repo: l.repos[i%loadRepos], random: rand.New(rand.NewPCG(5, uint64(i)))}
		l.agents = append(l.agents, a)
	}
	return l
}

// agent is a client that works in one repository, and calls without a pause.
type agent struct {
	remote *remote
	repo   *repo
	random *rand.Rand
	saved  []string // the ids of its checkpoints
	times  samples
}

// step makes one call: three in ten write, and the rest are five kinds of read.
func (a *agent) step() {
	var args struct {
		*checkpoint
		Directory string `json:"directory"`
		Query     string `json:"query,omitempty"`
		ID        string `json:"id,omitempty"`
	}
	args.Directory = a.repo.dir
	tool := pick(a.random, []string{"commit", "commit", "commit", "status", "status", "log", "search", "search", "context", "show"})
	switch {
	case tool == "commit" || a.saved == nil:
		tool, args.checkpoint = "commit", new(naturalText().checkpoint(a.random))
		args.Files = []string{fmt.Sprintf("src/0/file%d.go", a.random.IntN(20))}
	case tool == "search":
		args.Query = pick(a.random, []string{commonWord, "scheduler", "reading files", rareWord})
	case tool == "show":
		args.ID = pick(a.random, a.saved)
	}
	var reply []byte
	a.times = append(a.times, timed(func() { reply = a.remote.call("gcc_"+tool, args) }))
	if tool == "commit" {
		_, id, _ := strings.Cut(string(reply), `"commit_id":"`)
		a.saved = append(a.saved, id[:strings.IndexByte(id, '"')])
	}
}

// measure prints the rate of calls, and the server's memory in each quarter of them.
func (l *load) measure(name string, calls int64) {
	var made atomic.Int64
	var agents sync.WaitGroup
	var times samples
	var peaks [4]float64
	done := make(chan time.Duration)
	go func() {
		done <- timed(func() {
			for _, a := range l.agents {
				agents.Go(func() {
					for a.times = nil; made.Add(1) <= calls; {
						a.step()
					}
				})
			}
			agents.Wait()
		})
	}()
	var took time.Duration
	for took == 0 {
		select {
		case took = <-done:
		case <-time.After(500 * time.Millisecond):
			quarter := min(4*made.Load()/calls, 3)
			peaks[quarter] = max(peaks[quarter], l.residentMB())
		}
	}
	for _, a := range l.agents {
		times = append(times, a.times...)
	}
	rate, peak := float64(calls)/took.Seconds(), slices.Max(peaks[:])
	fmt.Printf("%-36s %6.0f/s  %-18s median %7.2f  p95 %7.2f  p99 %7.2f ms\n", fmt.Sprint(calls, " ", name), rate,
		verdict(rate >= 1000, 1000, "/s"), ms(times.median()), ms(times.percentile(95)), ms(times.percentile(99)))
	fmt.Printf("%-36s %5.0f MB  %-18s by quarter %.0f\n", "  server memory", peak, verdict(peak <= 150, 150, "MB"), peaks)
}

func (l *load) residentMB() float64 {
	kib := output(exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(l.server.Process.Pid)))
	return must(strconv.ParseFloat(strings.TrimSpace(string(kib)), 64)) * 1024 / 1e6
}

// checkNothingIsLost finds each acknowledged checkpoint in its repository, and
// each call in the audit log.
func (l *load) checkNothingIsLost() {
	writes, calls := 0, 0
	for _, r := range l.repos {
		var history struct{ Entries []struct{ ID string } }
		check(json.Unmarshal(r.run("git-gcc", "log", "--limit", "0", "--json"), &history))
		var found, saved []string
		for _, entry := range history.Entries {
			found = append(found, entry.ID)
		}
		for _, a := range l.agents {
			if a.repo == r {
				saved, calls = append(saved, a.saved...), calls+a.remote.calls
			}
		}
		if writes += len(saved); !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(saved))) {
			log.Panicf("%s has %d checkpoints, which are not the %d that were acknowledged", r.dir, len(found), len(saved))
		}
	}
	var verified struct {
		Entries int `json:"entries_checked"`
	}
	took := timed(func() {
		check(json.Unmarshal(l.repos[0].run("git-gcc", "audit-verify", "--log-file", l.audit, "--json"), &verified))
	})
	if recorded := countLines(l.audit, `"event_type": "mcp_tool_call"`); recorded != calls {
		log.Panicf("the audit log has %d of %d calls", recorded, calls)
	}
	fmt.Printf("No call failed; all %d checkpoints are there; all %d calls are in the audit log, whose %d lines verify in %.1f s.\n",
		writes, calls, verified.Entries, took.Seconds())
}
