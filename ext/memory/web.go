package memory

import (
	"context"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/workspace"
	"gcc-toolkit/ext/memory/web"
)

var webOp = op.New(op.Spec{
	Command: "web",
	Summary: "Browse the memory in a read-only page on this machine.",
	Doc: "It prints the page's address, and serves until it is interrupted. The address is new at every\n" +
		"start, and lets anyone on this machine who holds it read all of the memory, private entries too.",
	Examples: []string{"web", "web --port 7420"},
}, browse)

type webInput struct {
	op.Where
	Port int `json:"-" cli:"--port -p" min:"0" max:"65535" usage:"listen on this port, not on any that is free"`
}

func browse(ctx context.Context, c *op.Call, in *webInput) (op.Streamed, error) {
	w, err := workspace.Open(ctx, c)
	if err != nil {
		return op.Streamed{}, err
	}
	// This read does the upkeep that the page's reads will not.
	err = w.Read(func(*workspace.Memory) error { return nil })
	w.Close()
	if err != nil {
		return op.Streamed{}, err
	}
	c.Dir = w.Top // which entries' paths are relative to

	ctx, stop := proc.Interruptible(ctx)
	defer stop()
	site := web.Site{Call: c, Reads: map[string]*op.Op{
		"status": statusOp, "list": listOp, "timeline": timelineOp, "search": searchOp, "why": whyOp, "show": showOp, "roadmap": roadmapOp,
	}}
	return op.Streamed{}, site.Serve(ctx, in.Port, func(address string) {
		page := op.Page{Out: c.Terminal.Out}
		page.Line("%s\nOpen that address to browse the memory. Ctrl-C stops serving it.", address)
	})
}
