package guard

import (
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// maxPath is the longest path that is looked up, in bytes.
const maxPath = 4096

// The reasons why a folder is refused.
const (
	notFound      = "not_found"
	outsideRoots  = "outside_allowed_roots"
	mappedMissing = "mapped_leaf_missing"
	relativePath  = "relative_path_runtime_cwd"
)

type directoryDetails struct {
	Requested   string       `json:"directory_requested"`
	Resolved    *string      `json:"directory_resolved"`
	Given       string       `json:"requested_directory"`
	Candidates  []string     `json:"candidate_paths"`
	Suggestions []suggestion `json:"existing_suggestions"`
	Reason      string       `json:"failure_reason"`
	Relative    bool         `json:"relative_input,omitempty"`
	Start       string       `json:"runtime_cwd,omitempty"`
	Mappings    []Mapping    `json:"path_mappings,omitempty"`
	Blocked     []string     `json:"blocked_paths,omitempty"`
	Roots       []string     `json:"allowed_roots,omitempty"`
}

type suggestion struct {
	Path       string `json:"path"`
	Confidence string `json:"confidence"`
	Allowed    bool   `json:"allowed"`
}

// resolve sets the folder that c works in: the one given or else its mapped
// form, and never a parent of either. What exists outside the roots makes no
// difference to the answer.
func (p Paths) resolve(c *op.Call, given string) error {
	if len(given) > maxPath {
		return op.BadField("directory", "must be at most %d bytes", maxPath)
	}
	requested, err := disk.Absolute(given)
	if err != nil {
		return err
	}
	d := directoryDetails{Requested: requested, Given: given, Candidates: p.candidates(requested), Reason: outsideRoots}
	for i, candidate := range d.Candidates {
		resolved := disk.Resolve("", candidate)
		switch {
		case !p.holds(resolved):
			d.Blocked = append(d.Blocked, candidate)
		case isFolder(resolved):
			c.Dir, c.Meta.Requested, c.Meta.Resolved = resolved, requested, resolved
			return nil
		default:
			if d.Reason = notFound; i > 0 {
				d.Reason = mappedMissing
			}
			if parent := filepath.Dir(resolved); resolved != "" && p.holds(parent) && isFolder(parent) {
				d.Suggestions = append(d.Suggestions, suggestion{parent, "low", true})
			}
		}
	}
	if typed := strings.TrimSpace(given); !filepath.IsAbs(typed) && !strings.HasPrefix(typed, "~") {
		d.Relative = true
		d.Start, _ = os.Getwd() // it has just served to make the path absolute
		if d.Reason == notFound {
			d.Reason = relativePath
		}
	}
	return p.refuse(d)
}

func (p Paths) candidates(path string) []string {
	candidates := []string{path}
	for _, m := range p.Mappings {
		if rest, _ := filepath.Rel(m.From, path); disk.Within(m.From, path) {
			candidates = append(candidates, filepath.Join(m.To, rest))
		}
	}
	return candidates
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (p Paths) refuse(d directoryDetails) error {
	d.Suggestions, d.Mappings, d.Roots = op.NonNil(d.Suggestions), p.Mappings, p.Roots
	e := op.Errorf(op.InvalidDirectory, "%s is not a folder", d.Requested).Hintf("give the path of a folder that exists").With(d)
	switch d.Reason {
	case outsideRoots:
		e.Message = d.Requested + " is outside the allowed roots"
		return e.Hintf("work under %s, or have GCC_MCP_ALLOWED_ROOTS widened", strings.Join(p.Roots, " or "))
	case mappedMissing:
		e.Message = d.Requested + " maps to " + d.Candidates[1] + ", which is not a folder"
	case relativePath:
		return e.Hintf("a relative path starts from %s; give the path of a folder that exists", d.Start)
	}
	return e
}
