package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/world"
)

// publicBlock is about how long the public chain takes for a block.
const publicBlock = 1600 * time.Millisecond

func chainSuite(b *bench) {
	w, stop := b.newWorld(world.Options{Block: publicBlock})
	defer stop()
	a := w.User()
	repo := a.Repo("widgets")
	r := b.as(w, a, "chain")
	r.run("git", "remote", "add", "origin", "gitopia://"+a.Name+"/widgets")

	b.measurePart("MCP spawn to tools/list", 0, func(int) time.Duration { return spawnToList(r.command("git-gitopia", "mcp")) })
	c := connect(r.command("git-gitopia", "mcp"))
	defer c.close()
	var filed int
	for _, issues := range []int{10, 10_000} {
		fmt.Printf("\n## %d issues\n", issues)
		for filed < issues {
			filed = fileIssues(a, repo, filed, issues)
		}
		b.measure("CLI repo view", 8, func(int) { r.run("git-gitopia", "repo", "view", a.Name+"/widgets") })
		b.measure("CLI issue view", 8, func(int) { r.run("git-gitopia", "issue", "view", "5") })
		b.measure("CLI issue list", 8, func(int) { r.run("git-gitopia", "issue", "list") })
		b.measure("CLI user view", 8, func(int) { r.run("git-gitopia", "user", "view") })
		b.measure("MCP get_issue", 0, func(int) { c.call("get_issue", map[string]int{"issue_iid": 5}) })
		b.measure("MCP list_issues", 0, func(int) { c.call("list_issues", struct{}{}) })
		b.measure("The node alone, listing issues", 0, func(int) {
			must(w.Gitopia.RepositoryIssueAll(context.Background(), &pb.IssuesRequest{Owner: a.Address, Name: "widgets"}))
		})
	}
	fmt.Println()
	printLag("CLI write, after its block", w, a, func() { r.run("git-gitopia", "issue", "comment", "1", "--body", "Timed.") })
	printLag("MCP write, after its block", w, a, func() { c.call("comment_on_issue", comment) })
	printBurst("50 writes at once, by MCP", w, func() { c.callAtOnce(50, "comment_on_issue", comment) })
	printBurst("50 writes at once, by 50 commands", w, func() {
		var writers sync.WaitGroup
		for range 50 {
			writers.Go(func() { r.run("git-gitopia", "issue", "comment", "1", "--body", "Timed.") })
		}
		writers.Wait()
	})
}

var comment = map[string]string{"issue_iid": "1", "body": "Timed."}

// fileIssues files as many as fit in a transaction, and returns the new count.
func fileIssues(a *world.Actor, repo *pb.Repository, filed, wanted int) int {
	var msgs []proto.Message
	for ; filed < wanted && len(msgs) < 1000; filed++ {
		msgs = append(msgs, &pb.MsgCreateIssue{
			Creator: a.Address, RepositoryId: repo.Address(), Title: fmt.Sprint("The total is wrong for cart ", filed),
			Description: strings.Repeat("It ignores the discount. ", 12),
		})
	}
	a.Send(msgs...)
	return filed
}

// printLag times a write from when a watcher, asking every 2 ms, sees its block.
func printLag(name string, w *world.World, a *world.Actor, write func()) {
	const writes, limit = 20, 150
	var lags samples
	for range writes {
		before, seen := w.Sequence(a.Address), make(chan time.Time)
		go func() {
			for w.Sequence(a.Address) == before {
				time.Sleep(2 * time.Millisecond)
			}
			seen <- time.Now()
		}()
		write()
		done := time.Now()
		lags = append(lags, done.Sub(<-seen))
	}
	worst := ms(lags.percentile(100))
	fmt.Printf("%-36s %6.0f ms %-18s at worst of %d; median %.0f ms\n", name, worst, verdict(worst <= limit, limit, "ms"), writes, ms(lags.median()))
}

// printBurst counts the blocks from the first that holds one of the writes to
// the last, and the broadcasts that the node refused.
func printBurst(name string, w *world.World, write func()) {
	const limit = 3
	earlier := len(w.Proxy.Broadcasts())
	took := timed(write)
	heights, refused := map[int64]bool{}, 0
	for _, sent := range w.Proxy.Broadcasts()[earlier:] {
		if sent.Code != 0 {
			refused++
			continue
		}
		heights[must(w.Await(context.Background(), sent.Hash)).Height] = true
	}
	sorted := slices.Sorted(maps.Keys(heights))
	blocks := sorted[len(sorted)-1] - sorted[0] + 1
	fmt.Printf("%-36s %6d blocks %-14s %d refused, in %.1f s\n", name, blocks, verdict(blocks <= limit && refused == 0, limit, "blocks"), refused, took.Seconds())
}
