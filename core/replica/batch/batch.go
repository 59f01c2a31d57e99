// Package batch is the file in which events travel, on a remote or among a
// repository's tracked files: JSON Lines, named after its content.
package batch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"path"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
)

const (
	// Size is where a writer ends a batch.
	Size = 512 << 10
	// MaxSize is the most that a reader takes: a full batch, then the largest event.
	MaxSize = event.MaxLine + 2*Size
)

// ErrTooLarge refuses a batch over [MaxSize].
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)

// Codec turns the lines of a batch into a file, and back.
type Codec interface {
	Encode(lines []byte) (name string, data []byte, err error)
	// Decode fails unless name is the one that Encode gave to data.
	Decode(name string, data []byte) (lines []byte, err error)
}

// Plain is the codec that leaves lines as they are.
type Plain struct{}

// Name returns the name of a plain batch.
func Name(lines []byte) string { return fmt.Sprintf("%x.jsonl", sha256.Sum256(lines)) }

// Encode implements [Codec].
func (Plain) Encode(lines []byte) (string, []byte, error) { return Name(lines), lines, nil }

// Decode implements [Codec]. It undoes what a checkout may do to line ends.
func (Plain) Decode(name string, data []byte) ([]byte, error) {
	if name != Name(data) {
		if data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); name != Name(data) {
			return nil, errors.New("its name does not match its content")
		}
	}
	return data, nil
}

// Split yields the lines of events in batches of about size bytes, each with
// the number of its events. A batch is valid until the next.
func Split(events iter.Seq[*event.Event], size int) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		var lines []byte
		n := 0
		for e := range events {
			if lines, n = e.AppendLine(lines), n+1; len(lines) >= size {
				if !yield(lines, n) {
					return
				}
				lines, n = lines[:0], 0
			}
		}
		if n > 0 {
			yield(lines, n)
		}
	}
}

// Reader reads batches that anyone may have written. What is not sound is
// refused, by file or by line, and the rest is read.
type Reader struct {
	Codec Codec
	// Refused says what was refused and why, up to a limit.
	Refused []string
	// Refusals counts all that was.
	Refusals int
}

// Refuse records that a file, or a part of one, was left out.
func (r *Reader) Refuse(file string, why error) {
	const maxReasons = 10
	if r.Refusals++; len(r.Refused) < maxReasons {
		r.Refused = append(r.Refused, fmt.Sprintf("%.120q: %.300v", file, why))
	}
}

// Report hands notify a notice for each refusal.
func (r *Reader) Report(notify func(format string, args ...any), source string) {
	for _, reason := range r.Refused {
		notify("refused from %s: %s", source, reason)
	}
	if more := r.Refusals - len(r.Refused); more > 0 {
		notify("refused %d more from %s", more, source)
	}
}

// Events yields the sound events of blobs. Only a failure to read them ends it.
func (r *Reader) Events(blobs iter.Seq2[git.Blob, error]) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		for blob, err := range blobs {
			if err != nil {
				yield(nil, err)
				return
			}
			for e := range r.File(blob.Path, blob.Data) {
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

// File yields the sound events of one batch. Nil data stands for too much.
func (r *Reader) File(file string, data []byte) iter.Seq[*event.Event] {
	return func(yield func(*event.Event) bool) {
		if data == nil {
			r.Refuse(file, ErrTooLarge)
			return
		}
		lines, err := r.Codec.Decode(path.Base(file), data)
		if err != nil {
			r.Refuse(file, err)
			return
		}
		const maxFaults = 100 // so that megabytes of rubbish are refused quickly
		n, faults := 0, 0
		for line := range bytes.Lines(lines) {
			n++
			e, err := event.Parse(line)
			if err == nil && e.Private {
				err = fmt.Errorf("event %s is marked private, and so cannot be shared", e.ID.Short())
			}
			if err != nil {
				r.Refuse(file, fmt.Errorf("line %d: %w", n, err))
				faults++
			}
			if faults == maxFaults || err == nil && !yield(e) {
				return
			}
		}
	}
}
