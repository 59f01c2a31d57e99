package codelink

import (
	"bytes"
	"hash/fnv"
)

// filterOf returns a Bloom filter of the lines of a text, or nil if it is not
// text, or has too many for one to tell much.
func filterOf(content []byte) []byte {
	lines := bytes.Count(content, []byte("\n")) + 1
	if len(content) == 0 || lines > 2*maxFilter || bytes.IndexByte(content, 0) >= 0 {
		return nil
	}
	filter := make([]byte, min(max(32, lines*3/2), maxFilter))
	for line := range bytes.Lines(content) {
		for _, bit := range bitsOf(line, len(filter)) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return filter
}

// holds reports whether a filter has a line, with a small chance of a false yes.
func holds(filter, line []byte) bool {
	for _, bit := range bitsOf(line, len(filter)) {
		if filter[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bitsOf ignores indentation, so that wrapping a line in a block keeps it the same.
func bitsOf(line []byte, size int) (bits [4]int) {
	hash := fnv.New64a()
	hash.Write(bytes.TrimSpace(line))
	mixed := hash.Sum64() * 0x9e3779b97f4a7c15 // FNV alone leaves the high bits alike for lines that end alike
	for i := range bits {
		bits[i] = int(mixed>>(16*i)&0xffff) % (8 * size)
	}
	return bits
}
