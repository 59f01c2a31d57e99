package forge

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
)

const (
	mostItems = 1000
	// mostBytes bounds a list that goes to a model.
	mostBytes = 48 << 10
	// atOnce is how many lookups a reply makes at a time.
	atOnce = 16
)

// Item is something that a read shows. If it has a method People, which returns
// addresses, the reply gives their names.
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
	table bool
}

// Text shows the items, and the message where they do not say it all.
func (r *Reply[T]) Text(p *op.Page) {
	rows, columns := *p, tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	if r.table && p.Color { // a pipe gets the tabs
		rows.Out = columns
	}
	for _, item := range r.items {
		item.Show(&rows, r.Names)
	}
	_ = columns.Flush() // a page takes all that it is given
	if len(r.items) == 0 || r.Next != "" {
		r.Done.Text(p)
	}
}

// One returns the reply that shows one item.
func One[T Item](ctx context.Context, f *Forge, item T, format string, args ...any) *Reply[T] {
	items := []Item{item}
	return &Reply[T]{Done: op.Done{Message: fmt.Sprintf(format, args...)}, Data: item, Names: f.names(ctx, items), items: items}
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
	Prose bool               // its items are paragraphs, not rows with tabs between their cells
}

// AsIs is the [List.View] of items that are ready to show.
func AsIs[V Item](item V) (V, error) { return item, nil }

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
	views, err := Each(found[:min(len(found), limit)], l.View)
	if err != nil {
		return nil, err
	}
	if f.Op.Terminal == nil {
		views = fitting(views)
	}
	reply := &Reply[[]V]{Data: views, table: !l.Prose}
	for _, view := range views {
		reply.items = append(reply.items, view)
	}
	reply.Names = f.names(ctx, reply.items)
	switch reply.Message = fmt.Sprintf("Listed the %s: %d.", l.Of, len(views)); {
	case len(views) < len(found):
		reply.Next = strconv.FormatUint(offset+uint64(len(views)), 10)
		reply.Message = fmt.Sprintf("There are more %s: go on with cursor %s.", l.Of, reply.Next)
	case len(views) == 0:
		reply.Message = fmt.Sprintf("No %s.", l.Of)
	}
	return reply, nil
}

// Each looks something up for each item, several at a time.
func Each[T, V any](items []T, lookUp func(T) (V, error)) ([]V, error) {
	found := make([]V, len(items))
	var lookups errgroup.Group
	lookups.SetLimit(atOnce)
	for i, item := range items {
		lookups.Go(func() (err error) {
			found[i], err = lookUp(item)
			return err
		})
	}
	return found, lookups.Wait()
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
