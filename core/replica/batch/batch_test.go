package batch_test

import (
	"bytes"
	"slices"
	"testing"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/replica/batch"
)

func sample(t testing.TB, n int) (events []*event.Event) {
	for i := range n {
		e, err := event.New(event.Header{Clock: int64(i + 1), Branch: event.Main}, &event.Checkpoint{Message: "one\r\ntwo"})
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, e)
	}
	return events
}

func TestEventsSurviveSplittingAndLineEnds(t *testing.T) {
	events := sample(t, 50)
	for _, size := range []int{1, 1000, batch.Size} {
		reader := &batch.Reader{Codec: batch.Plain{}}
		var got []*event.Event
		for lines := range batch.Split(slices.Values(events), size) {
			got = slices.AppendSeq(got, reader.File("ab/"+batch.Name(lines), bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))))
		}
		same := func(a, b *event.Event) bool { return a.ID == b.ID && bytes.Equal(a.Body, b.Body) }
		if !slices.EqualFunc(got, events, same) || reader.Refusals > 0 {
			t.Errorf("in batches of %d bytes, %d events came back: %q", size, len(got), reader.Refused)
		}
	}
}

func FuzzReader(f *testing.F) {
	for lines := range batch.Split(slices.Values(sample(f, 2)), batch.Size) {
		f.Add(bytes.Clone(lines))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := &batch.Reader{Codec: batch.Plain{}}
		for e := range reader.File(batch.Name(data), data) {
			if again, err := event.Parse(e.AppendLine(nil)); err != nil || again.ID != e.ID || e.Private {
				t.Fatalf("took in %q, which cannot be passed on: %v", data, err)
			}
		}
	})
}
