package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/legacy"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
)

// ExportLegacy makes a gcc-mcp store at path, where nothing may be. It appears
// whole or not at all, only its owner can read it, and git ignores it.
func (m *Memory) ExportLegacy(path string, private bool) (report legacy.Report, err error) {
	if disk.Stamp(path) != "" {
		return report, op.BadField("folder", "already has %s, which is never overwritten", path).Hintf("give another folder")
	}
	m.Censor = nil // gcc-mcp gets redaction_mode, and the text that it hides
	old, report := legacy.Export(m.Tx, m.legacyConfig(), private)
	if err := cmp.Or(m.Err(), m.ctx.Err(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return report, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".gcc-export-")
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(scratch)
	ignored, err := view.Open(scratch)
	if err != nil {
		return report, err
	}
	draft := filepath.Join(scratch, view.Dir)
	if err := cmp.Or(ignored.Close(), os.Chmod(draft, 0o700), old.Write(draft)); err != nil {
		return report, err
	}
	return report, disk.Rename(draft, path)
}

func (m *Memory) legacyConfig() legacy.Config {
	project := m.Project()
	c := legacy.Config{
		Name: project.Name, Description: project.Description, Default: m.Default().Name(), Current: cmp.Or(m.CurrentName(), m.Default().Name()),
		Activity: m.Activity(store.MaxActivity), Settings: map[string]yaml.Node{},
	}
	c.Created, c.Updated = m.Dates()
	c.Updated = cmp.Or(c.Updated, event.TimeOf(time.Now()))
	c.Created = cmp.Or(c.Created, c.Updated)
	for _, s := range settable {
		if value := m.Setting(s); value != "" && s != DefaultBranch {
			node := yaml.Node{Kind: yaml.ScalarNode, Value: value}
			if s.Type == Text {
				node.Style = yaml.DoubleQuotedStyle
			}
			c.Settings[s.Key] = node
		}
	}
	return c
}
