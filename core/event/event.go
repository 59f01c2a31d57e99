// Package event defines the unit of memory and its JSON form.
//
// Every change is an immutable event. Its id is the hash of its header, which
// holds a salted hash of its body, so a purge can drop body and salt and leave
// the id valid. Header and body are kept as the bytes that were hashed, so an
// event from a newer version is passed on intact.
package event

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	fastjson "github.com/segmentio/encoding/json"

	"gcc-toolkit/core/op"
)

const (
	// Version is the format of the events that this program writes.
	Version = 1
	// MaxText bounds the text in one event, in bytes.
	MaxText = 1<<20 + 64<<10
	// MaxLine bounds an event's JSON form, in which a byte of text can take six.
	MaxLine = 8 << 20
	// MaxClock keeps clocks exact in every JSON reader.
	MaxClock = 1<<53 - 2

	maxReplaces = 1000
	saltSize    = 16
)

// Header is the part of an event that outlives a purge.
type Header struct {
	Version int    `json:"v"`
	Kind    Kind   `json:"kind"`
	Clone   string `json:"clone"` // public key of the clone that wrote it
	// Clock orders events. It is the time in microseconds, moved past every
	// event that the writer had seen, so a wrong clock cannot reorder history.
	Clock    int64 `json:"clock"`
	Time     Time  `json:"time"`
	Branch   Ref   `json:"branch,omitempty"`
	Replaces []ID  `json:"replaces,omitempty"`
	// Origin names what the event was imported from, and then alone decides its
	// id: importing the same thing again, in any clone, gives the same event.
	Origin  string `json:"origin,omitempty"`
	Private bool   `json:"private,omitempty"`
	Digest  string `json:"digest"`
}

// Event is a change to the memory.
type Event struct {
	ID ID
	Header
	RawHeader []byte
	Salt      []byte
	Body      []byte // nil once purged
	Masked    int    // credentials removed, if this process made the event

	content Content
}

// New seals content under a header. Credentials in content are masked in place
// first: this is the one way in, so none is ever stored.
func New(header Header, content Content) (*Event, error) {
	return NewImported(header, content, func([]byte) string { return header.Origin })
}

// NewImported is New for content that has no name but its own text. The origin
// is made from the masked body, so that it says nothing of a credential.
func NewImported(header Header, content Content, origin func(body []byte) string) (*Event, error) {
	masked, err := scrub(content)
	if err != nil {
		return nil, err
	}
	e := &Event{Header: header, Salt: make([]byte, saltSize), Masked: masked, content: content}
	_, _ = rand.Read(e.Salt) // never fails
	if e.Body, err = op.Marshal(content); err != nil {
		return nil, err
	}
	e.Version, e.Kind, e.Origin, e.Digest = Version, content.kind(), origin(e.Body), e.digest()
	if e.RawHeader, err = op.Marshal(&e.Header); err != nil {
		return nil, err
	}
	e.ID = e.identity()
	return e, e.check()
}

func (e *Event) digest() string {
	hash := sha256.New()
	hash.Write(e.Salt)
	hash.Write(e.Body)
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil))
}

func (e *Event) identity() ID {
	if e.Origin != "" {
		return OriginID(e.Origin)
	}
	return sha256.Sum256(e.RawHeader)
}

// OriginID returns the id of the event that was imported from origin.
func OriginID(origin string) ID { return sha256.Sum256([]byte("origin " + origin)) }

// Load rebuilds an event from parts that were checked when they were stored.
func Load(id ID, header, salt, body []byte) (*Event, error) {
	e := &Event{ID: id, RawHeader: header, Salt: salt, Body: body}
	if err := fastjson.Unmarshal(header, &e.Header); err != nil {
		return nil, fmt.Errorf("its header is malformed: %w", err)
	}
	return e, nil
}

// Purged returns e without its body.
func (e *Event) Purged() *Event {
	return &Event{ID: e.ID, Header: e.Header, RawHeader: e.RawHeader}
}

// Content returns the decoded body. It is nil if the body was purged, or is of
// a kind or version that this program does not know.
func (e *Event) Content() (Content, error) {
	if e.content != nil || e.Body == nil || e.Version != Version {
		return e.content, nil
	}
	content := e.Kind.newContent()
	if content == nil {
		return nil, nil
	}
	if err := fastjson.Unmarshal(e.Body, content); err != nil {
		return nil, fmt.Errorf("its body is malformed: %w", err)
	}
	e.content = content
	return content, nil
}

// AppendLine appends the event's JSON form and a newline.
func (e *Event) AppendLine(b []byte) []byte {
	b = append(append(b, `{"id":"`...), e.ID.String()...)
	b = append(append(b, `","header":`...), e.RawHeader...)
	if e.Body != nil {
		b = base64.StdEncoding.AppendEncode(append(b, `,"salt":"`...), e.Salt)
		b = append(append(b, `","body":`...), e.Body...)
	}
	return append(b, "}\n"...)
}

// Parse reads and verifies the JSON form of an event from any source.
func Parse(line []byte) (*Event, error) {
	if len(line) > MaxLine {
		return nil, fmt.Errorf("the event is larger than the limit of %d bytes", MaxLine)
	}
	var wire struct {
		ID     ID
		Header json.RawMessage
		Salt   []byte
		Body   json.RawMessage
	}
	// The standard decoder bounds nesting, which the faster one then need not.
	if err := json.Unmarshal(line, &wire); err != nil {
		return nil, fmt.Errorf("not an event: %w", err)
	}
	e, err := Load(wire.ID, wire.Header, wire.Salt, wire.Body)
	if err == nil {
		err = e.Verify()
	}
	if err != nil {
		return nil, fmt.Errorf("event %s is damaged: %w", wire.ID.Short(), err)
	}
	return e, nil
}

// Verify checks that the event is whole and well formed.
func (e *Event) Verify() error {
	switch {
	case e.ID != e.identity():
		return errors.New("its id does not match its header")
	case e.Body != nil && (len(e.Salt) != saltSize || e.Digest != e.digest()):
		return errors.New("its body does not match its header")
	case bytes.IndexByte(e.RawHeader, '\n') >= 0 || bytes.IndexByte(e.Body, '\n') >= 0:
		return errors.New("it spans several lines")
	}
	return e.check()
}

func (e *Event) check() error {
	switch {
	case e.Version < 1 || e.Kind == "":
		return errors.New("it has no version or kind")
	case e.Clock < 1 || e.Clock > MaxClock:
		return errors.New("its clock is out of range")
	case len(e.Replaces) > maxReplaces:
		return fmt.Errorf("it replaces more than %d events", maxReplaces)
	}
	if e.Version == Version && e.Kind.onBranch() {
		if err := e.Branch.check(); err != nil {
			return err
		}
	}
	content, err := e.Content()
	if content == nil {
		return err
	}
	if size := textSize(content); size > MaxText {
		return op.BadField(string(e.Kind), "holds %d bytes of text, over the limit of 1 MiB", size).
			Hintf("keep long output in a file, and name the file instead")
	}
	if content, ok := content.(interface{ check(*Header) error }); ok {
		return content.check(&e.Header)
	}
	return nil
}
