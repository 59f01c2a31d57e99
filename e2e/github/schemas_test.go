//go:build interop

package github_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"gcc-toolkit/e2e/hub"
)

// Under the interop tag, every test goes through the real gh, and all its
// traffic is held against GitHub's published schemas.
const interop = true

const packages = "node/node_modules/@octokit/"

var (
	restSchema = sync.OnceValues(func() (*openapi3.T, error) {
		return openapi3.NewLoader().LoadFromFile(packages + "openapi/generated/api.github.com.json")
	})
	graphQLSchema = sync.OnceValues(func() (*ast.Schema, error) {
		text, err := os.ReadFile(packages + "graphql-schema/schema.graphql")
		if err != nil {
			return nil, err
		}
		// GitHub deprecates in places where the parser allows no directive.
		text = regexp.MustCompile(`(?s)@deprecated\(\s*reason: "(?:[^"\\]|\\.)*"\s*\)`).ReplaceAll(text, nil)
		return gqlparser.LoadSchema(&ast.Source{Input: string(text)})
	})
)

func inspect(t *testing.T, h *hub.Hub) {
	_, restErr := restSchema()
	if _, err := graphQLSchema(); errors.Join(restErr, err) != nil {
		t.Fatalf("run npm ci in e2e/github/node: %v", errors.Join(restErr, err))
	}
	h.Inspect = func(x hub.Exchange) {
		if err := conforms(x); err != nil {
			t.Errorf("%s %s breaks GitHub's schema: %v\n%.600s", x.Request.Method, x.Request.URL.Path, err, x.Body)
		}
	}
}

func conforms(x hub.Exchange) error {
	if x.Request.URL.Path == "/graphql" {
		return conformsToGraphQL(x)
	}
	return conformsToREST(x)
}

func conformsToGraphQL(x hub.Exchange) error {
	schema, _ := graphQLSchema()
	var in struct {
		Query     string
		Variables map[string]any
	}
	var out struct{ Data any }
	if err := errors.Join(json.Unmarshal(x.Body, &in), json.Unmarshal(x.Reply, &out)); err != nil {
		return err
	}
	// GitHub lets an Issue and a PullRequest both answer to state, as gh has them do.
	checks := rules.NewDefaultRules()
	checks.RemoveRule(rules.OverlappingFieldsCanBeMergedRule.Name)
	if !strings.HasPrefix(x.Request.UserAgent(), "GitHub CLI") {
		checks = nil
	}
	query, problems := gqlparser.LoadQueryWithRules(schema, in.Query, checks)
	if len(problems) > 0 {
		return problems
	}
	if _, err := validator.VariableValues(schema, query.Operations[0], in.Variables); err != nil {
		return err
	}
	return fitsSelections(schema, query.Operations[0].SelectionSet, out.Data)
}

// fitsSelections checks the kind of each value that the stand-in gave.
func fitsSelections(schema *ast.Schema, selections ast.SelectionSet, value any) (err error) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			err = errors.Join(err, fitsSelections(schema, selections, item))
		}
		return err
	}
	members, _ := value.(map[string]any)
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.FragmentSpread:
			err = errors.Join(err, fitsSelections(schema, s.Definition.SelectionSet, value))
		case *ast.InlineFragment:
			err = errors.Join(err, fitsSelections(schema, s.SelectionSet, value))
		case *ast.Field:
			member, kind := members[s.Alias], schema.Types[s.Definition.Type.Name()]
			want := map[string]string{"Int": "float64", "Boolean": "bool"}[kind.Name]
			switch {
			case member == nil:
			case s.SelectionSet != nil:
				err = errors.Join(err, fitsSelections(schema, s.SelectionSet, member))
			case kind.Kind == ast.Enum && kind.EnumValues.ForName(fmt.Sprint(member)) == nil, want != "" && fmt.Sprintf("%T", member) != want:
				err = errors.Join(err, fmt.Errorf("%s is %v, which is no %s", s.Name, member, kind.Name))
			}
		}
	}
	return err
}

func conformsToREST(x hub.Exchange) error {
	route, params := findRoute(x.Request)
	if route == nil {
		return errors.New("there is no such operation")
	}
	request := x.Request.Clone(context.Background())
	request.Body = io.NopCloser(bytes.NewReader(x.Body))
	err := openapi3filter.ValidateRequest(request.Context(), &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: route})
	for name := range request.URL.Query() {
		if route.Operation.Parameters.GetByInAndName("query", name) == nil {
			err = errors.Join(err, fmt.Errorf("there is no parameter %s", name))
		}
	}
	if body := route.Operation.RequestBody; body != nil {
		err = errors.Join(err, declared(body.Value.Content, x.Body))
	}
	if response := route.Operation.Responses.Status(x.Status); response != nil {
		err = errors.Join(err, declared(response.Value.Content, x.Reply))
	} else if x.Status < 400 {
		err = errors.Join(err, fmt.Errorf("it never answers %d", x.Status))
	}
	return err
}

func findRoute(r *http.Request) (*routers.Route, map[string]string) {
	spec, _ := restSchema()
	parts := strings.Split(r.URL.Path, "/")
	for _, path := range spec.Paths.InMatchingOrder() {
		params := map[string]string{}
		matches := slices.EqualFunc(strings.Split(path, "/"), parts, func(want, got string) bool {
			params[strings.Trim(want, "{}")] = got
			return want == got || strings.HasPrefix(want, "{")
		})
		if item := spec.Paths.Value(path); matches && item.GetOperation(r.Method) != nil {
			return &routers.Route{Spec: spec, Path: path, PathItem: item, Method: r.Method, Operation: item.GetOperation(r.Method)}, params
		}
	}
	return nil, nil
}

// declared checks that a body has only members that the schema names, which
// the schema alone does not demand.
func declared(content openapi3.Content, body []byte) error {
	var value any
	if media := content.Get("application/json"); media != nil && json.Unmarshal(body, &value) == nil {
		return membersDeclared(media.Schema.Value, value)
	}
	return nil
}

func membersDeclared(schema *openapi3.Schema, value any) (err error) {
	properties := openapi3.Schemas{}
	maps.Copy(properties, schema.Properties)
	for _, choice := range slices.Concat(schema.OneOf, schema.AnyOf, schema.AllOf) {
		maps.Copy(properties, choice.Value.Properties)
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			err = errors.Join(err, membersDeclared(schema.Items.Value, item))
		}
	case map[string]any:
		for name, member := range value {
			if properties[name] == nil {
				return fmt.Errorf("there is no member %s", name)
			}
			err = errors.Join(err, membersDeclared(properties[name].Value, member))
		}
	default:
		return schema.VisitJSON(value)
	}
	return err
}

func TestSchemasCatchMistakes(t *testing.T) {
	inspect(t, hub.New(t))
	for _, c := range [][3]string{
		{"POST", "/graphql", `{"query":"{viewer{logon}}"}`},
		{"POST", "/repos/a/b/pulls", `{"head":"a"}`},
		{"PUT", "/repos/a/b/pulls/1/merge", `{"shah":"a"}`},
		{"GET", "/repos/a/b/pulls?stat=open", ""},
		{"GET", "/repos/a/b/pull", ""},
	} {
		request, _ := http.NewRequest(c[0], c[1], nil)
		request.Header.Set("Content-Type", "application/json")
		if conforms(hub.Exchange{Request: request, Body: []byte(c[2]), Reply: []byte("{}"), Status: http.StatusNotFound}) == nil {
			t.Errorf("%q passed", c)
		}
	}
}
