package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// bench is what the suites share.
type bench struct {
	work      string
	sizes     []int
	runs      int
	reference *repo // where G is taken
}

// repo is a repository, used by someone with a home folder of their own.
type repo struct {
	dir, bin string
	env      []string
}

func (b *bench) newRepo(name string) *repo {
	home, bin := filepath.Join(b.work, "home"), filepath.Join(b.work, "bin")
	r := &repo{filepath.Join(b.work, name), bin, []string{
		"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
	}}
	const config = "[user]\n\tname = Maintainer\n\temail = maintainer@example.com\n[init]\n\tdefaultBranch = main\n"
	if _, err := os.Stat(home); err != nil {
		check(os.MkdirAll(home, 0o755))
		check(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o644))
	}
	check(os.MkdirAll(r.dir, 0o755))
	r.run("git", "init", "--quiet")
	return r
}

// command prepares one of our programs, or else one on PATH.
func (r *repo) command(name string, args ...string) *exec.Cmd {
	if ours, err := exec.LookPath(filepath.Join(r.bin, name)); err == nil {
		name = ours
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

func (r *repo) run(name string, args ...string) []byte { return output(r.command(name, args...)) }

func (r *repo) write(path, content string) {
	path = filepath.Join(r.dir, path)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

func output(cmd *exec.Cmd) []byte {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		log.Panicf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// samples are the times of one operation.
type samples []time.Duration

func timed(fn func()) time.Duration {
	start := time.Now()
	fn()
	return time.Since(start)
}

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

func (s samples) mean() (sum time.Duration) {
	for _, d := range s {
		sum += d
	}
	return sum / time.Duration(len(s))
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

// few is the bench for operations that are many or slow.
func (b *bench) few() *bench {
	few := *b
	few.runs = max(1, b.runs/5)
	return &few
}

// g times G once.
func (b *bench) g() time.Duration {
	return timed(func() { b.reference.run("git", "commit", "--quiet", "--allow-empty", "--message", "G") })
}

// measure times an operation in turns with G, so that both meet the same load,
// and prints a row. The limit is in G; 0 is none.
func (b *bench) measure(name string, limit float64, operation func(run int)) {
	b.measurePart(name, limit, func(run int) time.Duration { return timed(func() { operation(run) }) })
}

// measurePart is measure for an operation that times its own part.
func (b *bench) measurePart(name string, limit float64, operation func(run int) time.Duration) {
	var ours, gs samples
	for run := range b.runs {
		gs, ours = append(gs, b.g()), append(ours, operation(run))
	}
	ratio := float64(ours.median()) / float64(gs.median())
	fmt.Printf("%-36s %6.2f G  %-18s median %7.2f  mean %7.2f  p95 %7.2f  G %5.2f ms\n", name, ratio,
		verdict(ratio <= limit, limit, "G"), ms(ours.median()), ms(ours.mean()), ms(ours.percentile(95)), ms(gs.median()))
}

// verdict words a figure's standing against its limit; a limit of 0 is none.
func verdict(met bool, limit float64, unit string) string {
	switch {
	case limit == 0:
		return ""
	case met:
		return fmt.Sprintf("meets %g %s", limit, unit)
	}
	return fmt.Sprintf("MISSES %g %s", limit, unit)
}

// printFsync gives the cost of the one thing that we do and G does not.
func (b *bench) printFsync() {
	f := must(os.Create(filepath.Join(b.work, "fsync")))
	defer f.Close()
	var times samples
	for range b.runs {
		must(f.Write(make([]byte, 4096)))
		times = append(times, timed(func() { check(f.Sync()) }))
	}
	fmt.Printf("One bare fsync takes %.2f ms.\n", ms(times.median()))
}

// peakMB runs a command and returns its peak memory. A child's peak starts at
// its parent's, so a fresh copy of this program does the running.
func peakMB(cmd *exec.Cmd) float64 {
	outer := exec.Command(must(os.Executable()), append([]string{"-peak", "--", cmd.Path}, cmd.Args[1:]...)...)
	outer.Dir, outer.Env, outer.Stdin = cmd.Dir, cmd.Env, cmd.Stdin
	return must(strconv.ParseFloat(strings.TrimSpace(string(output(outer))), 64)) / 1e6
}

func printPeak(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	check(cmd.Run())
	fmt.Println(peakBytes(cmd.ProcessState))
}
