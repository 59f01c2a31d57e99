package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/event"
)

const (
	historySize  = "-20000" // commits
	fragmentsDir = "changelog/"
)

// gitLog returns the fields of each commit that git log lists. What git prints
// after the format, such as a patch, is one more field.
func gitLog(repo string, fields []string, args ...string) (commits [][]string, err error) {
	format := "--format=%x00%x00" + strings.Join(fields, "%x00") + "%x00 "
	out, err := exec.Command("git", append([]string{"-C", repo, "log", "--no-renames", format}, args...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("git log: %w", err)
	}
	parts := strings.Split(strings.ToValidUTF8(string(out), "?"), "\x00")[1:]
	for commit := range slices.Chunk(parts, len(fields)+2) {
		commits = append(commits, commit[1:])
	}
	return commits, nil
}

// readHistory makes a checkpoint of each recent commit that is not a merge, and
// returns the first parent of each.
func readHistory(repo string) (s suite, parents map[string]string, err error) {
	commits, err := gitLog(repo, []string{"%H", "%P", "%cI", "%an", "%B"}, "--no-merges", "--name-only", historySize)
	parents = map[string]string{}
	for _, c := range slices.Backward(commits) {
		at, err := time.Parse(time.RFC3339, c[2])
		if err != nil {
			return s, nil, err
		}
		r := record{c[0], at, event.Checkpoint{Author: c[3], Message: strings.TrimSpace(c[4])}}
		for path := range strings.FieldsSeq(c[5]) {
			if !strings.HasPrefix(path, fragmentsDir) && len(r.Files) < 20 {
				r.Files = append(r.Files, event.File{Path: path})
			}
		}
		s.records, parents[r.id] = append(s.records, r), c[1]
	}
	return s, parents, err
}

// readTopics asks with the paragraph in which a maintainer describes a topic
// branch while merging it. The evidence is its commits, if it has five at most.
func readTopics(repo string) (suite, error) {
	s, parents, err := readHistory(repo)
	if err != nil {
		return s, err
	}
	merges, err := gitLog(repo, []string{"%P", "%b"}, "--merges", "--first-parent", "-2000")
	for _, m := range merges {
		description, list, _ := strings.Cut(m[1], "\n\n* ")
		size := strings.Count(list, "\n  ")
		var evidence []string
		for id := strings.Fields(m[0])[1]; parents[id] != "" && len(evidence) < size; id = parents[id] {
			evidence = append(evidence, id)
		}
		if len(strings.Fields(description)) >= 5 && size > 0 && size <= 5 && len(evidence) == size {
			s.questions = append(s.questions, question{description, evidence})
		}
	}
	return s, err
}

// readChangelog asks with the fragment of the changelog that a commit added,
// less its links and markup. The evidence is that commit, unless its message
// repeats the fragment or is only about the changelog.
func readChangelog(repo string) (suite, error) {
	s, _, err := readHistory(repo)
	if err != nil {
		return s, err
	}
	code := map[string]bool{}
	for _, r := range s.records {
		code[r.id] = len(r.Files) > 0
	}
	commits, err := gitLog(repo, []string{"%H", "%B"}, "--no-merges", "--diff-filter=A", "--patch", "--", fragmentsDir)
	markup := regexp.MustCompile("(?m)^\\+|:[a-z:]+:`|`|<?https?://\\S+|^\\\\ No newline.*")
	for _, c := range commits {
		_, added, _ := strings.Cut(c[2], " @@\n")
		paragraph, _, _ := strings.Cut(markup.ReplaceAllString(added, ""), "\n\n")
		words := strings.Fields(paragraph)
		if !code[c[0]] || strings.Contains(added, "\ndiff --git") || len(words) < 5 {
			continue
		}
		if !strings.Contains(strings.ReplaceAll(c[1], "`", ""), strings.Join(words[:5], " ")) {
			s.questions = append(s.questions, question{strings.Join(words, " "), []string{c[0]}})
		}
	}
	return s, err
}
