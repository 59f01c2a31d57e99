package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/event"
)

// readDialogue makes a checkpoint of each turn, from its text, speaker and time
// alone. It leaves out LoCoMo's fifth category, whose questions have no answer.
func readDialogue(path string) (s suite, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	if !gjson.ValidBytes(data) {
		return s, errors.New("it is not JSON")
	}
	file := gjson.ParseBytes(data).Map()
	known := map[string]bool{}
	for n := 1; file[fmt.Sprint("session_", n)].Exists(); n++ {
		for _, turn := range file[fmt.Sprint("session_", n)].Array() {
			at, err := time.Parse("3:04 pm on 2 January, 2006", file[fmt.Sprint("session_", n, "_date_time")].Str)
			if own := turn.Get("date_time"); own.Exists() {
				at, err = time.Parse("02.01.2006, 15:04:05", own.Str)
			}
			if err != nil {
				return s, err
			}
			id := turn.Get("dia_id").Str
			known[id] = true
			s.records = append(s.records, record{id, at, event.Checkpoint{
				Message: cmp.Or(turn.Get("text").Str, turn.Get("clean_text").Str),
				Author:  turn.Get("speaker").Str,
			}})
		}
	}
	turnID := regexp.MustCompile(`D\d+:\d+`)
	for _, qa := range file["qa"].Array() {
		evidence := slices.DeleteFunc(turnID.FindAllString(qa.Get("evidence").Raw, -1), func(id string) bool { return !known[id] })
		slices.Sort(evidence)
		if len(evidence) > 0 && qa.Get("category").Int() != 5 {
			s.questions = append(s.questions, question{qa.Get("question").Str, slices.Compact(evidence)})
		}
	}
	return s, nil
}
