// Package doctor finds what would keep Refleet from working, and says how to mend it. It sends no search and starts no
// job. All that it writes is the store's create-only probe, the embedded mode's folder if that is missing, and a
// browser's temporary one.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/refleet/internal/app"
)

// DefaultPatience is how long all the checks together wait for servers that do not answer.
const DefaultPatience = 6 * time.Second

// Report is the result of every check.
type Report struct {
	// Healthy is true when no finding is a Problem.
	Healthy bool `json:"healthy"`
	// Mode is "fleet" or "embedded".
	Mode     string    `json:"mode"`
	Findings []Finding `json:"findings"`
}

// Finding is one thing that a check saw.
type Finding struct {
	// Check is a stable name, such as redis.eviction.
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Remedy is set for a Problem and a Warning.
	Remedy string `json:"remedy,omitzero"`
}

// Status says how much a finding matters.
type Status string

// The statuses of a finding. A check is Skipped when another finding keeps it from running.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
	Skipped Status = "skipped"
)

// Count returns how many findings have a status.
func (r Report) Count(status Status) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Status != status }))
}

// examination is the settings as far as they could be read.
type examination struct {
	app.Settings
	getenv func(string) string
}

// Examine runs the checks side by side, on the settings that getenv gives, for at most patience.
func Examine(ctx context.Context, getenv func(string) string, patience time.Duration) Report {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	settings, bad := app.Load(getenv, true)
	e := examination{Settings: settings, getenv: getenv}
	mode, checks := "fleet", []func(context.Context) []Finding{e.fleet, e.bucket, e.dns, e.browser}
	if e.Embedded() {
		mode, checks = "embedded", []func(context.Context) []Finding{e.embedded, e.dns, e.browser}
	}
	found := make([][]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { found[i] = check(ctx) })
	}
	running.Wait()

	report := Report{Mode: mode, Findings: slices.Concat(e.settings(bad), e.key(), e.traces(), slices.Concat(found...))}
	secrets := e.redactor()
	for i := range report.Findings {
		report.Findings[i].Message = secrets.Replace(report.Findings[i].Message)
	}
	report.Healthy = report.Count(Problem) == 0
	return report
}

func found(check string, status Status, format string, args ...any) Finding {
	return Finding{Check: check, Status: status, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) mend(remedy string) Finding {
	f.Remedy = remedy
	return f
}
