package setup

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

type serverValue struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// A jsonServer is the server's entry in a section such as "mcpServers". One that
// the user has adapted is kept, and one that runs another program is never touched.
type jsonServer struct {
	server  Server
	section string
	value   any
}

func (e jsonServer) add(text []byte) ([]byte, error) {
	doc, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	switch current := doc.find(e.section, e.server.Name); {
	case current == nil:
		return doc.insert([]string{e.section, e.server.Name}, e.value)
	case !e.server.startedBy(commandOf(current)):
		return nil, e.server.errNameTaken()
	}
	return text, nil
}

func (e jsonServer) remove(text []byte) ([]byte, error) {
	doc, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	current := doc.find(e.section, e.server.Name)
	if !e.server.startedBy(commandOf(current)) {
		return text, nil
	}
	return doc.delete(current), nil
}

// commandOf returns the words of an entry's command line, in any client's shape.
func commandOf(entry *hujson.Value) []string {
	var words []string
	for _, field := range []*hujson.Value{member(entry, "command"), member(entry, "args")} {
		if field == nil {
			continue
		}
		for v := range field.All() {
			if literal, ok := v.Value.(hujson.Literal); ok {
				words = append(words, literal.String())
			}
		}
	}
	return words
}

// A pinnedServer names a binary and a repository, and keeps both up to date.
type pinnedServer struct{ jsonServer }

func (e pinnedServer) add(text []byte) ([]byte, error) {
	text, err := e.jsonServer.add(text)
	if err != nil {
		return nil, err
	}
	doc, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	entry := doc.find(e.section, e.server.Name)
	command, args := member(entry, "command"), items(member(entry, "args"))
	flag := slices.IndexFunc(args, func(arg item) bool { return stringOf(arg.value) == e.server.RootFlag })
	if flag < 0 || flag == len(args)-1 || command == nil {
		return nil, e.server.errNotPinned()
	}
	repoint := func(v *hujson.Value, to string) {
		if stringOf(v) != to {
			v.Value = hujson.String(to)
		}
	}
	if stringOf(args[0].value) == e.server.Args[0] { // not started through a wrapper
		repoint(command, e.server.Binary)
	}
	repoint(args[flag+1].value, e.server.Root)
	return doc.pack(), nil
}

type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// A jsonHook is a handler in the list for one event. Unless the list is flat,
// it holds groups, each with a "hooks" list of its own.
type jsonHook struct {
	event   string
	handler handler
	flat    bool
}

func (e jsonHook) add(text []byte) ([]byte, error) {
	doc, err := parseJSON(text)
	if err != nil || e.findIn(doc) != nil {
		return text, err
	}
	path := []string{"hooks", e.event, appendItem}
	if e.flat {
		return doc.insert(path, e.handler)
	}
	return doc.insert(path, map[string][]handler{"hooks": {e.handler}})
}

func (e jsonHook) remove(text []byte) ([]byte, error) {
	for {
		doc, err := parseJSON(text)
		if err != nil {
			return nil, err
		}
		ours := e.findIn(doc)
		if ours == nil {
			return text, nil
		}
		text = doc.delete(ours)
	}
}

// findIn returns the handler, or its group if it is alone there.
func (e jsonHook) findIn(doc *document) *hujson.Value {
	isOurs := func(h item) bool {
		return strings.HasPrefix(stringOf(member(h.value, "command"))+" ", e.handler.Command+" ")
	}
	for _, group := range items(doc.find("hooks", e.event)) {
		handlers := items(member(group.value, "hooks"))
		i := slices.IndexFunc(handlers, isOurs)
		switch {
		case isOurs(group), i == 0 && len(handlers) == 1:
			return group.value
		case i >= 0:
			return handlers[i].value
		}
	}
	return nil
}

// versioned gives Cursor's hooks the "version" that they need. It goes right
// after a new "hooks", which is how remove tells it from the user's own.
type versioned struct{ jsonHook }

func (e versioned) add(text []byte) ([]byte, error) {
	before, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	text, err = e.jsonHook.add(text)
	if err != nil || before.find("hooks") != nil || before.find("version") != nil {
		return text, err
	}
	doc, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return doc.insert([]string{"version"}, 1)
}

func (e versioned) remove(text []byte) ([]byte, error) {
	before, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	text, err = e.jsonHook.remove(text)
	if err != nil {
		return nil, err
	}
	doc, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	hooks, version := before.find("hooks"), before.find("version")
	if hooks == nil || version == nil || version.StartOffset < hooks.StartOffset || doc.find("hooks") != nil {
		return text, nil
	}
	return doc.delete(doc.find("version")), nil
}
