package sqlite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
)

// The sizes in SQLite's file format, https://sqlite.org/fileformat.html.
const (
	pageSize    = 4096 // the default, which no store changes
	logHeader   = 32
	frameHeader = 24
)

// Wreck is a database read page by page, without SQLite, which gives up on the
// whole of a file whose first page is bad or whose end is missing.
type Wreck struct {
	file   *os.File
	pages  uint32
	logged map[uint32][]byte
}

// OpenWreck opens a database, and its log if it has one. No connection of this
// process may have them open.
func OpenWreck(path string) (*Wreck, error) {
	log, err := os.ReadFile(path + "-wal")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	w := &Wreck{pages: uint32((info.Size() + pageSize - 1) / pageSize), logged: map[uint32][]byte{}}
	w.replay(log)
	w.file, err = os.Open(path)
	return w, err
}

// Close closes the file.
func (w *Wreck) Close() error { return w.file.Close() }

// replay takes the pages of the transactions that the log has committed.
func (w *Wreck) replay(log []byte) {
	const frameSize = frameHeader + pageSize
	pending := logHeader
	for at := logHeader; at+frameSize <= len(log) && bytes.Equal(log[at+8:at+16], log[16:24]); at += frameSize {
		for commits := binary.BigEndian.Uint32(log[at+4:]) != 0; commits && pending <= at; pending += frameSize {
			w.logged[binary.BigEndian.Uint32(log[pending:])] = log[pending+frameHeader : pending+frameSize]
		}
	}
}

// page returns zeros for what cannot be read.
func (w *Wreck) page(number uint32) []byte {
	page, ok := w.logged[number]
	if !ok {
		page = make([]byte, pageSize)
		_, _ = w.file.ReadAt(page, (int64(number)-1)*pageSize)
	}
	return page
}

// Cell is the place of a row.
type Cell struct {
	page   uint32
	offset uint16
}

// Cells yields whatever looks like a row of any table that has row ids, perhaps
// more than once and perhaps since deleted. The caller must verify it.
func (w *Wreck) Cells(yield func(Cell) bool) {
	const tableLeaf, pointers = 13, 8
	visit := func(number uint32) bool {
		page := w.page(number)
		count := min(int(binary.BigEndian.Uint16(page[3:])), (pageSize-pointers)/2)
		for i := 0; i < count && page[0] == tableLeaf; i++ {
			if !yield(Cell{number, binary.BigEndian.Uint16(page[pointers+2*i:])}) {
				return false
			}
		}
		return true
	}
	for number := uint32(1); number <= w.pages; number++ {
		if !visit(number) {
			return
		}
	}
	for number := range w.logged {
		if number > w.pages && !visit(number) {
			return
		}
	}
}

// Row returns a row's id, and the bytes of each column: nil for one that is
// null. There are no columns if it is malformed or longer than limit.
func (w *Wreck) Row(c Cell, limit int) (id int64, columns [][]byte) {
	size, rest := varint(w.page(c.page)[min(c.offset, pageSize):])
	rowID, rest := varint(rest)
	if size > uint64(limit) {
		return 0, nil
	}
	return int64(rowID), record(w.payload(rest, int(size)))
}

// payload gathers a row from its cell, and from the pages that it spills onto.
func (w *Wreck) payload(cell []byte, size int) []byte {
	const link, most, least = 4, pageSize - 35, (pageSize-12)*32/255 - 23
	if size <= most {
		return cell[:min(size, len(cell))]
	}
	local := least + (size-least)%(pageSize-link)
	if local > most {
		local = least
	}
	if len(cell) < local+link {
		return nil
	}
	payload := bytes.Clone(cell[:local])
	for next := binary.BigEndian.Uint32(cell[local:]); next != 0 && len(payload) < size; {
		page := w.page(next)
		next, payload = binary.BigEndian.Uint32(page), append(payload, page[link:]...)
	}
	return payload
}

func record(payload []byte) (columns [][]byte) {
	headerSize, rest := varint(payload)
	start := uint64(len(payload) - len(rest))
	if headerSize < start || headerSize > uint64(len(payload)) {
		return nil
	}
	for types, values := payload[start:headerSize], payload[headerSize:]; len(types) > 0; {
		var kind uint64
		kind, types = varint(types)
		size := (kind - 12) / 2 // of a text or a blob
		if kind < 12 {
			size = [12]uint64{1: 1, 2, 3, 4, 6, 8, 8}[kind]
		}
		switch {
		case size > uint64(len(values)):
			return nil
		case kind == 0:
			columns = append(columns, nil)
		default:
			columns, values = append(columns, values[:size:size]), values[size:]
		}
	}
	return columns
}

func varint(b []byte) (n uint64, rest []byte) {
	for i, c := range b {
		if i == 8 {
			return n<<8 | uint64(c), b[9:]
		}
		if n = n<<7 | uint64(c&0x7f); c < 0x80 {
			return n, b[i+1:]
		}
	}
	return n, nil
}
