package app

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// progressBar appears on a terminal once work has lasted a second.
type progressBar struct {
	out   *os.File
	next  time.Time
	shown bool
}

func newProgressBar(out *os.File) *progressBar {
	return &progressBar{out: out, next: time.Now().Add(time.Second)}
}

func (b *progressBar) update(done, total int64) {
	const width = 30
	if time.Now().Before(b.next) || !isTerminal(b.out) {
		return
	}
	b.next, b.shown = time.Now().Add(100*time.Millisecond), true
	if total <= 0 {
		fmt.Fprintf(b.out, "\r%d done", done)
		return
	}
	done = min(done, total)
	fmt.Fprintf(b.out, "\r[%-*s] %3d%%", width, strings.Repeat("=", int(width*done/total)), 100*done/total)
}

func (b *progressBar) clear() {
	if b.shown {
		fmt.Fprint(b.out, "\r\x1b[K")
	}
}
