//go:build interop && unix

package github_test

import (
	"testing"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/hub"
)

func TestTheGuide(t *testing.T) {
	w := newWorld(t)
	for range 12 {
		w.report()
	}
	w.repo.Writers = []string{"colleague"}
	examples := e2e.Examples(t, "docs/github.md", "hub")
	equal(t, "examples", len(examples), 2)

	// The change is made once the work has started, and its checks pass at once.
	w.Inspect = func(hub.Exchange) {
		if len(w.repo.Issues) == 13 && len(w.repo.Checks) == 0 {
			w.repo.Issues[12].AddCheck(hub.Check{Name: "test", Conclusion: "success"})
		}
	}
	w.maintainer.Env = append(w.maintainer.Env, "CHANGE="+guarded)
	w.maintainer.Follow(examples[0], "git commit -am", `printf %s "$CHANGE" >cart.go && git commit -am`)

	thread, err := w.repo.Issues[12].Discuss("reviewer", "cart.go", 7, "Sum them all")
	if err != nil {
		t.Fatal(err)
	}
	colleague := w.clone("colleague", w.repo)
	colleague.Follow(examples[1], "PRRT_kwDOA", thread.ID)
	equal(t, "issue closed", w.repo.Issues[11].Closed, true)
	contains(t, colleague.Run("git-gcc", "why", "cart.go:4"), "Guard the total", w.repo.Issues[12].URL())
}
