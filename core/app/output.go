package app

import (
	"bytes"
	"encoding/json"
	"os"

	"gcc-toolkit/core/op"
)

// report shows the outcome of a command. It returns errReported for a failure.
func (inv *invocation) report(result op.Result, failure error, meta op.Meta) error {
	stderr := &op.Page{Out: os.Stderr, Color: useColor(os.Stderr)}
	_, silent := result.(op.Streamed)
	if silent || !inv.wantsJSON() || inv.filters.print != nil {
		for _, notice := range meta.Notices {
			stderr.Line("%s %s", op.Ident.Of("note:"), notice)
		}
	}
	var err error
	switch {
	case silent:
	case inv.filters.print != nil && failure == nil:
		err = inv.filters.apply(result)
	case inv.filters.print == nil && inv.wantsJSON():
		err = printJSON(result, failure, op.Meta{Code: meta.Code, Notices: meta.Notices})
	case failure == nil:
		err = inv.printText(result)
	default:
		if partial := op.AsError(failure).Partial; partial != nil {
			_ = inv.printText(partial) // the failure matters more
		}
		err = failure
	}
	if err != nil {
		e := op.AsError(err)
		stderr.Line("%s %s", op.Bad.Of("error:"), inv.op.Params().Respell(e))
		if e.Hint != "" {
			stderr.Line("%s %s", op.Ident.Of("hint:"), e.Hint)
		}
	}
	if err != nil || failure != nil {
		return errReported
	}
	return nil
}

// wantsJSON is true with --json, and for an input that only a program would give.
func (inv *invocation) wantsJSON() bool {
	in, ok := inv.input.(interface{ WantsJSON() bool })
	return inv.options.JSON || ok && in.WantsJSON()
}

func printJSON(result op.Result, failure error, meta op.Meta) error {
	compact, err := op.Encode(result, failure, meta)
	if err != nil {
		return err
	}
	var b bytes.Buffer
	if err := json.Indent(&b, append(compact, '\n'), "", "  "); err != nil {
		return err
	}
	_, err = b.WriteTo(os.Stdout)
	return err
}

func (inv *invocation) printText(result op.Result) error {
	var b bytes.Buffer
	result.Text(&op.Page{Out: &b, Color: useColor(os.Stdout)})
	if inv.op.Paged && isTerminal(os.Stdout) {
		if pager := userPager(); pager != nil {
			pager.Stdin, pager.Stdout, pager.Stderr = &b, os.Stdout, os.Stderr
			if pager.Start() == nil {
				_ = pager.Wait() // quitting a pager early is no failure
				return nil
			}
		}
	}
	_, err := b.WriteTo(os.Stdout)
	return err
}
