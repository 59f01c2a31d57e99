package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gcc-toolkit/core/event"
)

// step is an operation, as typed and as a tool call with its arguments in JSON.
// Some have no tool. In both, ID stands for the last checkpoint, NEW for a
// name that each round makes up, and WORDS for a question.
type step struct{ typed, tool, args string }

// round has every operation whose cost should not grow, in an order that can be repeated.
var round = []step{
	{"status", "status", `{}`},
	{"list", "list", `{}`},
	{"list --tags crypto", "list", `{"tags":["crypto"]}`},
	{"log", "log", `{}`},
	{"log --tags crypto", "log", `{"tags":["crypto"]}`},
	{"log --type docs", "log", `{"commit_type":"docs"}`},
	{"log --since 2020-01-01", "log", `{"since":"2020-01-01"}`},
	{"log --merged", "log", `{"merged":true}`},
	{typed: "log --graph"},
	{"show ID", "show", `{"id":"ID"}`},
	{"search WORDS", "search", `{"query":"WORDS"}`},
	{"search WORDS --branch main", "search", `{"query":"WORDS","branch":"main"}`},
	{"search WORDS --tags crypto", "search", `{"query":"WORDS","tags":["crypto"]}`},
	{"why src/0/file1.go", "why", `{"path":"src/0/file1.go"}`},
	{"why src/0/file1.go:7", "why", `{"path":"src/0/file1.go:7"}`},
	{"context", "context", `{}`},
	{"context --files src/0", "context", `{"files":["src/0"]}`},
	{"context --query WORDS", "context", `{"query":"WORDS"}`},
	{"context --tags crypto", "context", `{"tags":["crypto"]}`},
	{"context --level detailed", "context", `{"level":"detailed"}`},
	{"context --level full", "context", `{"level":"full"}`},
	{"context --format yaml", "context", `{"format":"yaml"}`},
	{"roadmap", "roadmap", `{}`},
	{"config --list", "config_list", `{}`},
	{"config editor NEW", "config_set", `{"key":"editor","value":"NEW"}`},
	{"roadmap --text NEW", "roadmap", `{"text":"NEW"}`},
	{"branch NEW --description NEW", "branch", `{"name":"NEW","description":"NEW"}`},
	{"commit -m WORDS", "commit", `{"message":"WORDS"}`},
	{"forget ID", "forget", `{"id":"ID"}`},
	{"commit -m WORDS --files src/0/file1.go", "commit", `{"message":"WORDS","files_modified":["src/0/file1.go"]}`},
	{"checkout main", "checkout", `{"branch":"main"}`},
	{"merge NEW --summary WORDS", "merge", `{"source_branch":"NEW","summary":"WORDS"}`},
	{"delete NEW --force", "delete", `{"branch":"NEW","force":true}`},
}

// pageRequests are those of the web page, by name and arguments.
var pageRequests = [][2]string{
	{"status", `{}`}, {"list", `{}`}, {"timeline", `{}`}, {"timeline", `{"branch":"main"}`},
	{"search", `{"query":"` + question + `"}`}, {"roadmap", `{}`},
}

// operationsSuite times every operation by every way in, on memories that are
// large in one direction each.
func operationsSuite(b *bench) {
	const manyBranches, longNotes = 5_000, 50
	run := func(title, history string) *repo {
		fmt.Printf("\n## %s\n", title)
		r := b.newProject(strings.ReplaceAll(title, " ", "-"), 20)
		r.run("git-gcc", "import", history)
		b.few().measureRounds(r)
		b.few().measurePage(r)
		return r
	}
	for _, size := range b.sizes {
		run(fmt.Sprint(size, " checkpoints"), b.writeHistory(size))
	}
	run(fmt.Sprint(manyBranches, " active branches"), b.writeBranches(manyBranches, event.Active))
	run(fmt.Sprint(manyBranches, " merged branches"), b.writeBranches(manyBranches, event.Merged))
	b.few().measureLongNotes(run(fmt.Sprint(longNotes, " notes of 1 MiB"), b.writeLongNotes(longNotes)))
}

// measureRounds prints a row for each step, with a column for each way in.
func (b *bench) measureRounds(r *repo) {
	stdio := connect(r.command("git-gcc", "mcp"))
	defer stdio.close()
	server, address := r.serveHTTP()
	defer stop(server)
	remote := dialHTTP(address, false)
	defer remote.conn.Close()
	ways := [...]func(step, filler){
		func(s step, fill filler) { r.run("git-gcc", fill.each(strings.Fields(s.typed))...) },
		func(s step, fill filler) { stdio.call("gcc_"+s.tool, json.RawMessage(fill.Replace(s.args))) },
		func(s step, fill filler) { remote.call("gcc_"+s.tool, json.RawMessage(fill.Replace(s.args))) },
	}

	var gs samples
	times := make([][len(ways)]samples, len(round))
	id := r.lastID()
	for run := range b.runs {
		for w, call := range ways {
			for i, s := range round {
				if w > 0 && s.tool == "" {
					continue
				}
				fill := filler{strings.NewReplacer("ID", id, "NEW", fmt.Sprint("new-", run, "-", w), "WORDS", question)}
				gs, times[i][w] = append(gs, b.g()), append(times[i][w], timed(func() { call(s, fill) }))
				if s.tool == "commit" {
					id = r.lastID()
				}
			}
		}
	}
	fmt.Printf("%-40s %8s %8s %8s    G %.2f ms\n", "In G", "CLI", "stdio", "HTTP", ms(gs.median()))
	for i, s := range round {
		fmt.Printf("%-40s", s.typed)
		for _, taken := range times[i] {
			if taken != nil {
				fmt.Printf(" %8.2f", float64(taken.median())/float64(gs.median()))
			}
		}
		fmt.Println()
	}
}

// filler fills in what a step leaves open.
type filler struct{ *strings.Replacer }

func (f filler) each(args []string) []string {
	for i, arg := range args {
		args[i] = f.Replace(arg)
	}
	return args
}

// lastID returns the id of the current branch's last entry.
func (r *repo) lastID() string {
	var status struct {
		ID string `json:"last_commit_id"`
	}
	check(json.Unmarshal(r.run("git-gcc", "status", "--json"), &status))
	return status.ID
}

func (b *bench) measurePage(r *repo) {
	server := r.command("git-gcc", "web")
	out := must(server.StdoutPipe())
	check(server.Start())
	defer stop(server)
	address := strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
	for _, request := range pageRequests {
		b.measure(fmt.Sprintf("page: %s %.18s", request[0], request[1]), 0, func(int) {
			resp := must(http.Get(address + "api/" + request[0] + "?args=" + url.QueryEscape(request[1]))) //nolint:bodyclose // closed below
			defer resp.Body.Close()
			if reply := string(must(io.ReadAll(resp.Body))); !strings.HasPrefix(reply, `{"status":"success"`) {
				log.Panicf("%s: %s", request, reply)
			}
		})
	}
}

// measureLongNotes times the two operations that carry a whole note. A command
// line cannot hold one.
func (b *bench) measureLongNotes(r *repo) {
	c := connect(r.command("git-gcc", "mcp"))
	defer c.close()
	b.measurePart("MCP commit of 1 MiB", 0, func(run int) time.Duration {
		made := json.RawMessage(must(json.Marshal(naturalText().longNote(1000 + run))))
		return timed(func() { c.call("gcc_commit", made) })
	})
	id := r.lastID()
	b.measure("CLI show of 1 MiB", 0, func(int) { r.run("git-gcc", "show", id) })
	b.measure("MCP show of 1 MiB", 0, func(int) { c.call("gcc_show", map[string]string{"id": id}) })
}
