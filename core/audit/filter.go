package audit

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/secret"
)

const (
	hidden    = `"` + secret.Marker + `"`
	truncated = "...[TRUNCATED]"
)

// Filter decides what a record keeps of a request or a response.
type Filter struct {
	Mask     bool `json:"redact_sensitive"`
	MaxChars int  `json:"max_field_chars"` // of each string; zero for no limit
}

// Apply returns a JSON object as a record would hold it.
func (f *Filter) Apply(src []byte) []byte { return f.object(src).appendTo(nil) }

// object never fails: what is not one JSON object is kept as text.
func (f *Filter) object(src []byte) object {
	if len(src) == 0 {
		return nil
	}
	o, err := parseObject(src, f)
	if err != nil {
		return object{}.with("unparsed", f.untrusted(string(src)))
	}
	return o
}

// untrusted filters text that may not even be UTF-8.
func (f *Filter) untrusted(s string) string { return f.text(strings.ToValidUTF8(s, "\uFFFD")) }

// text masks before it cuts, as half a credential would not be recognised.
func (f *Filter) text(s string) string {
	if f == nil {
		return s
	}
	if f.Mask {
		s, _ = secret.Mask(s)
	}
	if f.MaxChars == 0 || len(s) <= f.MaxChars || utf8.RuneCountInString(s) <= f.MaxChars {
		return s
	}
	end := 0
	for range f.MaxChars - len(truncated) {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return strings.ToValidUTF8(s[:end], "") + truncated
}

// members hides the values whose name says that they are credentials, as in
// {"password": …} and {"key": "password", "value": …}.
func (f *Filter) members(o object) {
	if f == nil || !f.Mask {
		return
	}
	for i, m := range o {
		switch string(m.value) {
		case "true", "false", "null", `""`:
			continue
		}
		if secret.SensitiveKey(m.key) || m.key == "value" && secret.SensitiveKey(o.text("key")) {
			o[i].value = []byte(hidden)
		}
	}
}

// hidesAfter reports whether an item of a list is a flag such as --password,
// whose value is the next item.
func (f *Filter) hidesAfter(item []byte) bool {
	return f != nil && f.Mask && bytes.HasPrefix(item, []byte(`"--`)) && !bytes.ContainsAny(item, "= ") &&
		secret.SensitiveKey(string(item[1:len(item)-1]))
}
