package chaintools

import (
	"fmt"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestOneWalletWritesFromManyGoroutinesAndProcesses(t *testing.T) {
	t.Parallel()
	const calls, commands = 40, 10
	w := world.New(t)
	a := maintainer(t, w)
	servers := [2]*e2e.Client{a.Serve("git-gitopia", "mcp"), a.Serve("git-gitopia", "mcp")}
	results := make([]gjson.Result, calls+commands)
	var writers sync.WaitGroup
	for i := range results {
		writers.Go(func() {
			if i >= calls {
				results[i] = run(a, "issue", "create", "--title", "The same title")
				return
			}
			out, _ := servers[i%2].Call("create_issue", fmt.Sprintf(`{"title":"Number %d"}`, i%5))
			results[i] = gjson.Parse(out)
		})
	}
	writers.Wait()
	numbers := map[string]bool{}
	for _, result := range results {
		numbers[expect(t, result, "status", "success").Get("issue_iid").Str] = true
	}
	if len(numbers) != len(results) {
		t.Errorf("%d writes made %d issues", len(results), len(numbers))
	}
}

func TestAHeldTransactionIsSentOnceWhoeverConfirmsIt(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := maintainer(t, w)
	id := run(a, fund...).Get("pending_id").Str
	var people sync.WaitGroup
	for range 6 {
		people.Go(func() { run(a, "tx", "confirm", id) })
	}
	people.Wait()
	expectBounties(t, w, a, 1)
	expect(t, run(a, "tx", "list"), "data.#", "0")
}

func TestTheRateLimitAndTheAllowanceHoldUnderARace(t *testing.T) {
	t.Parallel()
	for variable, value := range map[string]string{"CHAIN_TX_PER_HOUR": "2", "GITOPIA_ALLOWANCE": "12LORE"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a := patron(t, w)
			a.Setenv(variable, value)
			var agents sync.WaitGroup
			for range 6 {
				agents.Go(func() { run(a, fund...) })
			}
			agents.Wait()
			expectBounties(t, w, a, 2)
		})
	}
}
