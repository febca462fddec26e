package report

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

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
	// Waits are what active jobs cannot go on without.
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
	query := r.URL.Query()
	filter, err := parseFilter(query)
	if err != nil {
		return err
	}
	list, err := b.client.List(r.Context(), filter)
	if err != nil {
		return err
	}
	page := &listPage{frame: frameFor(r, english), Query: query}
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

// parseFilter takes the names that "enqueue list" has. The client judges their values.
func parseFilter(query url.Values) (evidence.JobFilter, error) {
	filter := evidence.JobFilter{
		State: evidence.JobState(query.Get("state")), Scope: strings.TrimSpace(query.Get("scope")),
		Degraded: query.Get("degraded") == "true", Cursor: query.Get("cursor"),
	}
	var err error
	if limit := query.Get("limit"); limit != "" {
		if filter.Limit, err = strconv.Atoi(limit); err != nil {
			return filter, evidence.Invalid(evidence.Failure{Field: "limit", Message: "must be a whole number"})
		}
	}
	filter.Since, err = client.ParseSince(query.Get("since"))
	return filter, err
}

// navigate makes the links that change one thing about the list and keep the rest.
func (p *listPage) navigate(filter evidence.JobFilter, next string) {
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
func listURL(query url.Values, changes ...string) string {
	changed := url.Values{}
	maps.Copy(changed, query)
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
	if job.Wait.Reason != "" && !slices.Contains(p.Waits, job.Wait) {
		p.Waits = append(p.Waits, job.Wait)
	}
}

func (p *listPage) row(job evidence.Job) row { return row{Job: job, From: "?" + p.Query.Encode()} }
