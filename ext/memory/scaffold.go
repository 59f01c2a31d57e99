package memory

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var scaffoldOp = op.New(op.Spec{
	Command:  "scaffold skill",
	Summary:  "Write a SKILL.md that teaches an agent to use this memory from its shell.",
	Examples: []string{"scaffold skill --template generic"},
	Effect:   op.LocalWrite,
}, scaffold)

type scaffoldInput struct {
	op.Where
	Template string `json:"template" enum:"codex,generic" default:"codex" usage:"how the skill is named"`
	Force    bool   `json:"force" usage:"replace the file if there is one"`
}

type scaffoldOutput struct {
	op.Done
	Path        string `json:"path"`
	Template    string `json:"template"`
	Overwritten bool   `json:"overwritten"`
}

const skillFile = "SKILL.md"

const skill = `---
name: %s
description: %q
---

# The memory of %s

%s

1. **Restore.** Run ´git gcc context´ before you start. Ask ´git gcc search QUESTION´ or
   ´git gcc why PATH:LINE´ before you decide something or change unfamiliar code.
2. **Branch.** Start a task or an experiment with ´git gcc branch NAME --description PURPOSE´.
3. **Checkpoint.** After each piece of work, decision or dead end, run
   ´git gcc commit -m WHAT --notes WHY --next STEP´. Correct an old one with ´--supersedes ID´.
4. **Close.** Run ´git gcc merge NAME --summary RESULT´, or from another branch
   ´git gcc delete NAME --archive --reason WHY´.
5. **Keep preferences.** Save what the user always wants with ´--pin´ or ´--tags preference´.
`

func scaffold(ctx context.Context, c *op.Call, in *scaffoldInput) (*scaffoldOutput, error) {
	out := &scaffoldOutput{Path: filepath.Join(c.Dir, skillFile), Template: in.Template}
	if out.Overwritten = disk.Stamp(out.Path) != ""; out.Overwritten && !in.Force {
		return nil, op.Errorf(op.InvalidInput, "%s already exists", out.Path).Hintf("replace it with --force")
	}
	project := event.Project{Name: filepath.Base(c.Dir)}
	if w, err := workspace.Open(ctx, c); err == nil {
		defer w.Close()
		_ = w.Read(func(m *workspace.Memory) error { project = m.Project(); return nil }) // it needs no store
	}
	suffix := "-context"
	if in.Template == "generic" {
		suffix = "-memory"
	}
	content := fmt.Sprintf(strings.ReplaceAll(skill, "´", "`"), slug(project.Name+suffix),
		"Recall and record the decisions and progress of "+text.Line(project.Name)+". Use it when starting, resuming or finishing work.",
		text.MarkdownLine(project.Name), text.MarkdownBlock(cmp.Or(project.Description, "This project keeps a memory that outlives each agent.")))

	dir, err := os.OpenRoot(c.Dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if err := disk.Replace(dir, skillFile, []byte(content)); err != nil {
		return nil, err
	}
	out.Message = "Wrote " + out.Path
	return out, dir.Chmod(skillFile, 0o644)
}

// slug returns a name as skills must be named.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) < 2 {
		return "project-context"
	}
	joined := strings.Join(words, "-")
	return strings.TrimRight(joined[:min(len(joined), 64)], "-")
}
