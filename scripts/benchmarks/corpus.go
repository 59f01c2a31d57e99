package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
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

// writeHistory writes n checkpoints for import, a minute apart and spread over
// the branches, and returns the file's path.
func (b *bench) writeHistory(n int) string {
	path := filepath.Join(b.work, fmt.Sprint("history-", n, ".jsonl"))
	f := must(os.Create(path))
	defer f.Close()
	out := bufio.NewWriter(f)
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
	check(out.Flush())
	return path
}
