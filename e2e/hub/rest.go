package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// logHost stands for the storage that a job's log is redirected to.
const logHost = "logs.localhost"

// request is a REST call, with what its path names looked up.
type request struct {
	*http.Request
	header http.Header // of the reply
	user   string
	repo   *Repo
	issue  *Issue
	// The members of every body that the hub takes.
	in struct {
		Title, Body              *string
		Head, Base, SHA          string
		HeadRepo                 string `json:"head_repo"`
		Method                   string `json:"merge_method"`
		Event                    string
		Name, Color, Description string
		Draft                    bool
		Comments                 []struct {
			Path, Body string
			Line       int
		}
	}
}

func (h *Hub) restRoutes() *http.ServeMux {
	const repo, pull = "/repos/{owner}/{repo}", "/repos/{owner}/{repo}/pulls/{number}"
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", h.serveGraphQL)
	for pattern, handle := range map[string]func(*request) (int, any){
		"/":                         func(*request) (int, any) { return notFound() },
		"GET /user":                 func(r *request) (int, any) { return http.StatusOK, object{"login": r.user} },
		"GET /rate_limit":           rateLimit,
		"POST " + repo + "/labels":  createLabel,
		"POST " + repo + "/pulls":   createPull,
		"PATCH " + pull:             updatePull,
		"PUT " + pull + "/merge":    mergePull,
		"POST " + pull + "/reviews": createReview,
		"GET " + repo + "/commits/{ref}/check-runs":   listCheckRuns,
		"GET " + repo + "/commits/{ref}/status":       listStatuses,
		"GET " + repo + "/actions/jobs/{job_id}/logs": redirectToLog,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, raw *http.Request) {
			status, value := h.dispatch(&request{Request: raw, header: w.Header(), user: userOf(raw)}, handle)
			reply(w, status, value)
		})
	}
	return mux
}

func (h *Hub) dispatch(r *request, handle func(*request) (int, any)) (int, any) {
	if r.PathValue("repo") != "" {
		if r.repo = h.repos[r.PathValue("owner")+"/"+r.PathValue("repo")]; r.repo == nil {
			return notFound()
		}
	}
	if number, err := strconv.Atoi(r.PathValue("number")); err == nil {
		if r.issue = r.repo.issue(number); r.issue == nil || r.issue.Pull == nil {
			return notFound()
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&r.in); err != nil && !errors.Is(err, io.EOF) {
		return http.StatusBadRequest, object{"message": "Problems parsing JSON"}
	}
	if err := checkBody(deref(r.in.Body)); err != nil {
		return invalid(err)
	}
	return handle(r)
}

func deref(s *string) string { return *cmp.Or(s, new(string)) }

func notFound() (int, any) { return http.StatusNotFound, object{"message": "Not Found"} }

func invalid(err error) (int, any) {
	return http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"code": "custom", "message": err.Error()}}}
}

// rateLimit reports a spent quota, which returns in ten minutes.
func rateLimit(*request) (int, any) {
	return http.StatusOK, object{"resources": object{"graphql": object{"remaining": 0, "reset": time.Now().Add(10 * time.Minute).Unix()}}}
}

func createLabel(r *request) (int, any) {
	if slices.ContainsFunc(r.repo.Labels, func(l Label) bool { return strings.EqualFold(l.Name, r.in.Name) }) {
		return http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"resource": "Label", "code": "already_exists", "field": "name"}}}
	}
	r.repo.Labels = append(r.repo.Labels, Label{r.in.Name, r.in.Color, r.in.Description})
	return http.StatusCreated, object{"name": r.in.Name, "color": r.in.Color}
}

func restPull(i *Issue) object { return object{"number": i.Number, "html_url": i.URL()} }

func createPull(r *request) (int, any) {
	from, head := r.repo, r.in.Head
	if owner, branch, ok := strings.Cut(head, ":"); ok {
		from, head = r.repo.hub.repos[owner+"/"+r.repo.Name], branch
	}
	pull, err := r.repo.Propose(r.user, deref(r.in.Title), deref(r.in.Body), from, head, r.in.Base)
	if err != nil {
		return invalid(err)
	}
	pull.Draft = r.in.Draft
	return http.StatusCreated, restPull(pull)
}

