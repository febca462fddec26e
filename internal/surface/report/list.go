package report

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

const (
	// maxUrgent is how many doubtful jobs, and how many failed ones, stand above the list.
	maxUrgent = 5
	// maxUrgentPages bounds the walk past jobs that have been retried already.
	maxUrgentPages = 20
)

type listPage struct {
	frame
	// Urgent are the jobs that need an operator. MoreUrgent leads to those left out.
	Urgent     []row
	MoreUrgent []link
	Jobs       []row
	// Waits are what active jobs need an operator for.
	Waits []evidence.Wait

	Tabs  []link
	Query url.Values
	// Periods are the choices of "since".
	Periods       []string
	Filtered      bool
	Newest, Older string
}

type link struct {
	Label, URL string
	Current    bool
}

func (b board) list(w http.ResponseWriter, r *http.Request) error {
	q := query.Of(r)
	// The form sends its box even when that is empty.
	if q.Set("scope", strings.TrimSpace(q.Get("scope"))); q.Get("scope") == "" {
		q.Del("scope")
	}
	filter := q.Filter()
	if err := q.Err(); err != nil {
		return err
	}
	list, err := b.client.List(r.Context(), filter)
	if err != nil {
		return err
	}
	page := &listPage{frame: frameFor(r, english), Query: q.Values}
	page.Title, page.PollMillis = page.Language.pick("Jobs", "任务"), idlePollMillis
	page.navigate(filter, list.Next)
	if filter.State == "" && !filter.Degraded && filter.Cursor == "" {
		for _, filter.State = range []evidence.JobState{evidence.JobNeedsReconciliation, evidence.JobFailed} {
			if err := page.addUrgent(r.Context(), b.client.List, filter); err != nil {
				return err
			}
		}
	}
	for _, job := range list.Jobs {
		page.add(job)
	}
	return respond(w, http.StatusOK, page.Language, "list", page)
}

// navigate makes the links that change one thing about the list and keep the rest.
func (p *listPage) navigate(filter evidence.JobFilter, next string) {
	if p.Query.Del("lang"); filter.Degraded { // The cookie has the language, and a flag may have come without a value.
		p.Query.Set("degraded", "true")
	}
	p.Tabs = []link{{p.Language.pick("All", "全部"), p.showing("state", ""), filter.State == "" && !filter.Degraded}}
	for _, state := range evidence.JobStates() {
		p.Tabs = append(p.Tabs, link{p.Language.label(string(state)), p.showing("state", string(state)), filter.State == state})
	}
	p.Tabs = append(p.Tabs, link{p.Language.label("degraded"), p.showing("degraded", "true"), filter.Degraded})
	if p.Periods = []string{"", "1h", "24h", "7d"}; !slices.Contains(p.Periods, p.Query.Get("since")) {
		p.Periods = append(p.Periods, p.Query.Get("since"))
	}
	p.Filtered = filter != evidence.JobFilter{Limit: filter.Limit}
	if filter.Cursor != "" {
		p.Newest = listURL(p.Query, "cursor", "")
	}
	if next != "" {
		p.Older = listURL(p.Query, "cursor", next)
	}
}

// showing returns the first page of one kind of job.
func (p *listPage) showing(name, value string) string {
	return listURL(p.Query, "state", "", "degraded", "", "cursor", "", name, value)
}

// listURL returns the list with a query, changed by names and values in turn.
func listURL(base url.Values, changes ...string) string {
	changed := url.Values{}
	maps.Copy(changed, base)
	for change := range slices.Chunk(changes, 2) {
		changed.Set(change[0], change[1])
	}
	maps.DeleteFunc(changed, func(name string, _ []string) bool { return changed.Get(name) == "" })
	return (&url.URL{Path: "/", RawQuery: changed.Encode()}).String()
}

// addUrgent lists the newest jobs in filter's state that nobody has retried, however far down the list they are.
func (p *listPage) addUrgent(ctx context.Context, jobs func(context.Context, evidence.JobFilter) (evidence.JobList, error), filter evidence.JobFilter) error {
	filter.Limit = client.DefaultListLimit
	var open []evidence.Job
	for range maxUrgentPages {
		list, err := jobs(ctx, filter)
		if err != nil {
			return err
		}
		open = append(open, slices.DeleteFunc(list.Jobs, func(job evidence.Job) bool { return job.RetriedAs != "" })...)
		if filter.Cursor = list.Next; list.Next == "" || len(open) > maxUrgent {
			break
		}
	}
	for _, job := range open[:min(len(open), maxUrgent)] {
		p.Urgent = append(p.Urgent, p.row(job))
	}
	if state := string(filter.State); len(open) > maxUrgent || filter.Cursor != "" {
		p.MoreUrgent = append(p.MoreUrgent, link{Label: p.Language.label(state), URL: p.showing("state", state)})
	}
	return nil
}

func (p *listPage) add(job evidence.Job) {
	if slices.ContainsFunc(p.Urgent, func(urgent row) bool { return urgent.ID == job.ID }) {
		return
	}
	p.Jobs = append(p.Jobs, p.row(job))
	if job.State.Active() {
		p.PollMillis = busyPollMillis
	}
	if job.Wait.NeedsOperator() && !slices.Contains(p.Waits, job.Wait) {
		p.Waits = append(p.Waits, job.Wait)
	}
}

func (p *listPage) row(job evidence.Job) row {
	return row{Job: job, From: "?" + p.Query.Encode(), ScopeURL: listURL(p.Query, "scope", job.Scope, "cursor", "")}
}
