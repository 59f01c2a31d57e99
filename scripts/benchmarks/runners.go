package main

import (
	"fmt"
	"strings"
	"time"
)

func runnersSuite(b *bench) {
	for _, files := range []int{20, 2000} {
		fmt.Printf("\n## %d files\n", files)
		r := b.newProject(fmt.Sprint("runners-", files), files)
		r.write("src/0/file1.go", "changed\n")
		c := connect(r.command("git-gcc", "mcp"))
		var gs, bare, tool, command samples
		for range b.runs {
			gs = append(gs, b.g())
			bare = append(bare, timed(func() { r.run("git", "status") }))
			tool = append(tool, timed(func() { c.call("git_read", map[string][]string{"args": {"status"}}) }))
			command = append(command, timed(func() { r.run("git-gcc", "run", "--", "status") }))
		}
		c.close()
		times, extra := ms(tool.median())/ms(bare.median()), ms(command.median()-bare.median())/ms(gs.median())
		fmt.Printf("%-36s %6.2f x  %-18s median %7.2f  bare %7.2f ms\n", "MCP git_read status, over bare", times,
			verdict(times <= 1.3, 1.3, "x"), ms(tool.median()), ms(bare.median()))
		fmt.Printf("%-36s %6.2f G  %-18s median %7.2f  G %5.2f ms\n", "CLI run status, beyond bare", extra,
			verdict(extra <= 1.2, 1.2, "G"), ms(command.median()), ms(gs.median()))
	}

	fmt.Println()
	r := b.newRepo("runners-large")
	r.write("large.txt", strings.Repeat("A line of forty bytes, five million of.\n", 5_000_000))
	r.run("git", "add", ".")
	r.run("git", "commit", "--quiet", "--message", "Start")
	var peak float64
	took := timed(func() { peak = peakMB(r.command("git-gcc", "run", "--", "show", "HEAD:large.txt")) })
	fmt.Printf("%-36s %6.1f MB %-18s in %.1f s\n", "Showing 200 MB, git's peak included", peak, verdict(peak < 40, 40, "MB"), took.Seconds())

	b.measurePart("gh-gcc spawn to tools/list", 2, func(int) time.Duration { return spawnToList(r.command("gh-gcc", "mcp")) })
}
