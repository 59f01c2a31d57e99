package audit

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func canonical(src string) (string, error) {
	o, err := parseObject([]byte(src), nil)
	return string(o.appendTo(nil)), err
}

func TestCanonicalForm(t *testing.T) {
	for src, want := range map[string]string{
		`{ "b":[1,{ },[ ]],"a":{"z":null,"y":true} }`:   `{"a": {"y": true, "z": null}, "b": [1, {}, []]}`,
		`{"s":"é🪁\u007F\/<&>'\u000a\"\\\b\f\u0001"}`:    `{"s": "\u00e9\ud83e\ude81\u007f/<&>'\n\"\\\b\f\u0001"}`,
		`{"\ud83e\ude81":1,"\uffff":2,"\ud800":3}`:      `{"\ud800": 3, "\uffff": 2, "\ud83e\ude81": 1}`,
		`{"s":"\udc00\ud800x\ufffd"}`:                   `{"s": "\udc00\ud800x\ufffd"}`,
		`{"n":[1.0,1.5e-07,123456789012345678901,NaN]}`: `{"n": [1.0, 1.5e-07, 123456789012345678901, NaN]}`,
	} {
		if got, err := canonical(src); got != want || err != nil {
			t.Errorf("%s gave %s, %v", src, got, err)
		}
	}
}

func TestWhatIsNotOneObjectIsRefused(t *testing.T) {
	for _, src := range []string{
		``, `[]`, `{`, `{}{}`, `{"a":1,}`, `{"a":[1,]}`, `{"a":01}`, `{"a":"\x"}`, "{\"a\":\"\t\"}", "{\"a\":\"\xff\"}",
		`{"a":1,"a":1}`, `{"x":[{"a":1,"\u0061":2}]}`, `{"a":` + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth) + "}",
	} {
		if got, err := canonical(src); err == nil {
			t.Errorf("%.40q was read as %.40s", src, got)
		}
	}
}

func TestFilter(t *testing.T) {
	long := strings.Repeat("é", 70)
	for src, want := range map[string]string{
		`{"password":{"a":1},"has_token":true,"max_tokens":5}`: `{"has_token": true, "max_tokens": 5, "password": "[REDACTED]"}`,
		`{"key":"api_token","value":"x"}`:                      `{"key": "api_token", "value": "[REDACTED]"}`,
		`{"key":"editor","value":"vi"}`:                        `{"key": "editor", "value": "vi"}`,
		`{"args":["login","--password","x","--quiet","y"]}`:    `{"args": ["login", "--password", "[REDACTED]", "--quiet", "y"]}`,
		`{"a":"DB_PASSWORD=hunter2","a":1}`:                    `{"unparsed": "{\"a\":\"DB_PASSWORD=[REDACTED]\",\"a\":1}"}`,
		`{"n":[1e2,0.00001,1E16,2.50,false]}`:                  `{"n": [100.0, 1e-05, 1e+16, 2.5, false]}`,
		`{"s":"` + long + `"}`:                                 `{"s": "` + strings.Repeat(`\u00e9`, 50) + `...[TRUNCATED]"}`,
		`{"s":"` + long[:128] + `"}`:                           `{"s": "` + strings.Repeat(`\u00e9`, 64) + `"}`,
	} {
		if got := (&Filter{Mask: true, MaxChars: 64}).Apply([]byte(src)); string(got) != want {
			t.Errorf("%s gave %s", src, got)
		}
	}
}

func decoded(src []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(src))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// The canonical form is its own canonical form, and means what its source meant.
func FuzzCanonical(f *testing.F) {
	f.Add(`{"b":[1.50,{"\ud800":"é\n"}],"a":null,"token":"x"}`)
	f.Fuzz(func(t *testing.T, src string) {
		filtered := string((&Filter{Mask: true, MaxChars: 64}).Apply([]byte(src)))
		if again, err := canonical(filtered); again != filtered {
			t.Fatalf("%s would not verify: %s, %v", filtered, again, err)
		}
		once, err := canonical(src)
		if err != nil || strings.Contains(src, "NaN") || strings.Contains(src, "Infinity") {
			return
		}
		if twice, _ := canonical(once); twice != once || !json.Valid([]byte(src)) {
			t.Fatalf("%s became %s, then %s", src, once, twice)
		}
		before, _ := decoded([]byte(src))
		// encoding/json makes one key of all lone surrogates.
		if after, err := decoded([]byte(once)); !reflect.DeepEqual(before, after) && !strings.Contains(once, `\ud`) {
			t.Fatalf("%s became %s, %v", src, once, err)
		}
	})
}