func updatePull(r *request) (int, any) {
	if r.user != r.issue.Author && !r.repo.writable(r.user) {
		return notFound()
	}
	r.issue.Title, r.issue.Body = *cmp.Or(r.in.Title, &r.issue.Title), *cmp.Or(r.in.Body, &r.issue.Body)
	return http.StatusOK, restPull(r.issue)
}

func mergePull(r *request) (int, any) {
	if !r.repo.writable(r.user) {
		return notFound()
	}
	if r.in.SHA != "" && r.in.SHA != r.issue.HeadID {
		return http.StatusConflict, object{"message": "Head branch was modified. Review and try the merge again."}
	}
	if err := r.issue.Merge(cmp.Or(r.in.Method, "merge")); err != nil {
		return http.StatusMethodNotAllowed, object{"message": err.Error()}
	}
	return http.StatusOK, object{"sha": r.issue.MergedAs, "merged": true, "message": "Pull Request successfully merged"}
}

func createReview(r *request) (int, any) {
	state := map[string]string{"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}[r.in.Event]
	refuse := func(why string) (int, any) {
		return http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{why}}
	}
	if state != "COMMENTED" && r.user == r.issue.Author {
		return refuse("Can not approve or request changes on your own pull request")
	}
	for _, c := range r.in.Comments {
		if r.issue.hunk(c.Path, c.Line) == "" {
			return refuse("Line could not be resolved")
		}
	}
	for _, c := range r.in.Comments {
		_, _ = r.issue.Discuss(r.user, c.Path, c.Line, c.Body) // checked above
	}
	review := r.issue.Review(r.user, state, deref(r.in.Body))
	return http.StatusOK, object{"html_url": r.issue.URL() + "#" + review.ID, "state": state}
}

// page returns the items that a request asks for, and links to the next.
func (r *request) page(items []object) []object {
	query := r.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	n, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size = min(size, 100)
	if n*size < len(items) {
		query.Set("page", strconv.Itoa(n+1))
		r.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	return append([]object{}, items[min((n-1)*size, len(items)):min(n*size, len(items))]...)
}

func listCheckRuns(r *request) (int, any) {
	var runs []object
	for _, c := range r.repo.Checks[r.PathValue("ref")] {
		run := object{"id": c.id, "name": c.Name, "status": "in_progress", "output": object{"summary": c.Summary}, "app": object{"slug": "other"}}
		if c.Conclusion != "" {
			run["status"], run["conclusion"] = "completed", c.Conclusion
		}
		if c.Log != "" {
			run["app"] = object{"slug": "github-actions"}
		}
		if !c.Legacy {
			runs = append(runs, run)
		}
	}
	return http.StatusOK, object{"total_count": len(runs), "check_runs": r.page(runs)}
}

func listStatuses(r *request) (int, any) {
	var statuses []object
	for _, c := range r.repo.Checks[r.PathValue("ref")] {
		if c.Legacy {
			statuses = append(statuses, object{"id": c.id, "context": c.Name, "state": cmp.Or(c.Conclusion, "pending"), "description": c.Summary})
		}
	}
	return http.StatusOK, object{"total_count": len(statuses), "statuses": r.page(statuses)}
}

func redirectToLog(r *request) (int, any) {
	if r.repo.hub.nodes[r.PathValue("job_id")] == nil {
		return notFound()
	}
	r.header.Set("Location", "http://"+logHost+"/"+r.PathValue("job_id"))
	return http.StatusFound, nil
}

func (h *Hub) serveLog(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		h.t.Errorf("the token was sent to %s", r.Host)
	}
	if check, ok := h.nodes[r.URL.Path[1:]].(*Check); ok {
		_, _ = io.WriteString(w, check.Log) // the client may stop reading
	} else {
		http.NotFound(w, r)
	}
}
