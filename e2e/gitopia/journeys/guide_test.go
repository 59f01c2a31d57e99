//go:build unix

package journeys

import (
	"path/filepath"
	"testing"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestTheGuide(t *testing.T) {
	t.Parallel()
	w := world.Private(t, world.Options{}) // since it lists the whole chain's bounties
	maintainer, newcomer := newPerson(w.User(), false), newPerson(w.Stranger(), false)
	examples := e2e.Examples(t, "docs/gitopia.md", "chain")
	if len(examples) != 8 {
		t.Fatalf("the guide has %d examples", len(examples))
	}
	follow := func(p *person, example int) {
		held := p.run("tx", "list").Get("data.0.pending_id").Str
		p.Follow(examples[example], "maintainer/", maintainer.Name+"/", "confirm ID", "confirm "+held)
	}
	follow(newcomer, 0)
	follow(maintainer, 1)
	maintainer.Dir = filepath.Join(maintainer.Dir, "widgets")
	follow(maintainer, 2)
	follow(newcomer, 3)
	follow(maintainer, 4)
	follow(newcomer, 5)
	follow(maintainer, 6)
	follow(maintainer, 2)
	newcomer.Dir = filepath.Join(newcomer.Dir, "widgets")
	follow(newcomer, 7)
	newcomer.expect(newcomer.run("balance"), "data.balance", "5 LORE")
}

func TestThePagesOnGitAndOnMoney(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	w.NeedProposals()
	p := newPerson(w.User(), false)
	p.run("repo", "bootstrap", "widgets", "--add-readme")
	p.run("issue", "create", "-R", p.Name+"/widgets", "--title", "The total is wrong")
	p.Dir = filepath.Join(p.Dir, "widgets")
	// The link goes where only this person finds it.
	for _, page := range []string{"docs/gitopia-money.md", "docs/gitopia-git.md"} {
		p.Follow(e2e.Examples(t, page, "chain")[0], "maintainer/", p.Name+"/", "install-helper", `install-helper ~; PATH=$PATH:~`)
	}
	p.expect(p.run("pr", "view", "1"), "data.state", "MERGED")
}
