package serve

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/core/op"
)

// answerSchema is a form with one box. A client that accepts forms unseen
// leaves it unticked.
const answerSchema = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Approve"}},"required":["approve"]}`

// questions is the reply that has a client ask its user, and then call again.
type questions struct {
	mcp.ResultBase
	Type     string              `json:"resultType"`
	Requests mcp.InputRequestMap `json:"inputRequests"`
}

// enableAsking sets [op.Call.Ask] if the client can show a form. The result is
// the reply to give for [op.ErrAsked].
func enableAsking(c *op.Call, req *mcp.CallToolRequest) *questions {
	can := req.ClientCapabilities()
	if can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil {
		return nil
	}
	stateless := req.ProtocolVersion() >= statelessRevision
	if c.Shared && !stateless {
		return nil // a reply over HTTP is one message, with no room for a request
	}
	asked := &questions{Type: "input_required"}
	c.Ask = func(ctx context.Context, key, question string) (bool, error) {
		form := &mcp.ElicitParams{Mode: "form", Message: question, RequestedSchema: json.RawMessage(answerSchema)}
		if !stateless {
			return readAnswer(req.Session.Elicit(ctx, form))
		}
		if answer, ok := req.Params.InputResponses[key].(*mcp.ElicitResult); ok {
			return readAnswer(answer, nil)
		}
		asked.Requests = mcp.InputRequestMap{key: form}
		return false, op.ErrAsked
	}
	return asked
}

func readAnswer(answer *mcp.ElicitResult, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	if approve, filled := answer.Content["approve"].(bool); answer.Action == "decline" || answer.Action == "accept" && filled {
		return approve && answer.Action == "accept", nil
	}
	return false, errors.New("the question was dismissed")
}
