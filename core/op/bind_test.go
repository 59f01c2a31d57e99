package op

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

type order struct {
	Where
	Name  string   `json:"name" required:"true" max:"5"`
	Size  string   `json:"size" enum:"small,large" default:"small"`
	Count int      `json:"count" min:"0" default:"1"`
	Gift  bool     `json:"gift_wrap"`
	Tags  []string `json:"tags" cli:"--tags,"`
	Steps []string `json:"steps"`
	Card  struct {
		Text string `json:"text"`
	} `json:"card"`
	Free bool `json:"-" cli:"--free"`
}

var orderParams = ParamsOf(reflect.TypeFor[order]())

func TestDecode(t *testing.T) {
	for args, want := range map[string]string{
		`{"name":"a"}`: `"size":"small","count":1,"gift_wrap":false,"tags":null`,
		`{"Name":7,"size":"LARGE","count":"5","giftWrap":"yes"}`:    `"name":"7","size":"large","count":5,"gift_wrap":true`,
		`{"name":"a","count":null,"tags":"[\"x\"]","steps":"a, b"}`: `"count":1,"gift_wrap":false,"tags":["x"],"steps":["a, b"]`,
		`{"name":"a","card":"{\"text\":\"hi\"}"}`:                   `"card":{"text":"hi"}`,

		`{}`:                          "name is missing",
		`{"name":" "}`:                "name must not be blank",
		`{"name":"größere"}`:          "name must be at most 5 characters, not 7",
		`{"name":"a","NAME":"b"}`:     "name is given twice",
		`{"name":"a","size":"huge"}`:  `size cannot be "huge"`,
		`{"name":"a","count":1.5}`:    "count must be a whole number",
		`{"name":"a","count":-1}`:     "count must be at least 0",
		`{"name":"a","tags":"x,y"}`:   "tags must be a list",
		`{"name":"a","tags":[["x"]]}`: "tags item 1 must be a single value",
		`{"name":"a","free":true}`:    "free is not a parameter",
		`{"name":"a","":true}`:        " is not a parameter",
		"{\"name\":\"\xe9\"}":         "not UTF-8",
		`[]`:                          "must be a JSON object",
	} {
		var in order
		err := orderParams.Decode([]byte(args), &in, nil)
		got, _ := json.Marshal(in)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s gave %s, want %s", args, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"name":"a","tags":"[\"x\"]","card":{"text":1},"count":"2"}`)
	f.Add(`{"name":"a","card":" ","tags":""}`)
	f.Fuzz(func(t *testing.T, args string) {
		var in order
		var ignored []string
		if err := orderParams.Decode([]byte(args), &in, &ignored); err != nil && AsError(err).Code != InvalidInput {
			t.Errorf("%s: %v has no code", args, err)
		} else if err == nil && (in.Free || in.Count < 0 || strings.TrimSpace(in.Name) == "") {
			t.Errorf("%s gave %+v", args, in)
		}
	})
}
