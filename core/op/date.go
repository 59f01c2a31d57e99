package op

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var dayLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
	"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006",
	"2/1/2006", "1/2/2006", "2.1.2006", "1.2.2006", "2-1-2006", "1-2-2006",
}

// timeParts finds the day, clock, half of the day and offset. Git writes the
// year before the zone, and date(1) after it.
var timeParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]* )?(.*?)` +
		`(?:[ T](\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([AP]M)?( \d{4})? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?(?: UTC)?( \d{4})?)?$`)
})

// ParseTime takes the spellings that cannot be misread. A time without a zone is UTC.
func ParseTime(field, typed string) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	fault := "is not a date, or names its zone by letters other than UTC"
	switch found := readings(typed); len(found) {
	case 1:
		return found[0], nil
	case 2:
		fault = "could be " + found[0].Format(time.DateOnly) + " or " + found[1].Format(time.DateOnly)
	}
	return time.Time{}, BadField(field, "%.40q %s", typed, fault).Hintf("write it as 2026-04-13 or 2026-04-13T09:30:00+02:00")
}

// readings returns each time that a text can mean.
func readings(typed string) (found []time.Time) {
	if t, err := time.Parse(time.RFC3339, typed); err == nil {
		return []time.Time{t}
	}
	if n, err := strconv.ParseUint(typed, 10, 63); err == nil && len(typed) == 10 {
		return []time.Time{time.Unix(int64(n), 0).UTC()}
	} else if err == nil && len(typed) == 13 {
		return []time.Time{time.UnixMilli(int64(n)).UTC()}
	}
	parts := timeParts().FindStringSubmatch(strings.Join(strings.Fields(strings.ToUpper(strings.ReplaceAll(typed, ", ", " "))), " "))
	day, clock, half := parts[1]+parts[4]+parts[6], cmp.Or(parts[2], "0:00"), parts[3]
	if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	layout := " 15:04:05-0700"
	if half != "" {
		layout = " 3:04:05PM-0700"
	}
	offset := (strings.Replace(cmp.Or(parts[5], "+00"), ":", "", 1) + "00")[:5]
	for _, dayLayout := range dayLayouts {
		if t, err := time.Parse(dayLayout+layout, day+" "+clock+half+offset); err == nil && !slices.ContainsFunc(found, t.Equal) {
			found = append(found, t)
		}
	}
	return found
}

// ParseSince is [ParseTime] for the parameter "since". It takes the commonest of git's relative dates too.
func ParseSince(typed string, now time.Time) (time.Time, error) {
	const day = 24 * time.Hour
	phrase := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(typed, ".", " ")), " "))
	switch phrase {
	case "today":
		return now.Truncate(day), nil
	case "yesterday":
		return now.Truncate(day).Add(-day), nil
	}
	count, unit, _ := strings.Cut(strings.TrimSuffix(phrase, " ago"), " ")
	n, err := strconv.ParseUint(count, 10, 12)
	if err != nil {
		return ParseTime("since", typed)
	}
	switch back := -int(n); strings.TrimSuffix(unit, "s") {
	case "minute":
		now = now.Add(time.Duration(back) * time.Minute)
	case "hour":
		now = now.Add(time.Duration(back) * time.Hour)
	case "day":
		now = now.AddDate(0, 0, back)
	case "week":
		now = now.AddDate(0, 0, 7*back)
	case "month":
		now = now.AddDate(0, back, 0)
	case "year":
		now = now.AddDate(back, 0, 0)
	default:
		return ParseTime("since", typed)
	}
	return now, nil
}
