package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (f *Filter) setTimes(since, until, on string, now time.Time) error {
	if on != "" && since+until != "" {
		return errors.New("on cannot be combined with since or until")
	}
	for _, bound := range [...]struct{ name, given string }{{"since", since}, {"until", until}, {"on", on}} {
		if bound.given == "" {
			continue
		}
		start, end, ok := ParseTime(bound.given, now)
		switch {
		case !ok:
			return fmt.Errorf(`%s: %q is not a time; write it like 2h, 3d, yesterday, "last thursday", 2027-01-31 or "2027-01-31 14:00"`, bound.name, bound.given)
		case bound.name == "since":
			f.Since = start
		case bound.name == "until":
			f.Until = end
		case start.Equal(end):
			f.Since, f.Until = dayOf(start.In(now.Location()), 0), dayOf(start.In(now.Location()), 1)
		default:
			f.Since, f.Until = start, end
		}
	}
	if !f.Until.IsZero() && f.Until.Before(f.Since) {
		return fmt.Errorf("since (%s) is later than until (%s)", f.Since.Format(time.DateTime), f.Until.Format(time.DateTime))
	}
	return nil
}

// ParseTime reads a time as people type it, in now's time zone. A day, a week or a month has a start and
// an end; for a moment, the two are equal.
func ParseTime(given string, now time.Time) (start, end time.Time, ok bool) {
	given = strings.Join(strings.Fields(strings.ToLower(given)), " ")
	if start, end, ok = period(given, now); ok {
		return start, end, true
	}
	if start, ok = ago(given, now); !ok {
		start, ok = moment(given, now)
	}
	return start, start, ok
}

// dayOf goes by the calendar, since a day on which the clocks change does not have 24 hours.
func dayOf(t time.Time, later int) time.Time {
	noon := time.Date(t.Year(), t.Month(), t.Day()+later, 12, 0, 0, 0, t.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, t.Location())
	if start.Day() != noon.Day() { // The clocks skipped midnight.
		_, start = start.ZoneBounds()
	}
	return start
}

func period(given string, now time.Time) (start, end time.Time, ok bool) {
	days := func(first, count int) (time.Time, time.Time, bool) {
		return dayOf(now, first), dayOf(now, first+count), true
	}
	month := func(t time.Time, later int) (time.Time, time.Time, bool) {
		first := time.Date(t.Year(), t.Month()+time.Month(later), 1, 12, 0, 0, 0, now.Location())
		return dayOf(first, 0), dayOf(first.AddDate(0, 1, 0), 0), true
	}
	monday := -(int(now.Weekday()) + 6) % 7
	switch given {
	case "today":
		return days(0, 1)
	case "yesterday":
		return days(-1, 1)
	case "this week":
		return days(monday, 7)
	case "last week":
		return days(monday-7, 7)
	case "this month":
		return month(now, 0)
	case "last month":
		return month(now, -1)
	case "this year":
		return year(now.Year(), now.Location())
	case "last year":
		return year(now.Year()-1, now.Location())
	}
	name, last := strings.CutPrefix(strings.TrimPrefix(given, "this "), "last ")
	for back := range 8 {
		if weekday := strings.ToLower(dayOf(now, -back).Weekday().String()); len(name) >= 3 && strings.HasPrefix(weekday, name) && (back > 0 || !last) {
			return days(-back, 1)
		}
	}
	if t, err := time.Parse("2006-1-2", strings.ReplaceAll(given, "/", "-")); err == nil {
		noon := time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, now.Location())
		return dayOf(noon, 0), dayOf(noon, 1), true
	}
	if t, err := time.Parse("2006-01", given); err == nil {
		return month(t, 0)
	}
	return start, end, false
}

func year(number int, zone *time.Location) (start, end time.Time, ok bool) {
	first := time.Date(number, time.January, 1, 12, 0, 0, 0, zone)
	return dayOf(first, 0), dayOf(first.AddDate(1, 0, 0), 0), true
}

// ago reads "2h", "1h30m", "3 days ago", "an hour ago" and "last 7 days".
func ago(given string, now time.Time) (time.Time, bool) {
	if first, rest, _ := strings.Cut(given, " "); slices.Contains([]string{"a", "an", "last", "past"}, first) && rest != "" {
		if given = rest; rest[0] > '9' {
			given = "1" + rest
		}
	}
	rest := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(given, "-"), "ago"), " ", "")
	if rest == "" || given == "now" {
		return now, given == "now"
	}
	for rest != "" {
		unit := strings.TrimLeft(rest, "0123456789.")
		count, err := strconv.ParseFloat(rest[:len(rest)-len(unit)], 64)
		rest = strings.TrimLeft(unit, "abcdefghijklmnopqrstuvwxyz")
		size := unitSize(unit[:len(unit)-len(rest)])
		if err != nil || size == 0 {
			return now, false
		}
		const longest = 200 * 365 * 24 * time.Hour
		now = now.Add(-time.Duration(min(count*float64(size), float64(longest))))
	}
	return now, true
}

func unitSize(name string) time.Duration {
	const day = 24 * time.Hour
	for names, size := range map[string]time.Duration{
		"s sec secs second seconds": time.Second, "m min mins minute minutes": time.Minute, "h hr hrs hour hours": time.Hour,
		"d day days": day, "w week weeks": 7 * day, "mo month months": 30 * day, "y year years": 365 * day,
	} {
		if slices.Contains(strings.Fields(names), name) {
			return size
		}
	}
	return 0
}

// moment reads an ISO time, or a time of day after any way to name a day.
func moment(given string, now time.Time) (time.Time, bool) {
	iso := strings.ToUpper(strings.Replace(given, " ", "T", 1))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, iso, now.Location()); err == nil {
			return t, true
		}
	}
	day, clock := now, given
	if at := strings.LastIndexByte(given, ' '); at >= 0 {
		var ok bool
		if day, _, ok = period(strings.TrimSuffix(given[:at], " at"), now); !ok {
			return now, false
		}
		clock = given[at+1:]
	}
	for _, layout := range []string{"15:04:05", "15:04", "3:04pm", "3pm"} {
		if t, err := time.Parse(layout, clock); err == nil {
			return time.Date(day.Year(), day.Month(), day.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location()), true
		}
	}
	return now, false
}
