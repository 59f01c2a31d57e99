package memory

import (
	"context"
	"errors"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var doctorOp = op.New(op.Spec{
	Command: "doctor",
	Summary: "Check the whole store, and mend it with --fix.",
	Doc: "It verifies the database, every event's hash and the tables derived from them. --fix writes the\n" +
		"view anew and, if the store is damaged, saves what can be read into a new one and keeps the original.\n" +
		"It also moves a gcc-mcp store that git tracks over to event files, and stages that change.",
	Examples: []string{"doctor", "doctor --fix"},
	Effect:   op.LocalWrite,
}, doctor)

type doctorInput struct {
	op.Where
	Fix bool `json:"-" cli:"--fix" usage:"mend what is wrong"`
}

func (in *doctorInput) Effect() op.Effect {
	if in.Fix {
		return op.LocalWrite
	}
	return op.Read
}

type doctorOutput struct {
	op.Done
	Events int64 `json:"events"`
	Lost   int   `json:"lost"`
}

func doctor(ctx context.Context, c *op.Call, in *doctorInput) (*doctorOutput, error) {
	w, err := workspace.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	out := new(doctorOutput)
	check := func(m *workspace.Memory) error {
		out.Events, out.Done = m.Seq(), done(m, "The store in %s is sound: %s verified", w.Dir, text.Count(int(m.Seq()), "event", "events"))
		return m.Check(c.Progress)
	}
	err = w.Read(check)
	if !in.Fix {
		return out, err
	}
	if failure, ok := errors.AsType[*op.Error](err); ok && failure.Code == sqlite.Damaged {
		c.Notify("%v", err)
		if out.Lost, err = w.Salvage(); err == nil {
			err = w.Read(check)
		}
	}
	if err == nil {
		err = w.MendTracking()
	}
	if err != nil {
		return nil, err
	}
	return out, w.Write(func(m *workspace.Memory) error {
		m.RebuildView()
		return nil
	})
}
