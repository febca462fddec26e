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

// ParseExpires is ParseUntil for the end of a token, where 24h is counted from now on. It refuses empty text: a caller's
// unset variable must not make a token that never expires.
func ParseExpires(text string) (time.Time, error) {
	if strings.TrimSpace(text) == "" {
		return time.Time{}, evidence.Invalid(evidence.Failure{Field: "expires", Message: "is empty; leave it out for a token that never expires"})
	}
	return parseTime("expires", text, day, future)
}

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
	if age, ok := ageOf(text); ok {
		return time.Now().Add(direction * age), nil
	}
	return time.Time{}, evidence.Invalid(evidence.Failure{
		Field: field, Message: fmt.Sprintf("%q is not a day (2027-01-31), a time (2027-01-31T09:00:00Z) or an age (24h, 7d)", document.Clip(text, 80)),
	})
}

// ParseAge reads a length of time as people type it: 90m, 24h or 7d. field names it in an error.
func ParseAge(field, text string) (time.Duration, error) {
	age, ok := ageOf(strings.TrimSpace(text))
	if !ok {
		return 0, evidence.Invalid(evidence.Failure{Field: field, Message: fmt.Sprintf("%q is not an age such as 90m, 24h or 7d", document.Clip(text, 80))})
	}
	return age, nil
}

func ageOf(text string) (age time.Duration, ok bool) {
	if count, isDays := strings.CutSuffix(text, "d"); isDays {
		days, err := strconv.ParseUint(count, 10, 16)
		return time.Duration(days) * day, err == nil
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
