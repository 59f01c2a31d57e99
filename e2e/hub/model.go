package hub

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// Repo is a repository. Only its owner and Writers may push or merge.
type Repo struct {
	Owner, Name string
	Writers     []string
	Parent      *Repo
	Issues      []*Issue // and pull requests, in the order of their numbers
	Labels      []Label
	Checks      map[string][]*Check // by commit

	hub     *Hub
	deleted bool
}

// Label is a repository's label.
type Label struct{ Name, Color, Description string }

// Post is anything that a user wrote.
type Post struct {
	ID, Author, Body string
	Created          time.Time
}

// Issue is an issue or, with Pull, a pull request.
type Issue struct {
	Post
	Repo     *Repo
	Number   int
	Title    string
	Closed   bool
	Comments []*Post
	*Pull
}

// Pull is what a pull request has beyond an issue.
type Pull struct {
	From           *Repo
	Head, Base     string
	HeadID, BaseID string
	Draft          bool
	MergedAs       string
	Reviews        []*Review
	Threads        []*Thread
}

// Review is a verdict on a pull request.
type Review struct {
	Post
	State string
}

// Thread is a discussion of a line.
type Thread struct {
	ID, Path, Hunk string
	Line           int
	Resolved       bool
	Comments       []*Post
}

// Check is a check run, which is still going while it has no conclusion, or
// else, with Legacy, a commit status.
type Check struct {
	Name, Conclusion, Summary string
	Log                       string // a job of Actions has one
	Legacy                    bool

	id int
}

// Path returns OWNER/NAME.
func (r *Repo) Path() string { return r.Owner + "/" + r.Name }

// URL returns the address of the repository's page, which git also takes.
func (r *Repo) URL() string { return "http://" + Host + "/" + r.Path() }

// URL returns the address of the issue's page.
func (i *Issue) URL() string {
	if i.Pull != nil {
		return fmt.Sprintf("%s/pull/%d", i.Repo.URL(), i.Number)
	}
	return fmt.Sprintf("%s/issues/%d", i.Repo.URL(), i.Number)
}

func (r *Repo) writable(user string) bool { return user == r.Owner || slices.Contains(r.Writers, user) }

func (h *Hub) register(prefix string, node any) string {
	id := fmt.Sprintf("%s_kwDO%012d", prefix, len(h.nodes)+1) // as long as GitHub's
	h.nodes[id] = node
	return id
}

func (h *Hub) post(prefix string, node any, author, body string) Post {
	return Post{h.register(prefix, node), author, body, time.Now().UTC().Truncate(time.Second)}
}

func checkBody(body string) error {
	if utf8.RuneCountInString(body) > 65536 {
		return errors.New("body is too long (maximum is 65536 characters)")
	}
	return nil
}

// Open opens an issue.
func (r *Repo) Open(author, title, body string) *Issue {
	issue := &Issue{Repo: r, Number: len(r.Issues) + 1, Title: title}
	issue.Post = r.hub.post("I", issue, author, body)
	r.Issues = append(r.Issues, issue)
	return issue
}

func (r *Repo) issue(number int) *Issue {
	if number < 1 || number > len(r.Issues) {
		return nil
	}
	return r.Issues[number-1]
}

// Comment adds to the conversation.
func (i *Issue) Comment(author, body string) *Post {
	post := i.Repo.hub.post("IC", nil, author, body)
	i.Comments = append(i.Comments, &post)
	return &post
}

// Review adds a review whose state is APPROVED, CHANGES_REQUESTED or COMMENTED.
func (i *Issue) Review(author, state, body string) *Review {
	review := &Review{i.Repo.hub.post("PRR", nil, author, body), state}
	i.Reviews = append(i.Reviews, review)
	return review
}

// Discuss starts a thread on a line of the diff.
func (i *Issue) Discuss(author, path string, line int, body string) (*Thread, error) {
	hunk := i.hunk(path, line)
	if hunk == "" {
		return nil, errors.New("line could not be resolved")
	}
	thread := &Thread{Path: path, Line: line, Hunk: hunk}
	thread.ID = i.Repo.hub.register("PRRT", thread)
	i.Threads = append(i.Threads, thread)
	i.Repo.hub.Reply(thread, author, body)
	return thread, nil
}

// Reply adds to a thread.
func (h *Hub) Reply(thread *Thread, author, body string) *Post {
	post := h.post("PRRC", nil, author, body)
	thread.Comments = append(thread.Comments, &post)
	return &post
}

// AddCheck reports a check on the pull request's head.
func (i *Issue) AddCheck(check Check) *Check {
	check.id = len(i.Repo.hub.nodes) + 1
	i.Repo.hub.nodes[strconv.Itoa(check.id)] = &check
	i.Repo.Checks[i.HeadID] = append(i.Repo.Checks[i.HeadID], &check)
	return &check
}

// Propose opens a pull request from a branch of from.
func (r *Repo) Propose(author, title, body string, from *Repo, head, base string) (*Issue, error) {
	switch {
	case from == nil || from.Tip(head) == "" || r.Tip(base) == "":
		return nil, errors.New("head or base is invalid")
	case slices.ContainsFunc(r.Issues, func(i *Issue) bool {
		return i.Pull != nil && !i.Closed && i.From == from && i.Head == head && i.Base == base
	}):
		return nil, fmt.Errorf("a pull request already exists for %s:%s", from.Owner, head)
	case from.Tip(head) == r.Tip(base):
		return nil, fmt.Errorf("no commits between %s and %s", base, head)
	}
	pull := r.Open(author, title, body)
	pull.Pull = &Pull{From: from, Head: head, Base: base}
	pull.follow()
	return pull, nil
}

// closes returns the issues that the description promises to close.
func (i *Issue) closes() (issues []*Issue) {
	for _, m := range regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:`+regexp.QuoteMeta(i.Repo.Path())+`)?#(\d+)`).FindAllStringSubmatch(i.Body, -1) {
		if n, _ := strconv.Atoi(m[1]); i.Repo.issue(n) != nil {
			issues = append(issues, i.Repo.issue(n))
		}
	}
	return issues
}
