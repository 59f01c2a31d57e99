package browse

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-isatty"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// How much of a file one reply holds.
const (
	forModel = 48 << 10
	forShell = 32 << 20
)

type fileInput struct {
	OnBranch
	File   string `json:"path" cli:"PATH" required:"true" usage:"from the repository's top"`
	Offset int64  `json:"offset" min:"0" usage:"the byte to start at"`
}

type file struct {
	op.Done
	Content string `json:"content"`
	Next    int64  `json:"next_offset,omitempty"`

	exact bool
}

// Bare returns the text and, if there is more, the way to it.
func (f *file) Bare() string {
	if f.Next == 0 {
		return f.Content
	}
	return f.Content + "\n[" + f.Message + "]"
}

func (f *file) Text(p *op.Page) { document(p, f.Content, f.exact) }

// document shows a stranger's text as text or, if exact, passes on its bytes.
func document(p *op.Page, content string, exact bool) {
	if exact {
		_, _ = io.WriteString(p.Out, content) // to a buffer
	} else if content != "" {
		p.Line("%s", strings.TrimSuffix(content, "\n"))
	}
}

// redirected reports whether the output goes to a file or a program.
func redirected(c *op.Call) bool {
	if c.Terminal == nil {
		return false
	}
	out, ok := c.Terminal.Out.(*os.File)
	return ok && !isatty.IsTerminal(out.Fd()) && !isatty.IsCygwinTerminal(out.Fd())
}

var fileOp = forge.New(op.Spec{
	Command:  "file view",
	Tool:     "get_file_contents",
	Summary:  "Read a text file on a branch.",
	Doc:      "Into a file or a pipe it writes the exact bytes, of any kind of file up to 32 MiB. For a file in Git LFS those are its pointer.",
	Examples: []string{"file view README.md", "file view logo.png --repo acme/widgets > logo.png"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *fileInput) (*file, error) {
	remote, branch, err := in.find(ctx, f)
	if err != nil {
		return nil, err
	}
	path, limit := strings.TrimPrefix(strings.TrimPrefix(in.File, "./"), "/"), forModel
	if f.Op.Terminal != nil {
		limit = forShell
	}
	content, err := provider.From(ctx, remote.Providers, func(p *provider.Provider) ([]byte, error) {
		return p.File(ctx, remote.Repo, branch.GetName(), path, in.Offset, int64(limit)+1)
	})
	if err != nil {
		return nil, err
	}
	out := &file{Done: op.Done{Message: fmt.Sprintf("Read %s on %s.", path, branch.GetName())}, exact: redirected(f.Op)}
	if len(content) > limit {
		if f.Op.Terminal != nil {
			return nil, op.BadField("path", "%.200q is over %d MiB", path, forShell>>20).Hintf("clone the repository")
		}
		for end := limit - utf8.UTFMax; limit > end && !utf8.RuneStart(content[limit]); {
			limit--
		}
		content, out.Next = content[:limit], in.Offset+int64(limit)
		out.Message = fmt.Sprintf("The file goes on: read the rest from offset %d.", out.Next)
	}
	if !out.exact && bytes.IndexByte(content, 0) >= 0 {
		return nil, op.BadField("path", "%.200q is not text", path).Hintf("clone the repository, or send 'git gitopia file view' to a file")
	}
	out.Content = string(content)
	return out, nil
})
