package event

import (
	"unicode/utf8"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
)

type visitor func(name string, text *string)

func (visit visitor) each(name string, texts []string) {
	for i := range texts {
		visit(name, &texts[i])
	}
}

// Rewrite replaces each text in content that a user wrote.
func Rewrite(content Content, change func(string) string) {
	content.texts(func(_ string, text *string) { *text = change(*text) })
}

// scrub masks credentials, and refuses text that JSON would alter.
func scrub(content Content) (masked int, err error) {
	if textSize(content) > MaxText {
		return 0, nil // it is about to be refused
	}
	content.texts(func(name string, text *string) {
		if !utf8.ValidString(*text) {
			err = op.BadField(name, "is not UTF-8 text").Hintf("convert it, for example with iconv -f latin1 -t utf8")
		}
		var n int
		*text, n = secret.Mask(*text)
		masked += n
	})
	return masked, err
}

// textSize counts a byte for each text too, so that empty ones are not free.
func textSize(content Content) (size int) {
	content.texts(func(_ string, text *string) { size += len(*text) + 1 })
	return size
}

func (c *Checkpoint) texts(visit visitor) {
	visit("message", &c.Message)
	visit("commit_type", &c.Type)
	visit.each("details", c.Details)
	visit("notes", &c.Notes)
	visit.each("next", c.Next)
	visit.each("tags", c.Tags)
	for i := range c.Files {
		visit("files_modified", &c.Files[i].Path)
	}
	visit("observation", &c.Trace.Observation)
	visit("thought", &c.Trace.Thought)
	visit("action", &c.Trace.Action)
	visit("result", &c.Trace.Result)
	visit("author", &c.Author)
	visit("source", &c.Source)
}

func (m *Merge) texts(visit visitor) {
	visit("summary", &m.Summary)
	visit("author", &m.Author)
}

func (b *BranchState) texts(visit visitor) {
	visit("description", &b.Description)
	visit.each("tags", b.Tags)
	visit("reason", &b.Reason)
	visit("source", &b.Source)
}

func (p *Project) texts(visit visitor) {
	visit("project_name", &p.Name)
	visit("project_description", &p.Description)
}

func (r *Roadmap) texts(visit visitor) { visit("roadmap", &r.Text) }

func (*Forget) texts(visitor) {}
