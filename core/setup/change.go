package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

// A change is a file and the text that it should have; nil if it should not exist.
type change struct {
	settingsFile
	after []byte
}

// plan works out each file's new text. Files of a project must lie in checkout.
func plan(targets []target, checkout string, remove bool) ([]*change, error) {
	var changes []*change
	for _, t := range targets {
		file, err := readSettings(t.path, checkout)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.path, err)
		}
		i := slices.IndexFunc(changes, func(ch *change) bool { return ch.real == file.real })
		if i < 0 {
			i, changes = len(changes), append(changes, &change{file, file.text})
		}
		edit := t.entry.add
		if remove {
			edit = t.entry.remove
		}
		if changes[i].after, err = editUTF8(changes[i].after, edit); err != nil {
			return nil, fmt.Errorf("%s: %w", t.path, err)
		}
	}
	for _, ch := range changes {
		if ch.after == nil {
			ch.after = ch.vacant()
		}
		if ch.info != nil && ch.info.Mode()&0o200 == 0 && ch.action() != Unchanged {
			return nil, fmt.Errorf("%s: the file is read-only; make it writable, then try again", ch.path)
		}
	}
	return changes, nil
}

// editUTF8 applies edit to the text that follows a byte order mark, if any.
func editUTF8(data []byte, edit func([]byte) ([]byte, error)) ([]byte, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("not UTF-8 text (it may be UTF-16); save it as UTF-8, then try again")
	}
	body, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	body, err := edit(body)
	if err != nil || !marked || body == nil {
		return body, err
	}
	return splice(body, 0, 0, byteOrderMark), nil
}

const byteOrderMark = "\uFEFF"

func (ch *change) action() Action {
	switch {
	case ch.text == nil && ch.after != nil:
		return Created
	case ch.text != nil && ch.after == nil:
		return Removed
	case bytes.Equal(ch.text, ch.after):
		return Unchanged
	}
	return Updated
}

func (ch *change) write() error {
	switch ch.action() {
	case Unchanged:
		return nil
	case Removed:
		return ch.delete()
	}
	return ch.replace(ch.after)
}

// preview returns the lines that change. Settings hold other servers' keys, so
// it shows no neighbouring lines, and masks and shortens those that it does.
func (ch *change) preview() string {
	const maxLine = 400
	var out strings.Builder
	_, hunks, _ := strings.Cut(string(diff.Diff("old", ch.text, "new", ch.after)), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] != '+' && line[0] != '-' {
			continue
		}
		masked, _ := secret.Mask(strings.TrimRight(line[1:], "\r\n"))
		fmt.Fprintf(&out, "%c%s\n", line[0], text.Visible(text.Clip(masked, maxLine)))
	}
	return out.String()
}
