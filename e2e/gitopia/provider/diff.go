package provider

import (
	"net/http"
	"path"
	"strconv"
	"strings"
)

type diffRequest struct {
	pair
	BaseCommit string `json:"base_commit_sha"`
	HeadCommit string `json:"head_commit_sha"`
	OnlyStat   bool   `json:"only_stat"`
	Pagination pageRequest
}

type stat struct {
	Addition int `json:"addition"`
	Deletion int `json:"deletion"`
}

type fileDiff struct {
	Name  string   `json:"file_name"`
	Stat  stat     `json:"stat"`
	Patch string   `json:"patch"`
	Type  []string `json:"type"`
	Size  int      `json:"file_size"`

	blob     string // the new content, or what was deleted
	old, new string
}

type diffReply struct {
	Diff       []*fileDiff `json:"diff,omitempty"`
	Pagination pageReply   `json:"pagination"`
}

type statReply struct {
	Stat    stat     `json:"stat"`
	Changed int      `json:"files_changed"`
	Names   []string `json:"file_names"`
}

// pullCommits takes only the form of request that names the two commits.
func (p *Provider) pullCommits(request diffRequest) (any, error) {
	c, _, err := p.openPair(request.pair)
	if err != nil {
		return nil, err
	}
	ids, err := c.Output(p.ctx, "rev-list", request.HeadCommit, "^"+request.BaseCommit)
	return strings.Fields(ids), err
}

func (p *Provider) diff(request diffRequest) (any, error) {
	if request.BaseCommit == "" || request.HeadCommit == "" {
		return nil, refusal(http.StatusBadRequest)
	}
	c, _, err := p.openPair(request.pair)
	if err != nil {
		return nil, err
	}
	from, err := c.Output(p.ctx, "merge-base", "--", request.HeadCommit, request.BaseCommit)
	if err != nil {
		return nil, err
	}
	records, err := c.Records(p.ctx, "diff-tree", "-z", "-r", "-M", "--raw", "--numstat", from, request.HeadCommit)
	if err != nil {
		return nil, err
	}
	files := parseChanges(records)
	if request.OnlyStat {
		sum := statReply{Changed: len(files)}
		for _, file := range files {
			sum.Stat.Addition += file.Stat.Addition
			sum.Stat.Deletion += file.Stat.Deletion
			sum.Names = append(sum.Names, file.Name)
		}
		return sum, nil
	}
	page := request.Pagination
	page.CountTotal = (page.CountTotal || page.Limit == 0) && len(page.Key) == 0
	start, end, next := page.cut(uint64(len(files)), 10, 1)
	for _, file := range files[start:end] {
		var patch strings.Builder
		if err := c.Stream(p.ctx, &patch, "--literal-pathspecs", "diff-tree", "-p", "-M", "--full-index", from, request.HeadCommit, "--", file.old, file.new); err != nil {
			return nil, err
		}
		size, _ := c.Output(p.ctx, "cat-file", "-s", file.blob)
		file.Size, _ = strconv.Atoi(size)
		file.Patch = patch.String()
	}
	return diffReply{files[start:end], next}, nil
}

// parseChanges reads the raw lines of all files, which their counts follow in the same order.
func parseChanges(records []string) (files []*fileDiff) {
	for len(records) > 0 && strings.HasPrefix(records[0], ":") {
		raw := strings.Fields(records[0])
		file := &fileDiff{Name: records[1], Type: []string{"MODIFY"}, blob: raw[3], old: records[1], new: records[1]}
		switch records = records[2:]; raw[4][0] {
		case 'A':
			file.Type[0] = "ADD"
		case 'D':
			file.Type[0], file.blob = "DELETE", raw[2]
		case 'R':
			if file.new, records = records[0], records[1:]; path.Base(file.old) != path.Base(file.new) {
				file.Type[0], file.Name = "RENAME", file.old+" -> "+file.new
			}
		}
		files = append(files, file)
	}
	for _, file := range files {
		counts := strings.SplitN(records[0], "\t", 3)
		if records = records[1:]; file.old != file.new {
			records = records[2:]
		}
		file.Stat.Addition, _ = strconv.Atoi(counts[0])
		file.Stat.Deletion, _ = strconv.Atoi(counts[1])
		switch {
		case counts[0] == "-":
			file.Type = append(file.Type, "BINARY")
		case file.Stat == stat{}:
			file.Type = append(file.Type, "EMPTY")
		case file.Type[0] == "RENAME":
			file.Type = append(file.Type, "MODIFY")
		}
	}
	return files
}
