package memory

import (
	"bufio"
	"cmp"
	"context"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/workspace"
)

var exportOp = op.New(op.Spec{
	Command:  "export",
	Summary:  "Write every event as JSON Lines, for a backup or another tool.",
	Doc:      "Importing the result loses nothing. Events are sealed by their hashes, so they cannot be redacted.",
	Examples: []string{"export --private > memory.jsonl"},
}, workspace.Reading(export))

type exportInput struct {
	op.Where
	Private bool `json:"-" cli:"--private --include-private" usage:"include private entries"`
}

func export(ctx context.Context, m *workspace.Memory, in *exportInput) (op.Streamed, error) {
	out := bufio.NewWriterSize(m.Call.Terminal.Out, 64<<10)
	withheld := 0
	for seq, e := range m.Events(0) {
		if e.Private && !in.Private {
			withheld++
			continue
		}
		if _, err := out.Write(e.AppendLine(out.AvailableBuffer())); err != nil {
			return op.Streamed{}, err
		}
		m.Call.Progress(seq, m.Seq())
	}
	if withheld > 0 {
		m.Call.Notify("left out %d private events; --private includes them", withheld)
	}
	return op.Streamed{}, cmp.Or(ctx.Err(), out.Flush())
}
