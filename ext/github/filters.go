package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"text/template"
	"time"

	"github.com/cli/go-gh/v2/pkg/jq"
	"github.com/itchyny/gojq"
	"github.com/mattn/go-isatty"

	"gcc-toolkit/core/text"
)

// JQ is the filter behind --jq.
func JQ(expression string) (func(io.Writer, []byte) error, error) {
	if _, err := gojq.Parse(expression); err != nil {
		return nil, fmt.Errorf("--jq: %w", err)
	}
	return visibly(func(out io.Writer, result []byte) error { return jq.Evaluate(bytes.NewReader(result), out, expression) }), nil
}

// Template is the filter behind --template, with the commonest of gh's
// functions. go-gh's own package would add about 2 ms to every start.
func Template(source string) (func(io.Writer, []byte) error, error) {
	var rows strings.Builder
	renderTable := func() string {
		var table strings.Builder
		w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
		_, _ = io.WriteString(w, rows.String()) // to memory
		_ = w.Flush()
		rows.Reset()
		return table.String()
	}
	join := func(separator string, items []any) string {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = fmt.Sprint(item)
		}
		return strings.Join(texts, separator)
	}
	parsed, err := template.New("--template").Funcs(template.FuncMap{
		"join": join,
		"pluck": func(name string, objects []any) (values []any) {
			for _, object := range objects {
				members, _ := object.(map[string]any)
				values = append(values, members[name])
			}
			return values
		},
		"truncate": func(limit int, value any) string { return text.Clip(fmt.Sprint(value), limit) },
		"timefmt": func(layout, stamp string) (string, error) {
			t, err := time.Parse(time.RFC3339, stamp)
			return t.Format(layout), err
		},
		"tablerow":    func(cells ...any) string { rows.WriteString(join("\t", cells) + "\n"); return "" },
		"tablerender": renderTable,
	}).Parse(source)
	return visibly(func(out io.Writer, result []byte) error {
		var data any
		decoder := json.NewDecoder(bytes.NewReader(result))
		decoder.UseNumber()
		if err := decoder.Decode(&data); err != nil {
			return err
		}
		if err := parsed.Execute(out, data); err != nil {
			return err
		}
		_, err := io.WriteString(out, renderTable())
		return err
	}), err
}

// visibly keeps other people's text from controlling a terminal. A pipe gets
// every byte.
func visibly(filter func(io.Writer, []byte) error) func(io.Writer, []byte) error {
	return func(out io.Writer, result []byte) error {
		if file, ok := out.(*os.File); !ok || !isatty.IsTerminal(file.Fd()) {
			return filter(out, result)
		}
		var filtered strings.Builder
		if err := filter(&filtered, result); err != nil {
			return err
		}
		_, err := io.WriteString(out, text.Visible(filtered.String()))
		return err
	}
}
