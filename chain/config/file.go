package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const (
	maxFile  = 1 << 20
	maxDepth = 4

	emptyObject = "{}"
)

// file is the JSON file, with its values as a variable would give them.
type file struct {
	path   string            // empty if there is none
	values map[string]string // by dotted keys, in lower case
}

// readFile reads the file that MCP_CONFIG_FILE names, or the one in either of
// the usual places. A misspelt name is refused, and so are two files that differ:
// the one passed over might hold a limit that its owner relies on.
func readFile(home string) (found file, err error) {
	places := []string{filepath.Join(home, "config", "config.json"), filepath.Join(home, "config.json")}
	if named := strings.TrimSpace(os.Getenv("MCP_CONFIG_FILE")); named != "" {
		if named, err = path(named); err == nil && !slices.Contains(places, named) {
			_, err = os.Stat(named)
		}
		if err != nil {
			return file{}, op.Errorf(op.InvalidInput, "MCP_CONFIG_FILE: %v", err).Hintf("correct or unset it")
		}
		places = []string{named}
	}
	for _, place := range places {
		values, err := readValues(place)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return file{}, op.Errorf(op.InvalidInput, "cannot read the settings in %s: %v", place, err).Hintf("correct that file, or move it away")
		case found.path == "":
			found = file{place, values}
		case !maps.Equal(found.values, values):
			return file{}, op.Errorf(op.InvalidInput, "%s and %s hold different settings", found.path, place).
				Hintf("keep one of them, or name one in MCP_CONFIG_FILE")
		}
	}
	return found, nil
}

func readValues(path string) (map[string]string, error) {
	content, err := text.ReadFile(path, maxFile)
	if err != nil {
		return nil, err
	}
	return parseValues(content)
}

func parseValues(content string) (map[string]string, error) {
	values := map[string]string{}
	if strings.TrimSpace(content) == "" {
		return values, nil
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content), new(json.RawMessage))); bad {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(content[:max(syntax.Offset-1, 0)], "\n"), syntax)
	}
	object := gjson.Parse(content)
	if !object.IsObject() {
		return nil, errors.New("it is not a JSON object")
	}
	return values, flatten(values, "", object)
}

func flatten(values map[string]string, prefix string, object gjson.Result) error {
	for name, value := range object.ForEach {
		key := prefix + strings.ToLower(name.Str)
		_, repeated := values[key]
		switch {
		case repeated:
			return fmt.Errorf("%.80q is given twice", key)
		case value.IsObject() && len(value.Map()) == 0:
			values[key] = emptyObject
		case value.IsObject() && strings.Count(key, ".") < maxDepth && len(key) < 80:
			if err := flatten(values, key+".", value); err != nil {
				return err
			}
		case value.IsArray():
			var items []string
			for _, item := range value.ForEach {
				items = append(items, item.String())
			}
			values[key] = strings.Join(items, ",")
		default:
			values[key] = value.String()
		}
	}
	return nil
}

// checkKeys refuses a key that is no setting, as a misspelt limit would allow
// what it was meant to forbid.
func (f file) checkKeys(settings []setting) error {
	var known []string
	for _, s := range settings {
		known = append(known, slices.DeleteFunc(strings.Fields(s.names), func(name string) bool { return strings.ContainsAny(name, "$:") })...)
	}
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		empty := f.values[key] == "" || f.values[key] == emptyObject
		emptySection := func(name string) bool { return empty && strings.HasPrefix(name, key+".") }
		if all := slices.Concat(known, idleKeys); !slices.Contains(all, key) && !slices.ContainsFunc(all, emptySection) {
			return op.Errorf(op.InvalidInput, "%.80q in %s is not a setting", key, f.path).Hintf("the keys are: %s", strings.Join(known, ", "))
		}
	}
	return nil
}
