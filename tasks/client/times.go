package client

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

const day = 24 * time.Hour

// The directions in which an age is counted from now.
const past, future = -1, 1

// ParseSince reads the start of a period as people type it: a UTC day (2027-01-31), an RFC 3339 time, or an age
// (90m, 24h, 7d). Empty text is the zero time.
func ParseSince(text string) (time.Time, error) { return parseTime("since", text, 0, past) }

// ParseUntil is ParseSince for the end of a period, where a day means the end of that day.
func ParseUntil(text string) (time.Time, error) { return parseTime("until", text, day, past) }

// ParseExpires is ParseUntil for the end of a token, where 24h is counted from now on.
func ParseExpires(text string) (time.Time, error) { return parseTime("expires", text, day, future) }

func parseTime(field, text string, intoDay, direction time.Duration) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	if at, err := time.Parse(time.DateOnly, text); err == nil {
		return at.Add(intoDay), nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, nil
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return time.Now().Add(direction * age), nil
	}
	if count, isDays := strings.CutSuffix(text, "d"); isDays {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return time.Now().Add(direction * time.Duration(days) * day), nil
		}
	}
	return time.Time{}, evidence.Invalid(evidence.Failure{
		Field: field, Message: fmt.Sprintf("%q is not a day (2027-01-31), a time (2027-01-31T09:00:00Z) or an age (24h, 7d)", document.Clip(text, 80)),
	})
}
