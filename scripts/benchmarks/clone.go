package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/e2e/gitopia/world"
)

// cloneSuite times a clone over gitopia:// in turns with one by plain git from
// the same provider. Its figure is the ratio of the two, not one to G.
func cloneSuite(b *bench) {
	const commits, limit = 10_000, 1.15
	w, end := world.Standalone(world.Options{})
	defer end()
	source, owner := b.newRepo("clone-source"), w.User()
	fill := source.command("git", "fast-import", "--quiet")
	fill.Stdin = history(commits)
	output(fill)
	repo := owner.Repo("history")
	owner.Publish(repo, source.dir)

	source.env = append(append(source.env, w.Env()...), "GITOPIA_GIT_SERVER_HOST="+w.Providers[0].URL)
	source.run("git-gitopia", "install-helper")
	target := filepath.Join(b.work, "clone")
	var plain, ours samples
	for range min(b.runs, 21) {
		for url, times := range map[string]*samples{
			fmt.Sprintf("%s/%d.git", w.Providers[0].URL, repo.Id): &plain, "gitopia://" + owner.Name + "/history": &ours,
		} {
			*times = append(*times, timed(func() { source.run("git", "clone", "--quiet", "--branch=main", url, target) }))
			check(os.RemoveAll(target))
		}
	}
	ratio := float64(ours.median()) / float64(plain.median())
	fmt.Printf("clone of %d commits  %.2f times plain git  %s  median %.0f ms, and %.0f ms plain\n",
		commits, ratio, verdict(ratio <= limit, limit, "times"), ms(ours.median()), ms(plain.median()))
}

// history returns a stream for git fast-import. Each commit changes a line in
// each of two files, out of 400 with 100 lines in 20 folders.
func history(commits int) *bytes.Buffer {
	const files, folders, lines = 400, 20, 100
	random := rand.New(rand.NewPCG(1, 2))
	line := func() string { return fmt.Sprintf("value_%x = compute(%d)\n", random.Uint32(), random.IntN(1000)) }
	var stream bytes.Buffer
	var contents [files][]string
	for n := range commits {
		message := fmt.Sprintf("Change %d\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Maintainer <maintainer@example.com> %d +0000\ndata %d\n%s", 1_700_000_000+n, len(message), message)
		for range 2 {
			i := random.IntN(files)
			for len(contents[i]) < lines {
				contents[i] = append(contents[i], line())
			}
			contents[i][random.IntN(lines)] = line()
			content := strings.Join(contents[i], "")
			fmt.Fprintf(&stream, "M 644 inline part%d/file%d.txt\ndata %d\n%s\n", i%folders, i, len(content), content)
		}
	}
	return &stream
}
