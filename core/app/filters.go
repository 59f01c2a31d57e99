package app

import (
	"errors"
	"io"
	"os"

	"gcc-toolkit/core/op"
)

// filters are the flags that reshape a JSON result.
type filters struct {
	JQ       string `json:"jq" cli:"--jq -q" help:"filter the JSON result with a jq expression"`
	Template string `json:"template" help:"format the JSON result with a Go template"`

	print func(io.Writer, []byte) error
}

// compile runs before the command, so that a typing error costs no write.
func (f *filters) compile(p *Program) (err error) {
	switch {
	case f.JQ != "" && f.Template != "":
		err = errors.New("--jq and --template cannot be used together")
	case f.JQ != "":
		f.print, err = p.JQ(f.JQ)
	case f.Template != "":
		f.print, err = p.Template(f.Template)
	}
	return err
}

func (f *filters) apply(result op.Result) error {
	encoded, err := op.Encode(result, nil, op.Meta{})
	if err != nil {
		return err
	}
	if err := f.print(os.Stdout, encoded); err != nil {
		return op.Errorf(op.InvalidInput, "the command succeeded, but its result could not be filtered: %v", err)
	}
	return nil
}
