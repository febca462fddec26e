package httpapi

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"example.com/refleet/tasks/evidence"
)

// How long a request waits for its evidence.
const (
	defaultWait = 30 * time.Second
	maxWait     = 10 * time.Minute
)

// query reads a URL's parameters, and collects what is wrong with them.
type query struct {
	url.Values
	failures []evidence.Failure
}

func queryOf(r *http.Request) *query {
	values, err := url.ParseQuery(r.URL.RawQuery)
	q := &query{Values: values}
	if err != nil { // The parameter would be dropped, and a filter would match everything.
		q.refuse("", "the query string cannot be read: "+err.Error())
	}
	return q
}

func (q *query) refuse(name, message string) {
	q.failures = append(q.failures, evidence.Failure{Field: name, Message: message})
}

func (q *query) err() error {
	if len(q.failures) > 0 {
		return evidence.Invalid(q.failures...)
	}
	return nil
}

// wait reads a duration such as 30s, or a bare number of seconds.
func (q *query) wait(fallback time.Duration) time.Duration {
	text := q.Get("wait")
	if text == "" {
		return fallback
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > maxWait {
		q.refuse("wait", "must be a duration from 0 to "+strconv.Itoa(int(maxWait.Minutes()))+"m, such as 30s")
	}
	return wait
}

// flag is true for a name that stands alone.
func (q *query) flag(name string) bool {
	if q.Get(name) == "" {
		return q.Has(name)
	}
	value, err := strconv.ParseBool(q.Get(name))
	if err != nil {
		q.refuse(name, "must be true or false")
	}
	return value
}

// count is 0 if the parameter is absent.
func (q *query) count(name string) int {
	if q.Get(name) == "" {
		return 0
	}
	value, err := strconv.Atoi(q.Get(name))
	if err != nil || value < 1 {
		q.refuse(name, "must be a whole number above 0")
	}
	return value
}

// lostPlus finds a time zone's plus sign that was typed into a URL, and so arrived as a space.
var lostPlus = regexp.MustCompile(` (\d\d:\d\d)$`)

func (q *query) time(name string, parse func(string) (time.Time, error)) time.Time {
	at, err := parse(lostPlus.ReplaceAllString(q.Get(name), "+$1"))
	if refusal, ok := errors.AsType[*evidence.Error](err); ok {
		q.failures = append(q.failures, refusal.Failures...)
	}
	return at
}
