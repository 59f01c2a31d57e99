package search

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/words"
)

// date is a day, a month or a year. A part that is zero can be any.
type date struct{ year, month, day int }

func dateOf(t time.Time) date {
	year, month, day := t.UTC().Date()
	return date{year, int(month), day}
}

func (d date) holds(day date) bool {
	return (d.year == 0 || d.year == day.year) && (d.month == 0 || d.month == day.month) && (d.day == 0 || d.day == day.day)
}

// period is the dates that a part of a query can mean.
type period struct {
	dates      []date
	start, end int // in the query
}

// spellings are the orders in which dates are written, the longest first: Y is
// a year, M the name of a month, and m and d are numbers. Where two of the same
// length fit, as with 5/8/2023, the query means either.
func spellings() []string {
	return []string{"Ymd", "dmY", "mdY", "dMY", "MdY", "YMd", "MY", "Ym", "mY", "dM", "Md", "M", "Y"}
}

// findPeriods returns the first few dates among the words of a text.
func findPeriods(text string, list []words.Word, now time.Time) (periods []period) {
	const maxPeriods = 4
	list = slices.DeleteFunc(slices.Clone(list), func(word words.Word) bool {
		return word.Joined || slices.Contains([]string{"of", "the", "年", "月", "日"}, word.Text)
	})
	for len(list) > 0 && len(periods) < maxPeriods {
		dates, used := relative(list, now)
		for _, spelling := range spellings() {
			if len(spelling) >= used {
				if d, ok := readDate(text, list, spelling); ok {
					dates, used = append(dates, d), len(spelling)
				}
			}
		}
		if used > 0 && !embedded(text, list[0].Start, list[used-1].End, used) {
			periods = append(periods, period{dates, list[0].Start, list[used-1].End})
		}
		list = list[max(used, 1):]
	}
	return periods
}

// embedded reports whether what looks like a date, of some words, is part of an
// identifier such as CVE-2023-1234. A whole date may be followed by its time.
func embedded(text string, start, end, used int) bool {
	const joiners = "_-/#"
	return start > 0 && strings.IndexByte(joiners+".:", text[start-1]) >= 0 ||
		used < 3 && end < len(text) && strings.IndexByte(joiners, text[end]) >= 0
}

// readDate reads the start of list as a date of one spelling.
func readDate(text string, list []words.Word, spelling string) (d date, ok bool) {
	if len(list) < len(spelling) {
		return d, false
	}
	for i, part := range spelling {
		word := list[i].Text
		switch part {
		case 'Y':
			d.year = number(word, 1970, 2099)
			ok = d.year > 0
		case 'M':
			d.month = month(word)
			// Alone, "may" and "mar" are more often other words.
			ok = d.month > 0 && (len(spelling) > 1 || len(word) > 4 || word == "june" || word == "july" ||
				strings.HasSuffix(text[:list[i].Start], "in "))
		case 'm':
			d.month = number(word, 1, 12)
			ok = d.month > 0 && !strings.Contains(text[list[0].Start:list[len(spelling)-1].End], " ")
		case 'd':
			word, _, _ = strings.Cut(word, "t") // 4th, or the time of RFC 3339
			d.day = number(strings.TrimRight(word, "snrd"), 1, 31)
			ok = d.day > 0
		}
		if !ok {
			break
		}
	}
	return d, ok
}

// number returns 0 unless word is a number from low to high.
func number(word string, low, high int) int {
	if len(word) == 0 || len(word) > 4 || word[0] > '9' {
		return 0
	}
	if n, err := strconv.Atoi(word); err == nil && low <= n && n <= high {
		return n
	}
	return 0
}

// month returns the number of a month's name, whole or cut short, or 0.
func month(word string) int {
	for m := time.January; m <= time.December; m++ {
		name := m.String()
		if n := len(word); (n == len(name) || n == 3 || word == "sept") && n <= len(name) && strings.EqualFold(word, name[:n]) {
			return int(m)
		}
	}
	return 0
}

// relative reads the start of list as a time that is counted back from now.
func relative(list []words.Word, now time.Time) (dates []date, used int) {
	back := func(from, to int) (days []date) {
		for ago := from; ago <= to; ago++ {
			days = append(days, dateOf(now.AddDate(0, 0, -ago)))
		}
		return days
	}
	phrase := list[0].Text
	if len(list) > 1 && (phrase == "this" || phrase == "last") {
		phrase += " " + list[1].Text
	}
	today := dateOf(now)
	sinceMonday := (int(now.UTC().Weekday()) + 6) % 7
	switch phrase {
	case "today":
		return back(0, 0), 1
	case "yesterday":
		return back(1, 1), 1
	case "this week":
		return back(0, sinceMonday), 2
	case "last week":
		return back(sinceMonday+1, sinceMonday+7), 2
	case "this month":
		return []date{{today.year, today.month, 0}}, 2
	case "last month":
		before := back(today.day, today.day)[0]
		return []date{{before.year, before.month, 0}}, 2
	}
	return nil, 0
}
