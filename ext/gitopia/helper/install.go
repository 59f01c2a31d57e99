package helper

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

type installInput struct {
	Into    string `json:"-" cli:"FOLDER" usage:"where to put the link; default: beside this program"`
	Replace bool   `json:"-" cli:"--replace" usage:"take the place of another git-remote-gitopia, which is kept with .replaced after its name"`
}

var installOp = op.New(op.Spec{
	Command: "install-helper",
	Summary: "Let plain git use gitopia:// URLs.",
	Doc: "It links git-remote-gitopia to this program. Another program of that name, such as Gitopia's official one, is neither\n" +
		"replaced nor hidden without --replace. This program's own commands, and git gcc sync, need no link.",
	Examples: []string{"install-helper", "install-helper ~/.local/bin", "install-helper --replace"},
	Effect:   op.LocalWrite,
}, install)

func install(ctx context.Context, c *op.Call, in *installInput) (*op.Done, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	folder, err := disk.Absolute(cmp.Or(in.Into, filepath.Dir(self)))
	if err != nil {
		return nil, err
	}
	link, makeLink := filepath.Join(folder, transport.HelperName), os.Symlink
	if runtime.GOOS == "windows" { // where a symlink takes a privilege
		link, makeLink = link+".exe", os.Link
	}
	rival := Installed(ctx)
	if rival == "" && disk.Exists(link) {
		rival = link
	}
	if err := c.Allowed(filepath.Dir(cmp.Or(rival, link))); err != nil {
		return nil, err
	}
	switch {
	case IsThisProgram(rival):
		link = rival
	case rival != "" && !in.Replace:
		return nil, op.Errorf(op.Conflict, "%s is another program, and was kept", rival).Hintf("--replace takes its place, and keeps it under another name")
	case rival != "":
		link = rival
		if err := replace(link, func() error { return makeLink(self, link) }); err != nil {
			return nil, err
		}
		c.Notify("The other is now %s.replaced.", link)
	default:
		if err := makeLink(self, link); err != nil {
			return nil, op.AsError(err).Hintf("name a folder on PATH that exists and that you can write to")
		}
	}
	if !IsThisProgram(Installed(ctx)) {
		return &op.Done{Message: fmt.Sprintf("Linked %s, which git will find once its folder is on PATH.", link)}, nil
	}
	return &op.Done{Message: fmt.Sprintf("Git uses this program for gitopia:// URLs, as %s.", link)}, nil
}

// replace moves a file aside for create, and back if that fails.
func replace(path string, create func() error) error {
	kept := path + ".replaced"
	if disk.Exists(kept) {
		return op.Errorf(op.Conflict, "%s exists", kept).Hintf("move it away first")
	}
	if err := os.Rename(path, kept); err != nil {
		return err
	}
	if err := create(); err != nil {
		return cmp.Or(os.Rename(kept, path), err)
	}
	return nil
}

// Installed returns the path of the program that git runs for gitopia:// URLs, or "".
func Installed(ctx context.Context) string {
	own, _ := git.Runner{}.Output(ctx, "--exec-path") // git looks there first
	for _, name := range []string{filepath.Join(own, transport.HelperName), transport.HelperName} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// IsThisProgram reports whether a path leads to the program that is running.
func IsThisProgram(path string) bool {
	self, _ := os.Executable()
	ours, _ := os.Stat(self)
	theirs, err := os.Stat(path)
	return err == nil && os.SameFile(ours, theirs)
}
