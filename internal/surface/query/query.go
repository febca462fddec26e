// Package query reads a URL's parameters for the API and the board. Nothing in a query is ever ignored, since a filter
// that is dropped matches everything.
package query

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// maxNamed is how many wrong names one refusal lists.
const maxNamed = 10

// Check refuses a query that cannot be read, or has a parameter twice, or one that its route does not take.
func Check(r *http.Request, takes []string) error {
	if r.URL.RawQuery == "" {
		return nil
	}
	values, err := url.ParseQuery(r.URL.RawQuery)
	q := &Query{Values: values}
	if err != nil {
		q.Refuse("", "the query string cannot be read: "+err.Error())
	}
	offered := "none"
	if len(takes) > 0 {
		offered = strings.Join(takes, ", ")
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case len(q.failures) == maxNamed:
		case !slices.Contains(takes, name):
			q.Refuse(document.Clip(name, 80), "is not a parameter of this route, which takes "+offered)
		case len(values[name]) > 1:
			q.Refuse(name, "is given more than once")
		}
	}
	return q.Err()
}

// Query reads the values of a query that has passed Check, and collects what is wrong with them.
type Query struct {
	url.Values
	failures []evidence.Failure
}

// Of returns a request's query.
func Of(r *http.Request) *Query { return &Query{Values: r.URL.Query()} }

// Refuse notes what is wrong with a parameter.
func (q *Query) Refuse(name, message string) {
	q.failures = append(q.failures, evidence.Failure{Field: name, Message: message})
}

// Err lists all that was refused, or is nil.
func (q *Query) Err() error {
	if len(q.failures) > 0 {
		return evidence.Invalid(q.failures...)
	}
	return nil
}

// Choice is one of choices, or empty.
func (q *Query) Choice(name string, choices ...string) string {
	if value := q.Get(name); value == "" || slices.Contains(choices, value) {
		return value
	}
	q.Refuse(name, "must be "+strings.Join(choices, " or "))
	return ""
}

// Locale reads "lang".
func (q *Query) Locale() evidence.Locale {
	return evidence.Locale(q.Choice("lang", string(evidence.English), string(evidence.Chinese)))
}

// Duration reads one such as 30s, or a bare number of seconds.
func (q *Query) Duration(name string, fallback, limit time.Duration) time.Duration {
	text := q.Get(name)
	if text == "" {
		return fallback
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 || duration > limit {
		q.Refuse(name, fmt.Sprintf("must be a duration from 0 to %dm, such as 30s", limit/time.Minute))
	}
	return duration
}

// Flag is true for a name that stands alone.
func (q *Query) Flag(name string) bool {
	if q.Get(name) == "" {
		return q.Has(name)
	}
	value, err := strconv.ParseBool(q.Get(name))
	if err != nil {
		q.Refuse(name, "must be true or false")
	}
	return value
}

// Count is 0 if the parameter is absent.
func (q *Query) Count(name string) int {
	if q.Get(name) == "" {
		return 0
	}
	value, err := strconv.Atoi(q.Get(name))
	if err != nil || value < 1 {
		q.Refuse(name, "must be a whole number above 0")
	}
	return value
}

// lostPlus finds a time zone's plus sign that was typed into a URL, and so arrived as a space.
var lostPlus = regexp.MustCompile(` (\d\d:\d\d)$`)

// Time reads a parameter with client.ParseSince or its like, and puts its lost plus sign back. It is zero if absent.
func (q *Query) Time(name string, parse func(string) (time.Time, error)) time.Time {
	if !q.Has(name) {
		return time.Time{}
	}
	q.Set(name, lostPlus.ReplaceAllString(q.Get(name), "+$1"))
	at, err := parse(q.Get(name))
	if refusal, ok := errors.AsType[*evidence.Error](err); ok {
		q.failures = append(q.failures, refusal.Failures...)
	}
	return at
}

// Scope refuses one that is given and blank: that is a caller's unset variable, and would choose every tenant.
func (q *Query) Scope() string {
	if q.Has("scope") && strings.TrimSpace(q.Get("scope")) == "" {
		q.Refuse("scope", "is empty; leave it out to choose every scope")
	}
	return q.Get("scope")
}

// FilterNames are the parameters that Filter reads.
func FilterNames() []string {
	return []string{"state", "scope", "since", "degraded", "limit", "cursor"}
}

// Filter reads what chooses jobs. The client judges the state, the cursor and how large the limit may be.
func (q *Query) Filter() evidence.JobFilter {
	return evidence.JobFilter{
		State: evidence.JobState(q.Get("state")), Scope: q.Scope(), Since: q.Time("since", client.ParseSince),
		Degraded: q.Flag("degraded"), Limit: q.Count("limit"), Cursor: q.Get("cursor"),
	}
}
