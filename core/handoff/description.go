package handoff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

// Each generated section stands between two lines like these.
const (
	beginPrefix, beginSuffix = "<!-- gcc:v1 ", " -->"
	endMarker                = "<!-- gcc:end -->"
)

// sourcePrefix starts a section's last line, which has the id of the newest
// checkpoint behind it. Only a memory that holds that one may write it anew.
const sourcePrefix = "<!-- gcc:from "

// parts are the sections in their order. One goes under the first heading of a
// template that has any of its cues.
var parts = []struct{ name, title, cues string }{
	{"goal", "Goal", "goal summary description motivation why purpose overview problem"},
	{"decisions", "Decisions", "decisions changes solution approach implementation what"},
	{"later", "Later work", ""},
	{"dropped", "Approaches dropped", "dropped alternatives"},
	{"tests", "Tests", "tests test testing tested verification"},
	{"next", "Next steps", "next follow todo"},
	{"closes", "", "issue issues closes fixes related"},
}

// Limit is how long a forge lets a description be.
type Limit struct {
	Most    int
	InBytes bool // and not in characters
}

func (l Limit) holds(s string) bool {
	return len(s) <= l.Most || !l.InBytes && utf8.RuneCountInString(s) <= l.Most
}

func (l Limit) String() string {
	if l.InBytes {
		return text.Count(l.Most, "byte", "bytes")
	}
	return text.Count(l.Most, "character", "characters")
}

// Title returns the first line of s as a title of at most limit bytes.
func Title(s string, limit int) string {
	s, _ = secret.Mask(text.Line(text.Subject(s)))
	return text.Clip(s, limit)
}

// Compose writes a story into a description, which may be empty, a template or
// an earlier result. Every byte outside the markers is kept. The story is
// shortened until the whole is within the limit.
func Compose(description string, s *Story, limit Limit) (string, error) {
	for _, d := range []detail{{1000, 2000}, {1000, 300}, {1000, 0}, {200, 0}, {50, 0}, {10, 0}, {0, 0}} {
		composed, err := fill(description, s.sections(d))
		if err != nil || limit.holds(composed) {
			return composed, err
		}
	}
	return "", op.Errorf(op.InvalidInput, "the description is over the limit of %s even without the generated lists", limit).Hintf("shorten its other text")
}

func fill(description string, sections map[string]string) (string, error) {
	previous := ""
	for _, part := range parts {
		doc, err := scan(description)
		if err != nil {
			return "", err
		}
		content, ours := sections[part.name]
		heading := ""
		if part.title != "" && content != "" {
			heading = "### " + part.title + "\n\n"
		}
		old, exists := doc.blocks[part.name]
		at, underHeading := doc.slot(part.cues)
		switch {
		case exists && !ours:
		case exists:
			if underHeading && old.end <= at && old.start >= doc.headingBefore(at) {
				heading = ""
			}
			if content = body(heading + content); strings.ReplaceAll(description[old.start:old.end], "\r\n", "\n") != content {
				description = description[:old.start] + content + description[old.end:]
			}
		case content == "":
			continue
		case underHeading:
			description = insert(description, at, part.name, content)
		default:
			if at = doc.end; previous != "" && len(doc.headings) == 0 {
				at = doc.blocks[previous].after
			}
			description = insert(description, at, part.name, heading+content)
		}
		previous = part.name
	}
	return description, nil
}

// unmarked returns a description without its markers, which tell a reader nothing.
func unmarked(description string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(description)), func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, "<!-- gcc:") && strings.HasSuffix(line, beginSuffix)
	}), "")
}

// sources returns the checkpoint that each section names, by its name in [parts].
func sources(description string) map[string]string {
	ids := map[string]string{}
	doc, err := scan(description)
	if err != nil { // which Compose reports
		return ids
	}
	for name, b := range doc.blocks {
		if _, rest, named := strings.Cut(description[b.start:b.end], "\n"+sourcePrefix); named {
			ids[name], _, _ = strings.Cut(rest, " ")
		}
	}
	return ids
}

// body sets content off from its markers, without which a list would swallow
// the closing one.
func body(content string) string {
	if content == "" {
		return ""
	}
	return content + "\n\n"
}

func insert(description string, at int, name, content string) string {
	before := description[:at]
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	return before + beginPrefix + name + beginSuffix + "\n" + body(content) + endMarker + "\n" + description[at:]
}

// outline is where things are in a description, in bytes.
type outline struct {
	blocks   map[string]block
	headings []heading // outside the blocks
	end      int       // of the text, or the start of a fence or comment left open
}

// block is the text between two markers; after is past the second.
type block struct{ start, end, after int }

type heading struct {
	start int
	words []string
}

// slot returns the end of the first section whose heading has one of the cues.
func (o *outline) slot(cues string) (at int, found bool) {
	for i, h := range o.headings {
		// "Type of change" and the like head checklists, which are a person's to tick.
		if slices.ContainsFunc(strings.Fields(cues), func(cue string) bool { return slices.Contains(h.words, cue) }) &&
			!slices.Contains(h.words, "type") && !slices.Contains(h.words, "types") && !slices.Contains(h.words, "checklist") {
			if i+1 < len(o.headings) {
				return o.headings[i+1].start, true
			}
			return o.end, true
		}
	}
	return 0, false
}

func (o *outline) headingBefore(at int) (start int) {
	for _, h := range o.headings {
		if h.start < at {
			start = h.start
		}
	}
	return start
}

// scan reads markers and headings, but not those shown in code or commented out.
func scan(description string) (*outline, error) {
	o := &outline{blocks: map[string]block{}}
	broken := op.Errorf(op.InvalidInput, "the markers in the description do not pair up, so it was left as it is").
		Hintf("end each %sNAME%s with one %s, or delete both", beginPrefix, beginSuffix, endMarker)
	var open, closer string // the block, and what ends the fence or comment, that a line is in
	var start, at int
	for line := range strings.Lines(description) {
		trimmed, next := strings.TrimRight(line, " \t\r\n"), at+len(line)
		name, begins := strings.CutPrefix(trimmed, beginPrefix)
		switch indented := strings.TrimLeft(trimmed, " \ufeff"); {
		case closer == "-->" && strings.Contains(line, closer), closer != "" && strings.HasPrefix(indented, closer):
			closer = ""
		case closer != "":
		case begins:
			name = strings.TrimSuffix(name, beginSuffix)
			if _, twice := o.blocks[name]; twice || open != "" || name == "" {
				return nil, broken
			}
			open, start = name, next
		case trimmed == endMarker:
			if open == "" {
				return nil, broken
			}
			o.blocks[open], open = block{start, at, next}, ""
		case open != "":
		case strings.HasPrefix(indented, "```") && !strings.Contains(strings.TrimLeft(indented, "`"), "`"), strings.HasPrefix(indented, "~~~"):
			closer, o.end = indented[:len(indented)-len(strings.TrimLeft(indented, indented[:1]))], at
		case strings.HasPrefix(indented, "<!--") && !strings.Contains(line, "-->"):
			closer, o.end = "-->", at
		case strings.HasPrefix(indented, "#") && strings.HasPrefix(strings.TrimLeft(indented, "#"), " "):
			o.headings = append(o.headings, heading{at, strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) })})
		}
		if at = next; closer == "" {
			o.end = at
		}
	}
	if open != "" {
		return nil, broken
	}
	return o, nil
}
