package workspace

import (
	"context"

	"gcc-toolkit/core/op"
)

// Func is the function of an operation on the memory.
type Func[In any, Out op.Result] func(context.Context, *Memory, *In) (Out, error)

// Reading adapts fn for [op.New], inside [Workspace.Read].
func Reading[In any, Out op.Result](fn Func[In, Out]) func(context.Context, *op.Call, *In) (Out, error) {
	return inside((*Workspace).Read, fn)
}

// Writing adapts fn for [op.New], inside [Workspace.Write]. An input that asks
// only for a read gets one.
func Writing[In any, Out op.Result](fn Func[In, Out]) func(context.Context, *op.Call, *In) (Out, error) {
	return inside(func(w *Workspace, run func(*Memory) error) error {
		if w.Call.Effect() == op.Read {
			return w.Read(run)
		}
		return w.Write(run)
	}, fn)
}

// Starting adapts fn for [op.New], inside [Workspace.Start].
func Starting[In any, Out op.Result](fn Func[In, Out]) func(context.Context, *op.Call, *In) (Out, error) {
	return inside((*Workspace).Start, fn)
}

func inside[In any, Out op.Result](transact func(*Workspace, func(*Memory) error) error, fn Func[In, Out]) func(context.Context, *op.Call, *In) (Out, error) {
	return func(ctx context.Context, c *op.Call, in *In) (out Out, err error) {
		w, err := Open(ctx, c)
		if err != nil {
			return out, err
		}
		defer w.Close()
		err = transact(w, func(m *Memory) (err error) {
			if out, err = fn(ctx, m, in); err == nil {
				m.Redact(out)
			}
			return err
		})
		return out, err
	}
}
