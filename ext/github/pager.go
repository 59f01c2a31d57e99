package github

import (
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
)

// paging is embedded in the input of a view.
type paging struct {
	Budget int `json:"budget" default:"4000" min:"500" max:"250000" help:"tokens a page"`
	Page   int `json:"page" default:"1" min:"1" usage:"which page to show"`
}

// paged is embedded in its output.
type paged struct {
	Pages    int `json:"pages,omitempty"`
	NextPage int `json:"next_page,omitempty"`
	// Missing is what GitHub withheld, or what lies past our limits.
	Missing []string `json:"missing,omitempty"`
}

func (out paged) text(p *op.Page) {
	for _, missing := range out.Missing {
		p.Line("%s %s", op.Bad.Of("missing:"), missing)
	}
	if out.NextPage > 0 {
		p.Line("\n%s --page %d of %d", op.Faint.Of("more:"), out.NextPage, out.Pages)
	}
}

// pager deals the items of a view out over pages, and keeps those of one page.
// Long texts are divided, so that every byte is on some page.
type pager struct {
	wanted, page int
	room, used   int
}

// newPager leaves room for what every page repeats.
func newPager(in paging, header any) *pager {
	const envelope = 400
	return &pager{wanted: in.Page, page: 1, room: max(in.Budget*recall.BytesPerToken-envelope-size(header), 600)}
}

func size(value any) int {
	encoded, _ := op.Marshal(value) // the views hold only texts and numbers
	return len(encoded) + 1
}

// keeps reports whether an item falls on the wanted page.
func (p *pager) keeps(item any) bool {
	n := size(item)
	if p.used > 0 && p.used+n > p.room {
		p.page, p.used = p.page+1, 0
	}
	p.used += n
	return p.page == p.wanted
}

// divide cuts a text into parts that take at most half a page each.
func (p *pager) divide(s string) (parts []string) {
	for {
		end := min(len(s), p.room/2)
		for size(s[:end]) > p.room/2 {
			end = end * 7 / 8
		}
		if end == len(s) {
			return append(parts, s)
		}
		for !utf8.RuneStart(s[end]) {
			end--
		}
		if line := strings.LastIndexByte(s[:end], '\n'); line > end/2 {
			end = line + 1
		}
		parts, s = append(parts, s[:end]), s[end:]
	}
}

// keep returns the items that fall on the wanted page.
func keep[T any](p *pager, items []T) (kept []T) {
	for _, item := range items {
		if p.keeps(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// description is the part of a body that is on a page, byte for byte.
type description struct {
	Body string `json:"body,omitempty"`
	// Continues says that a later page has more of it.
	Continues bool `json:"body_continues,omitempty"`
}

// describe deals out parts of a body. The first comes before the view's other
// items, and the rest after them.
func (p *pager) describe(d *description, parts []string) {
	for _, part := range parts {
		if p.keeps(part) {
			d.Body += part
		} else if d.Body != "" {
			d.Continues = true
		}
	}
}

func (p *pager) finish(missing []string) (paged, error) {
	out := paged{Missing: missing}
	if p.wanted > p.page {
		return out, op.BadField("page", "must be at most %d", p.page).Hintf("the last page is %d", p.page)
	}
	if p.page > 1 {
		out.Pages = p.page
	}
	if p.wanted < p.page {
		out.NextPage = p.wanted + 1
	}
	return out, nil
}
