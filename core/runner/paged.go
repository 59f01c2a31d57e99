package runner

import "io"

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
