package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// Paths says where calls may work, and how a client's paths become ours.
type Paths struct {
	Mappings []Mapping `json:"path_mappings"` // longest From first
	Roots    []string  `json:"allowed_roots"` // with symlinks resolved; none allows all
}

// Mapping turns the paths under From into paths under To.
type Mapping struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func parsePaths(pathMap, roots string) (p Paths, err error) {
	if p.Mappings, err = parseMappings(pathMap); err != nil {
		return p, fmt.Errorf("GCC_MCP_PATH_MAP %w", err)
	}
	if p.Roots, err = parseRoots(roots); err != nil {
		return p, fmt.Errorf("GCC_MCP_ALLOWED_ROOTS %w", err)
	}
	return p, nil
}

func parseMappings(setting string) ([]Mapping, error) {
	mappings := []Mapping{}
	var pairs map[string]string
	if setting != "" && json.Unmarshal([]byte(setting), &pairs) != nil && json.Unmarshal([]byte(setting), &mappings) != nil {
		return nil, errors.New(`must be JSON, such as {"/home/me/src": "/workspace"}`)
	}
	for from, to := range pairs {
		mappings = append(mappings, Mapping{from, to})
	}
	for i, m := range mappings {
		if !filepath.IsAbs(m.From) || !filepath.IsAbs(m.To) {
			return nil, fmt.Errorf("must map absolute paths, not %q to %q", m.From, m.To)
		}
		mappings[i] = Mapping{filepath.Clean(m.From), filepath.Clean(m.To)}
	}
	slices.SortStableFunc(mappings, func(a, b Mapping) int { return cmp.Or(len(b.From)-len(a.From), cmp.Compare(a.From, b.From)) })
	return mappings, nil
}

func parseRoots(setting string) ([]string, error) {
	roots := op.SplitList(setting)
	if strings.HasPrefix(setting, "[") {
		if err := json.Unmarshal([]byte(setting), &roots); err != nil {
			return nil, fmt.Errorf("is not a JSON list of paths: %w", err)
		}
	}
	if setting != "" && !strings.HasPrefix(setting, "[") && roots == nil {
		return nil, errors.New("names no path")
	}
	for i, root := range roots {
		if !filepath.IsAbs(root) {
			return nil, fmt.Errorf("must hold absolute paths, not %q", root)
		}
		roots[i] = disk.Resolve("", filepath.Clean(root))
	}
	return op.NonNil(roots), nil
}

// confine makes dir the root, unless there are roots.
func (p *Paths) confine(dir string) error {
	if len(p.Roots) > 0 {
		return nil
	}
	if dir = disk.Resolve("", dir); dir == filepath.Dir(dir) {
		return fmt.Errorf("serving %s would open every folder: give --directory, or set GCC_MCP_ALLOWED_ROOTS", dir)
	}
	p.Roots = []string{dir}
	return nil
}

func (p Paths) holds(resolved string) bool {
	return len(p.Roots) == 0 || slices.ContainsFunc(p.Roots, func(root string) bool { return disk.Within(root, resolved) })
}

// Allowed returns an error for a path that leads outside the roots.
func (p Paths) Allowed(path string) error {
	if len(p.Roots) == 0 {
		return nil
	}
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		// Joining would drop "link/..", which the system follows.
		path = dir + string(filepath.Separator) + path
	}
	if len(path) <= maxPath && p.holds(disk.Resolve("", path)) {
		return nil
	}
	return p.refuse(directoryDetails{Requested: path, Given: path, Candidates: []string{path}, Blocked: []string{path}, Reason: outsideRoots})
}
