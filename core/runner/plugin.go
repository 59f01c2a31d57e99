package runner

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/op"
)

// pluginResult adds the fields that callers of the SMCP plugins read.
type pluginResult struct {
	*Result
	*rehearsed
	Elapsed   float64         `json:"elapsed,omitempty"`
	Output    string          `json:"result,omitempty"`
	Error     string          `json:"error,omitempty"`
	ErrorType string          `json:"error_type,omitempty"`
	Hints     *errorHints     `json:"error_hints,omitempty"`
	Context   *commandContext `json:"command_context,omitempty"`
}

type rehearsed struct {
	Cwd      *string  `json:"cwd"`
	Received received `json:"args_received"`
}

type received struct {
	Command    string   `json:"command,omitempty"`
	Subcommand string   `json:"subcommand,omitempty"`
	Args       []string `json:"args,omitempty"`
}

type commandContext struct {
	Command  string   `json:"command"`
	Cwd      *string  `json:"cwd"`
	Received received `json:"args_received"`
}

type errorHints struct {
	Type        string   `json:"error_type"`
	Suggestions []string `json:"suggestions"`
}

func pluginForm(r *Result, err error, started time.Time, where commandContext) (op.Result, error) {
	out := pluginResult{Result: r}
	if r.DryRun {
		out.rehearsed = &rehearsed{where.Cwd, where.Received}
		return out, nil
	}
	out.Elapsed = time.Since(started).Seconds()
	streams := strings.Join(slices.DeleteFunc([]string{r.Stdout, r.Stderr}, func(s string) bool { return s == "" }), "\n")
	if out.Output = streams; r.NextPage+r.StderrNextPage != "" {
		out.Output = "The output is long: its first page is in stdout and stderr."
	}
	if err == nil {
		out.Output = cmp.Or(out.Output, "The command printed nothing.")
		return out, nil
	}

	e := op.AsError(err)
	r.Success, out.Context = new(false), &where
	// An SMCP server shows its client this field alone.
	out.Error = strings.TrimSpace(e.Message + "\n" + strings.TrimSpace(streams+"\n"+e.Hint))
	switch {
	case r.ReturnCode != nil:
		e.Code = failedCode(*r.ReturnCode)
	case e.Code == op.Timeout, e.Code == ExecutionError:
		out.ErrorType = strings.ToLower(string(e.Code))
	}
	if r.cause.Type != "" {
		out.Hints = &errorHints{r.cause.Type, []string{r.cause.Hint}}
	}
	e.Partial = out
	return nil, e
}
