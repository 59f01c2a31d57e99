package github_test

import (
	"testing"

	"gcc-toolkit/e2e/hub"
)

// proposed is a world in which the maintainer has opened pull request 2 for issue 1.
func proposed(t *testing.T) (*world, *person, *hub.Issue) {
	w := newWorld(t)
	w.report()
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")
	return w, w.maintainer, w.repo.Issues[1]
}

func TestTidyFollowsAReplacedPullRequest(t *testing.T) {
	w, p, first := proposed(t)
	first.Closed = true
	second, err := w.repo.Propose("maintainer", "Again", "", w.repo, branch, "main")
	if err != nil {
		t.Fatal(err)
	}
	p.gcc("tidy").is("branches", "[]")
	p.gcc("pr", "merge", "--method", "squash")
	p.gcc("tidy").is("branches.0.merged", "true").has("branches.0.outcome", second.URL())
}
