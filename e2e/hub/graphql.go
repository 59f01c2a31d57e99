package hub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// field is resolved from its arguments. It can return a [failure].
type field func(args object) any

// connection is a list that must be paged.
type connection []object

// failure is an error in one field; the rest of the reply stands.
type failure struct {
	Type    string `json:"type,omitempty"`
	Message string `json:"message"`
	Path    []any  `json:"path,omitempty"`
}

// execution answers one query. A field that the hub lacks is null: whether
// GitHub has it is for the schema to say.
type execution struct {
	document  *ast.QueryDocument
	variables object
	failures  []failure
}

type graphQLRequest struct {
	Query     string
	Variables object
}

func (h *Hub) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var in graphQLRequest
	err := json.NewDecoder(r.Body).Decode(&in)
	document, parseErr := parser.ParseQuery(&ast.Source{Input: in.Query})
	if err != nil || parseErr != nil || len(document.Operations) != 1 {
		reply(w, http.StatusOK, object{"errors": []failure{{Message: fmt.Sprint("Parse error: ", err, parseErr)}}})
		return
	}
	e, view := &execution{document: document, variables: in.Variables}, viewer{h, userOf(r)}
	root := view.query()
	if document.Operations[0].Operation == ast.Mutation {
		root = view.mutation()
	}
	result := object{"data": e.complete(root, document.Operations[0].SelectionSet, nil)}
	if e.failures != nil {
		result["errors"] = e.failures
	}
	reply(w, http.StatusOK, result)
}

func (e *execution) complete(value any, selections ast.SelectionSet, path []any) any {
	switch value := value.(type) {
	case failure:
		value.Path = append(value.Path, path...)
		e.failures = append(e.failures, value)
		return nil
	case []object:
		list := []any{}
		for _, item := range value {
			list = append(list, e.complete(item, selections, path))
		}
		return list
	case object:
		out := object{}
		e.fill(out, value, selections, path)
		return out
	}
	return value
}

func (e *execution) fill(out, source object, selections ast.SelectionSet, path []any) {
	applies := func(on string, directives ast.DirectiveList) bool {
		include := directives.ForName("include")
		// Only the members of a union say what they are.
		kind, inUnion := source["__typename"]
		return (on == "" || !inUnion || on == kind || on == "Actor" || on == "Comment") && (include == nil || e.arguments(include.Arguments)["if"] == true)
	}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			if applies(s.TypeCondition, s.Directives) {
				e.fill(out, source, s.SelectionSet, path)
			}
		case *ast.FragmentSpread:
			if fragment := e.document.Fragments.ForName(s.Name); applies(fragment.TypeCondition, s.Directives) {
				e.fill(out, source, fragment.SelectionSet, path)
			}
		case *ast.Field:
			if !applies("", s.Directives) {
				continue
			}
			value := source[s.Name]
			if resolve, ok := value.(field); ok {
				value = resolve(e.arguments(s.Arguments))
			}
			if items, ok := value.(connection); ok {
				value = items.page(e.arguments(s.Arguments), len(s.SelectionSet) == 1 && fieldName(s.SelectionSet[0]) == "totalCount")
			}
			out[s.Alias] = e.complete(value, s.SelectionSet, append(path, s.Alias))
		}
	}
}

func fieldName(s ast.Selection) string {
	if f, ok := s.(*ast.Field); ok {
		return f.Name
	}
	return ""
}

func (e *execution) arguments(list ast.ArgumentList) object {
	args := object{}
	for _, arg := range list {
		if value, _ := arg.Value.Value(e.variables); value != nil {
			args[arg.Name] = value
		}
	}
	return args
}

// number reads an argument, which is a float if it came as a variable.
func number(value any) int {
	n, _ := strconv.Atoi(fmt.Sprint(value))
	return n
}

func (c connection) page(args object, onlyCounts bool) any {
	first, last := number(args["first"]), number(args["last"])
	if size := first + last; (size < 1 || size > 100) && !onlyCounts {
		return failure{Type: "MISSING_PAGINATION_BOUNDARIES", Message: "You must provide a `first` or `last` value from 1 to 100."}
	}
	start := min(number(args["after"]), len(c))
	end := min(start+first, len(c))
	if last > 0 {
		start, end = max(len(c)-last, 0), len(c)
	}
	return object{
		"totalCount": len(c), "nodes": []object(c[start:end]),
		"pageInfo": object{"hasNextPage": end < len(c), "endCursor": strconv.Itoa(end)},
	}
}
