package serve

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	methodInitialize = "initialize"
	methodCallTool   = "tools/call"
	methodCancelled  = "notifications/cancelled"
)

// maxRefused is how much of a refused message is recorded, in bytes.
const maxRefused = 64 << 10

// decode returns the one message that data holds, or the error to answer with.
func decode(data []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if !json.Valid(data) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not valid JSON"}
	}
	msg, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return nil, invalidRequest("not a valid JSON-RPC 2.0 message: %v", err)
	}
	if request, ok := msg.(*jsonrpc.Request); ok && request.Method == methodCallTool && !request.IsCall() {
		return nil, invalidRequest("a call needs an id")
	}
	return msg, nil
}

func invalidRequest(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

func tooLong(limit int64) *jsonrpc.Error {
	return invalidRequest("the message is longer than the limit of %d bytes", limit)
}

// errorReply answers a message, by its id if one can be made out, so that the
// client does not wait on.
func errorReply(message []byte, fault *jsonrpc.Error) []byte {
	reply := struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}{Version: "2.0", Error: fault}
	id := gjson.GetBytes(message, "id")
	if (id.Type == gjson.String || id.Type == gjson.Number) && fault.Code != jsonrpc.CodeParseError && json.Valid([]byte(id.Raw)) {
		reply.ID = json.RawMessage(id.Raw)
	}
	encoded, _ := json.Marshal(reply) // the id is valid, and the rest is ours
	return encoded
}

// paramsOf returns what to record of a refused message: its parameters if they
// can be made out, or else its start.
func paramsOf(message []byte) []byte {
	message = message[:min(len(message), maxRefused)]
	if params := gjson.GetBytes(message, "params"); params.IsObject() {
		return []byte(params.Raw)
	}
	return message
}

func toolNameIn(params []byte) string { return gjson.GetBytes(params, "name").Str }

// canceledID returns the request that the parameters of a cancellation name.
func canceledID(params []byte) jsonrpc.ID {
	id, _ := jsonrpc.MakeID(gjson.GetBytes(params, "requestId").Value()) // a bad id matches no request
	return id
}

// trim drops a byte order mark, and the space around a message.
func trim(message []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(message, []byte("\ufeff")))
}
