package chaintools

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestAPersonIsAskedThroughTheClient(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-06-18", ""} {
		t.Run("revision "+revision, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a := maintainer(t, w)
			answers, questions := make(chan *mcp.ElicitResult, 1), make(chan string, 1)
			client := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					questions <- r.Params.Message
					return <-answers, nil
				},
			})
			session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: a.Command("git-gitopia", "mcp")}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			answering := func(action string, approve bool) gjson.Result {
				answers <- &mcp.ElicitResult{Action: action, Content: map[string]any{"approve": approve}}
				out, _ := (&e2e.Client{ClientSession: session}).Call("create_bounty", `{"issue_iid":1,"amount":["5LORE"]}`)
				if question := <-questions; !strings.Contains(question, "Put 5 LORE in escrow") || !strings.Contains(question, a.Address) {
					t.Errorf("the question was %q", question)
				}
				return gjson.Parse(out)
			}

			expect(t, answering("decline", true), "code", "APPROVAL_ERROR")
			expect(t, answering("accept", false), "code", "APPROVAL_ERROR")
			expect(t, run(a, "tx", "list"), "data.#", "0")
			expect(t, answering("cancel", true), "approval_required", "true")
			expectBounties(t, w, a, 0)
			expect(t, answering("accept", true), "message", "holds 5 LORE")
			expectBounties(t, w, a, 1)
			expect(t, run(a, "tx", "list"), "data.#", "0")
		})
	}
}
