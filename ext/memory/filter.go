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
	var err error
	if strings.TrimSpace(in.Since) != "" {
		filter.Since, err = parseTime("since", in.Since)
	}
	return filter, err
}

func (in filterInput) filter() (store.Filter, error) {
	filter, err := in.periodInput.filter()
	filter.Type = in.Type
	return filter, err
}

// parseTime takes the spellings that cannot be misread. A time without a zone is UTC.
func parseTime(field, typed string) (event.Time, error) {
	typed = strings.TrimSpace(typed)
	for _, day := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		for _, clock := range []string{"T15:04:05Z07:00", "", "T15:04:05", "T15:04:05Z0700", " 15:04:05Z07:00", " 15:04:05 Z0700", " 15:04:05", " 15:04", "T15:04"} {
			if t, err := time.Parse(day+clock, strings.ToUpper(typed)); err == nil {
				return event.TimeOf(t), nil
			}
		}
	}
	return 0, op.BadField(field, "%.40q is not a date with one meaning", typed).Hintf("write it as 2026-04-13 or 2026-04-13T09:30:00Z")
}
