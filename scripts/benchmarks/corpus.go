package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gcc-toolkit/core/event"
)

// corpus is natural text that is wherever Go is: the sentences in the comments
// of its standard library, and the paths of its files.
type corpus struct {
	sentences, paths []string
}

var naturalText = sync.OnceValue(func() *corpus {
	c := new(corpus)
	root := os.DirFS(filepath.Join(strings.TrimSpace(string(output(exec.Command("go", "env", "GOROOT")))), "src"))
	seen := map[string]bool{}
	check(fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		var comments strings.Builder
		for line := range strings.Lines(string(must(fs.ReadFile(root, path)))) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok {
				comments.WriteString(comment + " ")
			}
		}
		for sentence := range strings.SplitAfterSeq(comments.String(), ". ") {
			if n := strings.Count(sentence, " "); n >= 6 && n <= 30 && !seen[sentence] {
				seen[sentence] = true
				c.sentences = append(c.sentences, strings.TrimSpace(sentence))
			}
		}
		c.paths = append(c.paths, path)
		return nil
	}))
	return c
})

// checkpoint is the arguments of gcc_commit, and a line of an import.
type checkpoint struct {
	Message   string   `json:"message"`
	Notes     string   `json:"notes,omitempty"`
	Files     []string `json:"files_modified,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	Branch    string   `json:"branch,omitempty"`
	Timestamp string   `json:"timestamp,omitempty"`
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

// checkpoint returns one sentence as its message, and half the time another as notes.
func (c *corpus) checkpoint(random *rand.Rand) checkpoint {
	path := pick(random, c.paths)
	area, _, _ := strings.Cut(path, "/")
	made := checkpoint{Message: pick(random, c.sentences), Files: []string{path}, Tags: []string{area}}
	if random.IntN(2) == 0 {
		made.Notes = pick(random, c.sentences)
	}
	return made
}

const historyBranches = 50

// writeImport writes a file for import, and returns its path.
func (b *bench) writeImport(name string, fill func(io.Writer)) string {
	f := must(os.Create(filepath.Join(b.work, name+".jsonl")))
	defer f.Close()
	out := bufio.NewWriter(f)
	fill(out)
	check(out.Flush())
	return f.Name()
}

// writeHistory writes n checkpoints, a minute apart and spread over the branches.
func (b *bench) writeHistory(n int) string {
	return b.writeImport(fmt.Sprint("history-", n), func(out io.Writer) {
		random := rand.New(rand.NewPCG(1, 1))
		start := time.Now().Add(-time.Duration(n) * time.Minute)
		for i := range n {
			made := naturalText().checkpoint(random)
			made.Timestamp = start.Add(time.Duration(i) * time.Minute).Format(time.RFC3339)
			if made.Branch = "main"; i%historyBranches > 0 {
				made.Branch = fmt.Sprint("task-", i%historyBranches)
			}
			check(json.NewEncoder(out).Encode(made))
		}
	})
}

// writeBranches writes the events of n branches that start from main one after
// another, get four checkpoints each, and are merged or left active.
func (b *bench) writeBranches(n int, status event.Status) string {
	const each = 4
	return b.writeImport(fmt.Sprint("branches-", status), func(out io.Writer) {
		random := rand.New(rand.NewPCG(6, 6))
		now := time.Now().Add(-time.Duration(1+n*(each+2)) * time.Minute)
		add := func(ref event.Ref, content event.Content) {
			now = now.Add(time.Minute)
			header := event.Header{Clone: "bench", Clock: now.UnixMicro(), Time: event.TimeOf(now), Branch: ref}
			must(out.Write(must(event.New(header, content)).AppendLine(nil)))
		}
		add(event.Main, &event.Checkpoint{Message: "Start", Type: "chore"})
		for i := range n {
			ref := event.Ref(fmt.Sprint("task-", i))
			state := &event.BranchState{
				Description: pick(random, naturalText().sentences), Status: status, Entries: each,
				Parent: event.Main, Fork: now.UnixMicro(), Created: event.TimeOf(now),
			}
			for range each {
				made := naturalText().checkpoint(random)
				add(ref, &event.Checkpoint{Message: made.Message, Type: "feature", Notes: made.Notes, Tags: made.Tags, Files: []event.File{{Path: made.Files[0]}}})
			}
			if status == event.Merged {
				state.MergedInto = event.Main
				add(event.Main, &event.Merge{Source: ref, Summary: state.Description, Commits: each, Total: each, Roadmap: true})
			}
			add(ref, state)
		}
	})
}

// longNote returns a checkpoint with nearly 1 MiB of notes.
func (c *corpus) longNote(seed int) checkpoint {
	random := rand.New(rand.NewPCG(7, uint64(seed)))
	var notes strings.Builder
	for notes.Len() < 1<<20-1<<10 {
		notes.WriteString(pick(random, c.sentences) + "\n")
	}
	made := c.checkpoint(random)
	made.Notes = notes.String()
	return made
}

func (b *bench) writeLongNotes(n int) string {
	return b.writeImport("notes", func(out io.Writer) {
		for i := range n {
			check(json.NewEncoder(out).Encode(naturalText().longNote(i)))
		}
	})
}
