package runner

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/op"
)

// page is a part of a stream.
type page struct {
	data       []byte
	next       string // FILE.OFFSET.VIEW
	left, lost int64  // the bytes after it that can be paged, and that cannot
}

// cutPage ends a full page after a record, a line or at least a character.
func cutPage(b []byte) []byte {
	if len(b) <= pageSize {
		return b
	}
	for _, end := range []byte{0, '\n'} {
		if i := bytes.LastIndexByte(b[:pageSize], end); i >= pageSize/4 {
			return b[:i+1]
		}
	}
	end := pageSize
	for end > pageSize-utf8.UTFMax && !utf8.RuneStart(b[end]) {
		end--
	}
	return b[:end]
}

// readPage returns the page that a cursor points to, and the view of it.
func readPage(cursor string) (p page, view string, err error) {
	gone := op.BadField("page", "%.60q is not known", cursor).Hintf("give next_page as it came; output is kept for an hour")
	name, rest, _ := strings.Cut(strings.TrimSpace(cursor), ".")
	start, view, _ := strings.Cut(rest, ".")
	offset, badOffset := strconv.ParseUint(start, 10, 62)
	dir, err := keptDir()
	if err != nil || badOffset != nil {
		return p, "", gone
	}
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return p, "", gone
	}
	defer file.Close()
	data := make([]byte, pageSize+1)
	n, err := file.ReadAt(data, int64(offset))
	info, statErr := file.Stat()
	if statErr != nil || err != nil && !errors.Is(err, io.EOF) {
		return p, "", gone
	}
	p.data = cutPage(data[:n])
	end := int64(offset) + int64(len(p.data))
	if end < info.Size() {
		p.next, p.left = fmt.Sprintf("%s.%d.%s", name, end, view), info.Size()-end
	}
	return p, view, nil
}

// encode returns b as text that JSON can carry without loss, and the name of
// the encoding if one was needed.
func encode(b []byte) (text, encoding string) {
	switch {
	case utf8.Valid(b):
		return string(b), ""
	case bytes.IndexByte(b, 0) >= 0:
		return base64.StdEncoding.EncodeToString(b), "base64"
	}
	var out strings.Builder
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, b[0])
		case r == '\\':
			out.WriteString(`\\`)
		default:
			out.WriteRune(r)
		}
		b = b[size:]
	}
	return out.String(), "escaped"
}

// Paged is a page of long text, for operations other than the runners.
type Paged struct {
	Content   string `json:"content"`
	Encoding  string `json:"encoding,omitempty"`
	NextPage  string `json:"next_page,omitempty"`
	BytesLeft int64  `json:"bytes_left,omitempty"`
	BytesLost int64  `json:"bytes_lost,omitempty"` // past what is kept
}

// FirstPage keeps what write writes, masked, and returns its first page.
func FirstPage(write func(io.Writer) error) (Paged, error) {
	var c capture
	err := write(&c)
	return c.finish("").public(), err
}

// NextPage returns the page that a [Paged.NextPage] points to.
func NextPage(cursor string) (Paged, error) {
	p, _, err := readPage(cursor)
	return p.public(), err
}

func (p page) public() Paged {
	content, encoding := encode(p.data)
	return Paged{content, encoding, p.next, p.left, p.lost}
}
