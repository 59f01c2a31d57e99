package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlSection = "mcp_servers"

// A tomlServer is the server's table in Codex's config.toml.
type tomlServer struct{ server Server }

func (e tomlServer) add(text []byte) ([]byte, error) {
	line, found, err := e.current(text)
	switch {
	case err != nil:
		return nil, err
	case found && !e.server.startedBy(line):
		return nil, e.server.errNameTaken()
	case found:
		return text, nil
	}
	line = e.server.commandLine()
	// JSON strings and lists are valid TOML.
	table := fmt.Sprintf("[%s.%s]\ncommand = %s\nargs = %s", tomlSection, e.server.Name,
		encodeJSON(line[0], "", ""), strings.ReplaceAll(encodeJSON(line[1:], "", ""), `","`, `", "`))
	switch {
	case text == nil:
		table += "\n"
	case len(text) == 0 || bytes.HasSuffix(text, []byte("\n")):
		table = "\n" + table + "\n"
	default:
		table = "\n\n" + table
	}
	text = splice(text, len(text), len(text), strings.ReplaceAll(table, "\n", newlineOf(text)))
	if _, _, err := e.current(text); err != nil {
		return nil, errInlineServers
	}
	return text, nil
}

var errInlineServers = errors.New(tomlSection + " is an inline table; write each server as [" + tomlSection + ".NAME], then try again")

func (e tomlServer) remove(text []byte) ([]byte, error) {
	line, _, err := e.current(text)
	if err != nil || !e.server.startedBy(line) {
		return text, err
	}
	ours := e.lines(text)
	if len(ours) == 0 {
		return nil, errInlineServers
	}
	rest := make([]byte, 0, len(text))
	done := 0
	for _, l := range ours {
		rest, done = append(rest, text[done:l.start]...), l.end
		// A table takes the blank line before it along.
		if above := trimNewline(rest); l.header && (len(above) == 0 || bytes.HasSuffix(above, []byte("\n"))) {
			rest = above
		}
	}
	rest = append(rest, text[done:]...)
	if len(rest) == 0 && ours[0].start == 0 {
		return nil, nil
	}
	if done == len(text) && !bytes.HasSuffix(text, []byte("\n")) {
		rest = trimNewline(rest)
	}
	return rest, nil
}

// current returns the command line of the entry that has the server's name.
func (e tomlServer) current(text []byte) (line []string, found bool, err error) {
	var config map[string]any
	if err := toml.Unmarshal(text, &config); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			row, column := syntax.Position()
			cause = fmt.Sprintf("line %d, column %d: %s", row, column, cause)
		}
		return nil, false, errors.New("not valid TOML: " + cause)
	}
	servers, isTable := config[tomlSection].(map[string]any)
	if !isTable && config[tomlSection] != nil {
		return nil, false, fmt.Errorf("%q is not a table", tomlSection)
	}
	entry, _ := servers[e.server.Name].(map[string]any)
	args, _ := entry["args"].([]any)
	for _, word := range append([]any{entry["command"]}, args...) {
		line = append(line, fmt.Sprint(word))
	}
	return line, servers[e.server.Name] != nil, nil
}

// A tomlLine is the text of a table header or of a key and its value.
type tomlLine struct {
	start, end int
	header     bool
}

// lines returns the lines of valid TOML that define the server and its subtables.
func (e tomlServer) lines(text []byte) []tomlLine {
	var ours []tomlLine
	var table []string
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expr := parser.Expression()
		header, last := expr.Kind != unstable.KeyValue, expr.Raw
		var key []string
		start := len(text)
		for parts := expr.Key(); parts.Next(); {
			key, start = append(key, string(parts.Node().Data)), min(start, int(parts.Node().Raw.Offset))
			if header {
				last = parts.Node().Raw
			}
		}
		if header {
			table, key = key, nil
		}
		if path := slices.Concat(table[:min(2, len(table))], key); len(path) >= 2 && path[0] == tomlSection && path[1] == e.server.Name {
			_, after, _ := bytes.Cut(text[last.Offset+last.Length:], []byte("\n"))
			ours = append(ours, tomlLine{bytes.LastIndexByte(text[:start], '\n') + 1, len(text) - len(after), header})
		}
	}
	return ours
}
