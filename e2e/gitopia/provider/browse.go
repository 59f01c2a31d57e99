package provider

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/chain/pb"
)

// answer serves JSON for JSON. Ids sent as strings are a bad request.
func answer[Request any](serve func(Request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var request Request
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			return refusal(http.StatusBadRequest)
		}
		result, err := serve(request)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(result)
	}
}

type pageRequest struct {
	Key           []byte
	Offset, Limit uint64
	CountTotal    bool `json:"count_total"`
}

type pageReply struct {
	NextKey []byte `json:"next_key,omitempty"`
	Total   uint64 `json:"total,omitempty"`
}

// cut returns a page's bounds in a list. The key that follows a page found by
// offset is slip too high.
func (r pageRequest) cut(total, defaultLimit, slip uint64) (start, end uint64, page pageReply) {
	if start = r.Offset; len(r.Key) == 8 {
		start, slip = binary.BigEndian.Uint64(r.Key), 0
	}
	start = min(start, total)
	end = start + min(cmp.Or(r.Limit, defaultLimit), total-start)
	if end+slip < total {
		page.NextKey = binary.BigEndian.AppendUint64(nil, end+slip)
	}
	if r.CountTotal {
		page.Total = total
	}
	return start, end, page
}

// raw takes the shortest start of the path that is a branch.
func (p *Provider) raw(w http.ResponseWriter, r *http.Request) error {
	parts := strings.Split(r.PathValue("rest"), "/")
	for i := 1; i < len(parts); i++ {
		found, err := p.node.Gitopia.RepositoryBranch(p.ctx,
			&pb.RefRequest{Owner: r.PathValue("owner"), Name: r.PathValue("name"), Ref: strings.Join(parts[:i], "/")})
		if err != nil {
			continue
		}
		c, err := p.open(Read, found.Branch.RepositoryId)
		if err != nil {
			return err
		}
		object := found.Branch.Sha + ":" + strings.Join(parts[i:], "/")
		switch kind, _ := c.Output(p.ctx, "cat-file", "-t", object); kind {
		case "":
			return reply{http.StatusNotFound, "entry not found"}
		case "blob":
			return c.Stream(p.ctx, w, "cat-file", "blob", object)
		}
		return refusal(http.StatusBadRequest)
	}
	return refusal(http.StatusNotFound)
}

type commitsRequest struct {
	Repository uint64 `json:"repository_id"`
	From       string `json:"init_commit_id"`
	Path       string
	Pagination pageRequest
}

type person struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	Date  string `json:"date"`
}

type commit struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Author    person   `json:"author"`
	Committer person   `json:"committer"`
	CreatedAt int64    `json:"created_at"`
	Message   string   `json:"message"` // what follows the first line
	Tree      string   `json:"tree"`
	Parents   []string `json:"parent_ids"`
}

type commitsReply struct {
	Commits    []commit  `json:"commits,omitempty"`
	Pagination pageReply `json:"pagination"`
}

func (p *Provider) commits(request commitsRequest) (any, error) {
	c, err := p.open(Read, request.Repository)
	if err != nil {
		return nil, err
	}
	scope := []string{"--end-of-options", request.From, "--"}
	if request.Path != "" {
		if _, err := c.Output(p.ctx, "cat-file", "-e", "--end-of-options", request.From+":"+request.Path); err != nil {
			return nil, reply{http.StatusNotFound, "entry not found"}
		}
		scope = append(scope, request.Path)
	}
	count, _ := c.Output(p.ctx, append([]string{"rev-list", "--count"}, scope...)...)
	total, err := strconv.ParseUint(count, 10, 64)
	if err != nil {
		return nil, refusal(http.StatusBadRequest)
	}
	start, end, page := request.Pagination.cut(total, 100, 0)
	records, err := c.Records(p.ctx, append([]string{
		"log", "-z", fmt.Sprint("--skip=", start), fmt.Sprint("--max-count=", end-start), "--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%cn%n%ce%n%cI%n%B",
	}, scope...)...)
	result := commitsReply{Pagination: page}
	for _, record := range records {
		f := append(strings.SplitN(record, "\n", 11), "")
		entry := commit{ID: f[0], Tree: f[1], Title: f[9], Message: f[10]}
		entry.Parents = append(entry.Parents, strings.Fields(f[2])...)
		entry.Author, _ = signature(f[3:6])
		entry.Committer, entry.CreatedAt = signature(f[6:9])
		result.Commits = append(result.Commits, entry)
	}
	return result, err
}

func signature(fields []string) (person, int64) {
	at, _ := time.Parse(time.RFC3339, fields[2])
	return person{fields[0], fields[1], at.Format("2006-01-02 15:04:05 -0700 -0700")}, at.Unix()
}
