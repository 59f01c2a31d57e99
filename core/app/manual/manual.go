// Package manual derives a program's man pages, reference and completion scripts
// from its operations. Only tests link it: 'go test ./cmd/... -update' writes them.
package manual

import (
	"bytes"
	"embed"
	"errors"
	"strings"
	"text/template"

	"gcc-toolkit/core/app"
)

//go:embed templates
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"join": strings.Join, "upper": strings.ToUpper,
	"roff": roff, "prose": prose, "markdown": markdown, "anchor": anchor,
}).ParseFS(sources, "templates/*"))

// Files returns the generated files, by their paths in the repository.
func Files(p *app.Program) (map[string][]byte, error) {
	files := map[string][]byte{}
	var err error
	render := func(path, name string, data any) {
		var b bytes.Buffer
		err = errors.Join(err, templates.ExecuteTemplate(&b, name, data))
		files[path] = b.Bytes()
	}
	m, binary := describe(p), p.Binary()
	render("man/"+binary+".1", "program.roff", m)
	// For a command that starts with "git", git help opens the page of that bare name.
	if command, ok := strings.CutPrefix(binary, "git-"); ok && strings.HasPrefix(command, "git") {
		files["man/"+command+".1"] = []byte(".so man1/" + binary + ".1\n")
	}
	for _, topic := range m.Topics {
		if topic.Home == binary {
			render("man/"+topic.Page()+".1", "topic.roff", topic)
		}
	}
	render("docs/reference/"+binary+".md", "reference.md", m)
	render("completions/bash/"+binary, "bash", m)
	render("completions/zsh/_"+binary, "zsh", m)
	render("completions/fish/"+binary+".fish", "fish", m)
	return files, err
}
