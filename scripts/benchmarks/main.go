// Command benchmarks times the programs as users run them. Each figure is a
// ratio to G, the time of "git commit --allow-empty", taken in turns with it.
// Run it as scripts/bench. Each suite is a file of its own, listed in suites.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var suites = map[string]func(*bench){
	"chain":      chainSuite,
	"clone":      cloneSuite,
	"load":       loadSuite,
	"memory":     memorySuite,
	"operations": operationsSuite,
	"runners":    runnersSuite,
	"sharing":    sharingSuite,
	"syncs":      syncsSuite,
	"worktree":   worktreeSuite,
}

func main() {
	log.SetFlags(0)
	names := strings.Join(slices.Sorted(maps.Keys(suites)), ",")
	chosen := flag.String("suites", names, "the suites to run")
	sizes := flag.String("sizes", "100,100000,1000000", "the numbers of checkpoints to try")
	runs := flag.Int("runs", 100, "how often to time each operation")
	work := flag.String("work", "", "keep the repositories in this new `folder`, for profiling")
	peak := flag.Bool("peak", false, "only run the arguments, and print their peak memory in bytes")
	flag.Parse()
	if *peak {
		printPeak(flag.Args())
		return
	}

	b := &bench{runs: *runs, work: must(filepath.Abs(*work))}
	if *work == "" {
		b.work = must(os.MkdirTemp("", "gcc-bench"))
		defer os.RemoveAll(b.work)
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		b.sizes = append(b.sizes, must(strconv.Atoi(size)))
	}
	output(exec.Command("sh", "scripts/build", filepath.Join(b.work, "bin")))
	b.reference = b.newRepo("reference")
	for name := range strings.SplitSeq(*chosen, ",") {
		suite, ok := suites[name]
		if !ok {
			log.Panicf("there is no suite %q; the suites are %s", name, names)
		}
		fmt.Printf("\n# %s\n", name)
		suite(b)
	}
}

// check ends the run on an error: a figure for a call that failed is worthless.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
