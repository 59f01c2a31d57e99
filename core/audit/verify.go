package audit

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// keys are what a log may have been signed with.
type keys struct {
	single []byte
	ring   map[string][]byte
}

func parseKeyring(content string) (map[string][]byte, error) {
	members, err := parseObject([]byte(content), nil)
	if err != nil {
		return nil, err
	}
	ring := map[string][]byte{}
	for _, m := range members {
		id, key := strings.TrimSpace(m.key), strings.TrimSpace(object{m}.text(m.key))
		switch {
		case id == "" || key == "":
			return nil, fmt.Errorf("the entry %.60q needs both an id and a key, as text", m.key)
		case ring[id] != nil:
			return nil, fmt.Errorf("it has the id %.60q twice", id)
		}
		ring[id] = []byte(key)
	}
	if len(ring) == 0 {
		return nil, errors.New("it holds no key")
	}
	return ring, nil
}

// find returns the key for a line that bears this id, or nil.
func (k keys) find(id string) []byte {
	if id != "" && k.ring != nil {
		return k.ring[id]
	}
	if k.single == nil && len(k.ring) == 1 {
		for _, only := range k.ring {
			return only
		}
	}
	return k.single
}

// fault is the details of the first line that fails.
type fault struct {
	Line       int    `json:"line_number"`
	Expected   string `json:"expected_event_sha256,omitempty"`
	Calculated string `json:"calculated_event_sha256,omitempty"`
	*brokenLink
}

type brokenLink struct {
	Want *string `json:"expected_prev_event_sha256"`
	Got  *string `json:"actual_prev_event_sha256"`
}

func (f fault) errorf(format string, args ...any) *op.Error {
	return op.Errorf(op.InvalidInput, "line %d %s", f.Line, fmt.Sprintf(format, args...)).With(f).
		Hintf("the log was changed or damaged there; compare it with a copy")
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// verify checks every line of a log, and that one of them has the hash
// recorded, if that is given. It returns their number and the last one's hash.
func verify(r io.Reader, k keys, recorded string) (entries int, head string, err error) {
	lines := bufio.NewScanner(text.NewReader(r))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	reached, number := recorded == "", 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if head, err = verifyLine(lines.Bytes(), number, head, k); err != nil {
			return 0, "", err
		}
		entries++
		reached = reached || head == recorded
	}
	switch {
	case lines.Err() != nil:
		return 0, "", fault{Line: number}.errorf("cannot be read: %v", lines.Err())
	case entries == 0:
		return 0, "", op.Errorf(op.InvalidInput, "the log has no entries").Hintf("if the server has answered calls, the log was emptied")
	case !reached:
		return 0, "", fault{Line: number, Expected: recorded}.errorf("is missing: the log ends before the recorded head").
			Hintf("its end was cut off, or the head belongs to another log")
	}
	return entries, head, nil
}

func verifyLine(line []byte, number int, previous string, k keys) (hash string, err error) {
	at := fault{Line: number}
	o, err := parseObject(line, nil)
	if err != nil {
		return "", at.errorf("is not an entry: %v", err)
	}
	hash, signature, id := o.text(hashKey), o.text(signatureKey), o.text(keyIDKey)
	if hash == "" || signature == "" {
		return "", at.errorf("is not signed").Hintf("only a log that was written with a signing key can be verified")
	}
	if link := o.text(previousKey); link != previous {
		at.brokenLink = &brokenLink{orNull(previous), orNull(link)}
		return "", at.errorf("does not follow the line before it").Hintf("lines were removed, added or moved there; compare the log with a copy")
	}
	canonical := slices.DeleteFunc(o, func(m member) bool { return m.key == hashKey || m.key == signatureKey }).appendTo(nil)
	if calculated := digest(canonical); calculated != hash {
		at.Expected, at.Calculated = hash, calculated
		return "", at.errorf("does not match its hash")
	}
	switch key := k.find(id); {
	case key == nil && id == "":
		return "", at.errorf("names no key, and the keyring has several").Hintf("give that line's key with --signing-key-file")
	case key == nil:
		return "", at.errorf("is signed with the key %.60q, which the keyring lacks", id).Hintf("add that key to the keyring")
	case !hmac.Equal([]byte(sign(key, canonical)), []byte(signature)):
		return "", at.errorf("does not match its signature").Hintf("it was forged or signed with another key; after a rotation, give --signing-keyring-file")
	}
	return hash, nil
}
