package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
)

// File is a blob, and the path that some tree gives it.
type File struct {
	ID, Path string
}

// Blob is a file with its content.
type Blob struct {
	File
	Size int64
	Data []byte // nil if Size is over the limit
}

// Blobs yields the content of files in their order, holding one at a time and
// none larger than limit. Objects of other types are passed over.
func (r Runner) Blobs(ctx context.Context, files []File, limit int64) iter.Seq2[Blob, error] {
	return func(yield func(Blob, error) bool) {
		if len(files) == 0 {
			return
		}
		var ids strings.Builder
		for _, file := range files {
			ids.WriteString(file.ID + "\n")
		}
		r.Stdin = strings.NewReader(ids.String())
		pipe, w := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			w.CloseWithError(r.Stream(ctx, w, "cat-file", "--batch", "--buffer"))
		}()
		defer func() { pipe.Close(); <-done }()

		out := bufio.NewReader(pipe)
		for _, file := range files {
			blob, kind, err := readObject(out, file, limit)
			if (kind == "blob" || err != nil) && !yield(blob, err) || err != nil {
				return
			}
		}
	}
}

func readObject(out *bufio.Reader, file File, limit int64) (blob Blob, kind string, err error) {
	blob.File = file
	header, err := out.ReadString('\n')
	if err != nil {
		return blob, "", err
	}
	if _, err := fmt.Sscanf(header, "%s %s %d", new(string), &kind, &blob.Size); err != nil {
		return blob, "", &Error{Command: "cat-file", Stderr: strings.TrimSpace(header)}
	}
	skip := blob.Size + 1 // a newline follows the content
	if blob.Size <= limit {
		blob.Data, skip = make([]byte, blob.Size), 1
		if _, err := io.ReadFull(out, blob.Data); err != nil {
			return blob, kind, err
		}
	}
	_, err = io.CopyN(io.Discard, out, skip)
	return blob, kind, err
}
