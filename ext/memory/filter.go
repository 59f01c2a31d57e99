package memory

import (
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
)

// periodInput is the filters that context shares with log and search.
type periodInput struct {
	Since string   `json:"since" help:"YYYY-MM-DD" usage:"only entries from this UTC date on, such as 2026-04-13"`
	Tags  []string `json:"tags" cli:"--tags," max:"200" usage:"only entries with one of these tags"`
}

type filterInput struct {
	periodInput
	Type string `json:"commit_type" cli:"--type" enum:"feature,bugfix,refactor,test,docs,chore,merge" usage:"only entries of this type"`
}

func (in periodInput) filter() (store.Filter, error) {
	filter := store.Filter{Tags: nonBlank(in.Tags)}
	if strings.TrimSpace(in.Since) == "" {
		return filter, nil
	}
	since, err := op.ParseSince(in.Since, time.Now())
	filter.Since = event.TimeOf(since)
	return filter, err
}

func (in filterInput) filter() (store.Filter, error) {
	filter, err := in.periodInput.filter()
	filter.Type = in.Type
	return filter, err
}
