package op

import (
	"strings"
	"testing"
	"time"
)

var monday = time.Date(2026, 4, 20, 9, 30, 0, 0, time.UTC)

func TestDatesAsPeopleAndProgramsWriteThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-04-13T09:30:00Z": {
			"2026-04-13T09:30:00Z", "2026-04-13t09:30z", "2026-04-13 09:30:00 UTC", "2026-04-13 11:30:00.000+02", "2026-04-13 09:30:00,000",
			"2026-04-13 04:00:00 -05:30", "2026-04-13 09:30:00 +0000 UTC", "Mon Apr 13 11:30:00 2026 +0200", "Mon Apr 13 09:30:00 UTC 2026",
			"Mon, 13 Apr 2026 09:30:00 GMT", "Monday, April 13, 2026 9:30:00 AM", "4/13/2026, 9:30:00\u202fPM +12:00", "13.04.2026 09:30",
			"1776072600", "1776072600000", "1 week ago", "7.days.ago", "168 Hours",
		},
		"2026-04-13T00:00:00Z":   {" 2026-4-13\r", "20260413", "13/04/2026", "13-APR-2026", "april 13 2026", "13 April 2026 12:00 am"},
		"2026-04-04T00:00:00Z":   {"4/4/2026"},
		"2026-04-19T00:00:00Z":   {"Yesterday"},
		"could be 2026-05-04 or": {"04/05/2026", "4.5.2026 10:00"},
		"is not a date":          {"2026-02-30", "2026-04", "13/04/26", "2026-04-13 09:30 CEST", "2026-04-13 13:00 PM", "3 moons ago", "177607260"},
	} {
		for _, typed := range spellings {
			at, err := ParseSince(typed, monday)
			if err == nil && at.UTC().Format(time.RFC3339) != want || err != nil && !strings.Contains(err.Error(), `" `+want) {
				t.Errorf("%q gives %v, %v; want %s", typed, at, err, want)
			}
		}
	}
}

func FuzzDate(f *testing.F) {
	f.Add("Mon, 13 Apr 2026 9:30:00 PM +02")
	f.Add("\xff\n2 days")
	f.Fuzz(func(t *testing.T, typed string) {
		if at, err := ParseSince(typed, monday); err != nil && !at.IsZero() {
			t.Errorf("%q gives both %v and %v", typed, at, err)
		}
	})
}
