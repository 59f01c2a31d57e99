package runner

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gcc-toolkit/core/op"
)

// Result is what a command did. It is also the partial result of one that failed.
type Result struct {
	Command    string   `json:"command,omitempty"`
	Args       []string `json:"cmd_args,omitempty"`
	DryRun     bool     `json:"dry_run,omitempty"`
	Success    *bool    `json:"success,omitempty"`
	ReturnCode *int     `json:"return_code,omitempty"`
	Idempotent bool     `json:"idempotent,omitempty"`
	Recovered  bool     `json:"recovered,omitempty"`
	Parsed     any      `json:"parsed,omitempty"`

	Stdout         string `json:"stdout,omitempty"`
	StdoutEncoding string `json:"stdout_encoding,omitempty"`
	NextPage       string `json:"next_page,omitempty"`
	BytesLeft      int64  `json:"bytes_left,omitempty"`
	Stderr         string `json:"stderr,omitempty"`
	StderrEncoding string `json:"stderr_encoding,omitempty"`
	StderrNextPage string `json:"stderr_next_page,omitempty"`

	Masked int      `json:"masked,omitempty"`
	Notes  []string `json:"notes,omitempty"`

	cause Cause
}

// Text shows the output as the program wrote it.
func (r *Result) Text(p *op.Page) {
	if r.DryRun {
		p.Line("Would run: %s", r.Command)
	}
	for _, stream := range []string{r.Stdout, r.Stderr} {
		if stream != "" {
			p.Line("%s", strings.TrimSuffix(stream, "\n"))
		}
	}
	if r.ReturnCode != nil && *r.ReturnCode != 0 && *r.Success && r.Stdout+r.Stderr == "" {
		p.Line("exit status %d", *r.ReturnCode)
	}
	for _, note := range r.Notes {
		p.Line("%s %s", op.Faint.Of("note:"), note)
	}
	for _, next := range []string{r.NextPage, r.StderrNextPage} {
		if next != "" {
			p.Line("%s run --page %s", op.Faint.Of("more:"), next)
		}
	}
}

func (r *Result) setStdout(program Program, view string, p page) {
	r.NextPage, r.BytesLeft = p.next, p.left
	data := p.data
	if view != "" {
		var rest string
		r.Parsed, rest = program.Parse(view, string(data))
		data = []byte(rest)
	}
	r.Stdout, r.StdoutEncoding = encode(data)
}

// report turns the last attempt into a result and, for a failure, its error.
func (j *Job) report(r *Result, a *Attempt, v Verdict, timeout time.Duration) error {
	if a.Status != 0 && a.Stdout == "" {
		j.View = ""
	}
	r.setStdout(j.program, j.View, a.stdout)
	r.Stderr, r.StderrEncoding = encode(a.stderr.data)
	r.StderrNextPage, r.Masked, r.Idempotent, r.Notes, r.cause = a.stderr.next, a.masked, v.Holds, j.Notes, v.Cause
	if lost := a.stdout.lost + a.stderr.lost; lost > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the last %d bytes of output could not be kept; ask for less", lost))
	}
	if !a.TimedOut {
		r.ReturnCode = &a.Status
	}
	r.Success = new(a.Status == 0 || v.Answer || v.Holds || v.Found != "")
	name := j.program.Name() + " " + j.Command
	switch {
	case v.Found != "":
		r.Stdout, r.Recovered = v.Found+"\n", true
		r.Notes = append(r.Notes, "the reply was lost, but the object was created")
	case v.Holds && a.Status != 0:
		r.Notes = append(r.Notes, "nothing changed: the wanted state was checked, and holds")
	case a.TimedOut:
		hint := "give a longer timeout, or ask for less"
		if j.Effect != op.Read {
			hint = "part or all of it may have been done: look before trying again with a longer timeout"
		}
		return op.Errorf(op.Timeout, "%s was stopped after %s", name, timeout).Hintf("%s", cmp.Or(v.Cause.Hint, hint))
	case !*r.Success:
		e := op.Errorf(cmp.Or(v.Cause.Code, failedCode(a.Status)), "%s failed with status %d", name, a.Status).Hintf("%s", v.Cause.Hint)
		if v.Cause.Wait > 0 {
			return e.RetryAfter(v.Cause.Wait)
		}
		return e
	}
	return nil
}

func failedCode(status int) op.Code { return op.Code(fmt.Sprint("COMMAND_FAILED_", status)) }
