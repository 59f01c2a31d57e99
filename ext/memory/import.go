package memory

import (
	"context"
	"os"
	"path/filepath"

	"gcc-toolkit/core/legacy"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/view"
	"gcc-toolkit/core/workspace"
)

var importOp = op.New(op.Spec{
	Command: "import",
	Summary: "Add a gcc-mcp store, an export, or checkpoints in JSON Lines.",
	Doc: "A line of checkpoints holds gcc_commit's arguments, and may add a timestamp and an author.\n" +
		"All is imported or nothing is, and importing the same thing twice adds nothing.",
	Examples: []string{"import ../old-checkout/.GCC", "import memory.jsonl"},
	Effect:   op.LocalWrite,
}, workspace.Starting(importFrom))

type importInput struct {
	op.Where
	Path string `json:"-" cli:"PATH" required:"true" usage:"a folder, a file, or - for standard input"`
}

type importOutput struct {
	op.Done
	Imported int `json:"imported"`
	Skipped  int `json:"skipped"`
	Masked   int `json:"masked"`
}

func importFrom(_ context.Context, m *workspace.Memory, in *importInput) (*importOutput, error) {
	out := new(importOutput)
	var err error
	if in.Path == "-" {
		out.Imported, out.Skipped, err = importLines(m, m.Call.Terminal.In, 0)
	} else {
		out.Imported, out.Skipped, err = importPath(m, in.Path)
	}
	if err != nil {
		return nil, err
	}
	out.Done, out.Masked = done(m, "Imported %d, and skipped %d that were already here", out.Imported, out.Skipped), m.Masked
	return out, nil
}

func importPath(m *workspace.Memory, path string) (added, known int, err error) {
	if err := m.Call.Allowed(path); err != nil {
		return 0, 0, err
	}
	f, err := os.Open(path)
	if err != nil {
		return 0, 0, op.BadField("path", "cannot be read: %v", err).Hintf("give a gcc-mcp .GCC folder, or a file of JSON Lines")
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return 0, 0, err
	}
	if !info.IsDir() {
		return importLines(m, f, info.Size())
	}
	for _, dir := range []string{path, filepath.Join(path, view.Dir)} {
		if root, err := os.OpenRoot(dir); err == nil {
			defer root.Close()
			if legacy.Holds(root.FS()) {
				return m.ImportLegacy(root.FS())
			}
		}
	}
	return 0, 0, op.BadField("path", "%s is a folder that holds no gcc-mcp store", path).
		Hintf("to copy a memory of ours, import what 'git gcc export' writes there")
}
