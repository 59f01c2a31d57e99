package memory

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"gcc-toolkit/core/legacy"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/view"
	"gcc-toolkit/core/workspace"
)

type legacyOutput struct {
	op.Done
	Path string `json:"path"`
	legacy.Report
}

func exportLegacy(m *workspace.Memory, in *exportInput) (*legacyOutput, error) {
	if in.Into == "" {
		return nil, op.BadField("folder", "is missing").Hintf("name the folder to make .GCC in: git gcc export --format gcc-mcp ../moved")
	}
	path, err := filepath.Abs(in.Into)
	if filepath.Base(path) != view.Dir {
		path = filepath.Join(path, view.Dir)
	}
	if err = cmp.Or(err, m.Call.Allowed(path)); err != nil {
		return nil, err
	}
	report, err := m.ExportLegacy(path, in.Private)
	if err != nil {
		return nil, err
	}
	if report.Withheld > 0 {
		m.Call.Notify("left out %s marked private; --private includes them", entries(report.Withheld))
	}
	return &legacyOutput{done(m, "Wrote %s for gcc-mcp to %s", entries(report.Entries), path), path, report}, nil
}

func (out *legacyOutput) Text(p *op.Page) {
	out.Done.Text(p)
	if len(out.NotHeld) > 0 {
		p.Line("\nWhat its format cannot hold:")
	}
	for _, loss := range slices.Sorted(maps.Keys(out.NotHeld)) {
		p.Line("%7d  %s", out.NotHeld[loss], string(loss))
	}
	if len(out.Renamed) > 0 {
		p.Line("\nRenamed:")
	}
	for _, name := range slices.Sorted(maps.Keys(out.Renamed)) {
		p.Line("  %s is %s", op.Name.Of(name), op.Name.Of(out.Renamed[name]))
	}
}
