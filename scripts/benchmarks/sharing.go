package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
)

const approve = "--ack-sensitive-context-risk"

// newRemote returns the path of an empty bare repository.
func (b *bench) newRemote(name string) string {
	path := filepath.Join(b.work, name+".git")
	b.reference.run("git", "init", "--quiet", "--bare", path)
	return path
}

func (b *bench) newClone(name, remote string) *repo {
	r := b.newRepo(name)
	r.run("git", "remote", "add", "origin", remote)
	return r
}

func (r *repo) entries() int {
	var status struct{ Entries int }
	check(json.Unmarshal(r.run("git-gcc", "status", "--json"), &status))
	return status.Entries
}

// save makes n checkpoints.
func save(c *client, random *rand.Rand, n int) {
	for range n {
		c.call("gcc_commit", naturalText().checkpoint(random))
	}
}

// sharingSuite gives figures as ratios to P, a plain git push of one small
// commit to the same remote.
func sharingSuite(b *bench) {
	b.measureCrowd()
	for _, size := range b.sizes {
		fmt.Printf("\n## %d checkpoints\n", size)
		history := b.writeHistory(size)
		b.measureSharing(fmt.Sprint("plain-", size), size, history, approve)
		b.measureSharing(fmt.Sprint("encrypted-", size), size, history, "--encrypt", "--identity", b.writeIdentity())
	}
}

func (b *bench) writeIdentity() string {
	path := filepath.Join(b.work, "identity")
	check(os.WriteFile(path, []byte(must(age.GenerateHybridIdentity()).String()), 0o600))
	return path
}

func (b *bench) measureCrowd() {
	const crowd = 20
	remote := b.newRemote("crowd")
	var clones []*repo
	for i := range crowd {
		clones = append(clones, b.newClone(fmt.Sprint("crowd-", i), remote))
		clones[i].run("git-gcc", "commit", "--message", fmt.Sprint("Work of clone ", i))
	}
	took := timed(func() {
		var all sync.WaitGroup
		for _, r := range clones {
			all.Go(func() { r.run("git-gcc", "sync", approve) })
		}
		all.Wait()
	})
	clones[0].run("git-gcc", "pull")
	fmt.Printf("%d clones synced at once in %.1f s; the remote has %d of their checkpoints\n", crowd, took.Seconds(), clones[0].entries())
}

// measureSharing takes the flag that approves a push, then those that a pull needs too.
func (b *bench) measureSharing(name string, size int, history string, flags ...string) {
	remote := b.newRemote(name)
	sender, receiver := b.newClone(name+"-sender", remote), b.newClone(name+"-receiver", remote)
	whole := func(label string, r *repo, args ...string) {
		var peak float64
		took := timed(func() { peak = peakMB(r.command("git-gcc", args...)) })
		fmt.Printf("%-36s %6.0f/s  peak %.0f MB\n", name+": "+label, float64(size)/took.Seconds(), peak)
	}
	whole("import", sender, "import", history)
	whole("first push", sender, append([]string{"push"}, flags...)...)
	whole("first pull", receiver, append([]string{"pull"}, flags[1:]...)...)
	if got := receiver.entries(); got != size {
		check(fmt.Errorf("pulled %d checkpoints of %d", got, size))
	}

	c, random := connect(sender.command("git-gcc", "mcp")), rand.New(rand.NewPCG(5, 5))
	defer c.close()
	var plain, pushes, syncs, pulls samples
	var sent int64
	for run := range b.runs {
		plain = append(plain, sender.plainPush(run))
		save(c, random, 10)
		before := objectBytes(remote)
		pushes = append(pushes, timed(func() { sender.run("git-gcc", "push") }))
		sent += objectBytes(remote) - before
		pulls = append(pulls, timed(func() { receiver.run("git-gcc", "pull") }))
		save(c, random, 10)
		syncs = append(syncs, timed(func() { sender.run("git-gcc", "sync") }))
		receiver.run("git-gcc", "pull")
	}
	row := func(label string, limit float64, ours samples) {
		ratio := float64(ours.median()) / float64(plain.median())
		fmt.Printf("%-36s %6.2f P  %-18s median %7.2f  mean %7.2f  p95 %7.2f  P %5.2f ms\n", name+": "+label, ratio,
			verdict(ratio <= limit, limit, "P"), ms(ours.median()), ms(ours.mean()), ms(ours.percentile(95)), ms(plain.median()))
	}
	row("push 10", 3, pushes)
	row("sync 10", 3, syncs)
	row("pull 10", 0, pulls)
	fmt.Printf("%-36s %6d bytes\n", name+": stored by a push", sent/int64(b.runs))
}

// plainPush times P.
func (r *repo) plainPush(run int) time.Duration {
	r.write("file", fmt.Sprintln(run))
	r.run("git", "add", "file")
	r.run("git", "commit", "--quiet", "--message", "P")
	return timed(func() { r.run("git", "push", "--quiet", "origin", "main") })
}

// objectBytes returns the size of a remote's loose objects, which is how it
// keeps a small push.
func objectBytes(remote string) (size int64) {
	check(filepath.WalkDir(filepath.Join(remote, "objects"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path, "pack") {
			size += must(entry.Info()).Size()
		}
		return err
	}))
	return size
}

// syncsSuite shows whether small syncs slow down as they pile up. Two clones
// take turns, so each sync both receives and sends.
func syncsSuite(b *bench) {
	const total, window = 5000, 100
	remote := b.newRemote("syncs")
	var clones [2]*repo
	var clients [2]*client
	for i := range clones {
		clones[i] = b.newClone(fmt.Sprint("syncs-", i), remote)
		clones[i].run("git-gcc", "sync", approve)
		clients[i] = connect(clones[i].command("git-gcc", "mcp"))
		defer clients[i].close()
	}
	random := rand.New(rand.NewPCG(6, 6))
	var syncs, gs samples
	for i := range total {
		save(clients[i%2], random, 1)
		syncs = append(syncs, timed(func() { clones[i%2].run("git-gcc", "sync") }))
		if i < window || i >= total-window {
			gs = append(gs, b.g())
		}
	}
	inG := func(ours, gs samples) float64 { return float64(ours.median()) / float64(gs.median()) }
	first, last := inG(syncs[:window], gs[:window]), inG(syncs[total-window:], gs[window:])
	fmt.Printf("Of %d syncs, the first %d take %.1f G and the last %.1f G: %.2f times as long, which %s; mean %.1f ms, slowest %.0f ms\n",
		total, window, first, last, last/first, verdict(last <= 2*first, 2, "times"), ms(syncs.mean()), ms(syncs.percentile(100)))
}
