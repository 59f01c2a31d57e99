package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// maxLine is the longest line that is read. A server takes no request that
// comes near it.
const maxLine = 256 << 20

var errNotALog = errors.New("it does not end like an audit log; name another file, or move this one aside")

// tail is where the next line goes.
type tail struct {
	file fs.FileInfo
	size int64
	hash string // of the last line; "" if there is none

	unterminated bool   // the last line is whole, but for its newline
	torn         []byte // what follows size: a line that a crash cut short
}

// findEnd reads the end of the locked file, unless this process wrote it.
func (l *Log) findEnd(f *os.File) (tail, error) {
	info, err := f.Stat()
	if err != nil {
		return tail{}, err
	}
	if !info.Mode().IsRegular() {
		return tail{}, errors.New("it is not a regular file")
	}
	if l.end.file != nil && os.SameFile(info, l.end.file) && info.Size() == l.end.size {
		return l.end, nil
	}
	end := tail{file: info, size: info.Size()}
	line, start, err := lastLine(f, end.size)
	if end.unterminated = len(line) > 0 && line[len(line)-1] != '\n'; end.unterminated && isTorn(line) {
		end.size, end.torn, end.unterminated = start, line, false
		line, _, err = lastLine(f, start)
	}
	if err != nil || len(line) == 0 {
		return end, err
	}
	last, err := parseObject(line, nil)
	if err != nil || last.text("event_type") == "" {
		return end, errNotALog
	}
	// A log that is signed only in part could never be verified.
	switch signed := last.text(signatureKey) != ""; {
	case signed && l.key == nil:
		return end, errors.New("its lines are signed; give a signing key, or name another file")
	case !signed && l.key != nil:
		return end, errors.New("its lines are not signed; move it aside, so that a signed log can start")
	}
	end.hash = last.text(hashKey)
	return end, nil
}

// isTorn reports whether line is the start of one of ours, or the zeros that a
// file system leaves of a write that it lost.
func isTorn(line []byte) bool {
	if _, err := parseObject(line, nil); err == nil {
		return false
	}
	line = bytes.TrimRight(line, "\x00")
	for _, opening := range []string{`{"client": `, `{"event_`} {
		if n := min(len(line), len(opening)); string(line[:n]) == opening[:n] {
			return true
		}
	}
	return false
}

// lastLine returns the last line before size that is not blank, with whatever
// ends it, and where it starts.
func lastLine(f *os.File, size int64) (line []byte, start int64, err error) {
	for window := int64(16 << 10); window <= maxLine; window *= 4 {
		from := max(size-window, 0)
		data := make([]byte, size-from)
		if _, err := f.ReadAt(data, from); err != nil {
			return nil, 0, err
		}
		content := bytes.TrimRight(data, " \t\r\n")
		switch i := bytes.LastIndexByte(content, '\n'); {
		case from == 0 && len(content) == 0:
			return nil, 0, nil
		case from == 0 || i >= 0:
			return data[i+1:], from + int64(i+1), nil
		}
	}
	return nil, 0, fmt.Errorf("its last line is longer than %d bytes", maxLine)
}
