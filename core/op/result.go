package op

import (
	"bytes"
	"encoding/json"
)

// Result is the output of an operation.
type Result interface {
	// Text writes the result for a person.
	Text(*Page)
}

// Done is embedded in every output.
type Done struct {
	Message string `json:"message"`
}

// Text shows the message. Outputs with more to say override it.
func (d Done) Text(p *Page) { p.Line("%s", d.Message) }

// Bare is a result whose text over MCP is a document, not the result's JSON.
type Bare interface{ Bare() string }

// Meta is what an MCP result says about the call itself.
type Meta struct {
	Code          Code     `json:"code,omitempty"` // of a failure, as [Spec.Codes] has it
	CorrelationID string   `json:"correlation_id,omitempty"`
	Requested     string   `json:"directory_requested,omitempty"`
	Resolved      string   `json:"directory_resolved,omitempty"`
	Ignored       []string `json:"ignored_arguments,omitempty"`
	// The command line shows these, and the code.
	Notices []string `json:"notices,omitempty"`
}

// Encode returns the structured form of a call's outcome: one JSON object.
func Encode(result Result, err error, meta Meta) ([]byte, error) {
	if err == nil {
		return Join(json.RawMessage(`{"status":"success"}`), result, meta)
	}
	e := AsError(err)
	if e.Details == nil {
		e.Details = struct{}{}
	}
	failure := struct {
		Status  string `json:"status"`
		Code    Code   `json:"error_code"`
		Message string `json:"message"`
		Hint    string `json:"suggestion"`
		Details any    `json:"details"`
	}{"error", e.Code, e.Message, e.Hint, e.Details}
	if e.Partial == nil {
		return Join(failure, meta)
	}
	return Join(failure, e.Partial, meta)
}

// Join encodes values as one object. Their keys must differ.
func Join(values ...any) ([]byte, error) {
	joined := []byte{'{'}
	for _, value := range values {
		object, err := Marshal(value)
		if err != nil {
			return nil, err
		}
		if members := object[1 : len(object)-1]; len(members) > 0 {
			joined = append(append(joined, members...), ',')
		}
	}
	joined[len(joined)-1] = '}'
	return joined, nil
}

// Marshal encodes value compactly, leaving <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

// NonNil returns list, made to encode as [] rather than null.
func NonNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Streamed is the output of an operation that used the [Terminal] itself, so
// that nothing more must be printed.
type Streamed struct{ Done }

// Status names a call's outcome, as its structured form does.
func Status(failure error) string {
	if failure != nil {
		return "error"
	}
	return "success"
}
