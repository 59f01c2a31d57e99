package memory

import (
	"bufio"
	"cmp"
	"context"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var exportOp = op.New(op.Spec{
	Command: "export",
	Summary: "Write every event as JSON Lines, or the memory as a gcc-mcp store.",
	Doc: "Importing the lines loses nothing. Events are sealed by their hashes, so they cannot be redacted.\n" +
		"--format gcc-mcp makes FOLDER/.GCC, which must not exist, and says what that format cannot hold.",
	Examples: []string{"export --private > memory.jsonl", "export --format gcc-mcp ../moved"},
	Effect:   op.LocalWrite,
}, workspace.Reading(export))

const legacyFormat = "gcc-mcp"

type exportInput struct {
	op.Where
	Into    string `json:"-" cli:"FOLDER" usage:"for gcc-mcp, the folder to make .GCC in"`
	Format  string `json:"-" cli:"--format" enum:"jsonl,gcc-mcp" default:"jsonl" usage:"what to write"`
	Private bool   `json:"-" cli:"--private --include-private" usage:"include private entries"`
}

func (in *exportInput) Effect() op.Effect {
	if in.Format == legacyFormat {
		return op.LocalWrite
	}
	return op.Read
}

func export(ctx context.Context, m *workspace.Memory, in *exportInput) (op.Result, error) {
	switch {
	case in.Format == legacyFormat:
		return exportLegacy(m, in)
	case in.Into != "":
		return nil, op.BadField("folder", "is only for --format gcc-mcp").Hintf("JSON Lines go to standard output: run 'git gcc export > FILE'")
	}
	return exportLines(ctx, m, in)
}

func exportLines(ctx context.Context, m *workspace.Memory, in *exportInput) (op.Streamed, error) {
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
		m.Call.Notify("left out %s; --private includes them", text.Count(withheld, "private event", "private events"))
	}
	return op.Streamed{}, cmp.Or(ctx.Err(), out.Flush())
}
