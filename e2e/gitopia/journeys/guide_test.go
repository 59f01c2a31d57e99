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
	follow(newcomer, 7)
	newcomer.expect(newcomer.run("balance"), "data.balance", "5 LORE")
}
