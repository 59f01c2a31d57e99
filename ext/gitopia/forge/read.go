package forge

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const (
	mostItems = 1000
	// mostBytes bounds a list that goes to a model.
	mostBytes = 48 << 10
	// Preview is how many bytes of a description a list shows.
	Preview = 200
)

// Item is something that a read shows.
type Item interface {
	Show(*op.Page, Names)
}

// Reply is the result of a read.
type Reply[T any] struct {
	op.Done
	Data  T      `json:"data"`
	Names Names  `json:"names,omitempty"`
	Next  string `json:"next_cursor,omitempty"`

	items []Item
}

// Text shows the items, and the message where they do not say it all.
func (r *Reply[T]) Text(p *op.Page) {
	for _, item := range r.items {
		item.Show(p, r.Names)
	}
	if len(r.items) == 0 || r.Next != "" {
		r.Done.Text(p)
	}
}

// One returns the reply that shows one item.
func One[T Item](ctx context.Context, f *Forge, item T, format string, args ...any) *Reply[T] {
	return &Reply[T]{Done: op.Done{Message: fmt.Sprintf(format, args...)}, Data: item, Names: f.Names(ctx), items: []Item{item}}
}

// Paging is embedded in the input of every list.
type Paging struct {
	Limit  uint64 `json:"limit" cli:"--limit -L" usage:"the most to list"`
	Cursor string `json:"cursor" usage:"go on from where an earlier list stopped"`
}

// List is one of the chain's lists, and how to show it.
type List[T any, V Item] struct {
	Of    string // what it holds, in the plural
	Usual uint64 // the limit where none is given
	Page  node.Page[T]
	View  func(T) (V, error) // runs for several items at once
}

// Read returns one page of the list.
func (l List[T, V]) Read(ctx context.Context, f *Forge, in Paging) (*Reply[[]V], error) {
	offset, err := strconv.ParseUint(cmp.Or(in.Cursor, "0"), 10, 32)
	if err != nil {
		return nil, op.BadField("cursor", "must be the next_cursor of an earlier reply, not %.40q", in.Cursor)
	}
	limit := int(min(cmp.Or(in.Limit, l.Usual), mostItems))
	found, err := l.Page(ctx, offset, uint64(limit)+1) // the last only tells that there is more
	if err != nil {
		return nil, err
	}
	views := make([]V, min(len(found), limit))
	var lookups errgroup.Group
	lookups.SetLimit(atOnce)
	for i := range views {
		lookups.Go(func() (err error) {
			views[i], err = l.View(found[i])
			return err
		})
	}
	if err := lookups.Wait(); err != nil {
		return nil, err
	}
	if f.Op.Terminal == nil {
		views = fitting(views)
	}
	reply := &Reply[[]V]{Data: views, Names: f.Names(ctx)}
	for _, view := range views {
		reply.items = append(reply.items, view)
	}
	switch reply.Message = fmt.Sprintf("Listed %d: %s.", len(views), l.Of); {
	case len(views) < len(found):
		reply.Next = strconv.FormatUint(offset+uint64(len(views)), 10)
		reply.Message = fmt.Sprintf("There are more %s: go on with cursor %s.", l.Of, reply.Next)
	case len(views) == 0:
		reply.Message = fmt.Sprintf("No %s.", l.Of)
	}
	return reply, nil
}

// fitting returns the first view, and those after it that fit in a reply.
func fitting[V any](views []V) []V {
	var size int
	for i, view := range views {
		encoded, _ := op.Marshal(view) // if it fails, so will the reply
		if size += len(encoded); size > mostBytes && i > 0 {
			return views[:i]
		}
	}
	return views
}

// Date returns one of the chain's times for a person, or "" for never.
func Date(unix int64) string {
	if unix <= 0 {
		return ""
	}
	return time.Unix(unix, 0).UTC().Format("2006-01-02 15:04 UTC")
}

// Body shows prose, indented, so that none of it can pose as the page's own.
func Body(p *op.Page, prose string) {
	if prose != "" {
		p.Line("\n    %s", text.Indent(prose, "    "))
	}
}
