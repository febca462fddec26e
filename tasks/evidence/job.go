package evidence

import "time"

// Job is the work behind one plan id.
type Job struct {
	ID          string   `json:"id"`
	State       JobState `json:"state"`
	SubmittedAt Time     `json:"submitted_at"`
	UpdatedAt   Time     `json:"updated_at"`
	// Text is the request's text, without its middle if it is long, to tell jobs apart in a list.
	Text  string `json:"text"`
	Scope string `json:"scope,omitzero"`
	// Extends is set for a follow-up and Rechecks for a recheck, as in their [Evidence]. Both repeat the earlier job's Text.
	Extends  string `json:"extends,omitzero"`
	Rechecks string `json:"rechecks,omitzero"`
	// Wait is what the job cannot go on without, and WaitingFor the same in words: "a worker on the image queue".
	Wait       Wait     `json:"wait,omitzero"`
	WaitingFor string   `json:"waiting_for,omitzero"`
	Progress   Progress `json:"progress"`
	// Error is why the job stopped. It is set in every state that has ended, except JobCollected.
	Error *Error `json:"error,omitzero"`
	// Degraded marks collected evidence that has [Losses]: a failed search, or a page or a picture lost to passing trouble.
	Degraded bool `json:"degraded,omitzero"`
	// Doubtful lists the searches that may have been sent and have no outcome, whatever the state.
	Doubtful []DoubtfulSearch `json:"doubtful_searches,omitempty"`
	// RetriedAs is the plan that was made from this one with retry_of.
	RetriedAs string `json:"retried_as,omitzero"`
}

// JobState is where a job stands.
type JobState string

// The states of a job.
const (
	JobQueued              JobState = "queued"
	JobRunning             JobState = "running"
	JobCollected           JobState = "collected"
	JobNeedsReconciliation JobState = "needs_reconciliation"
	JobFailed              JobState = "failed"
	JobCancelled           JobState = "cancelled"
)

// JobStates returns every state.
func JobStates() []JobState {
	return []JobState{JobQueued, JobRunning, JobCollected, JobNeedsReconciliation, JobFailed, JobCancelled}
}

// Active reports whether workers still have something to do.
func (s JobState) Active() bool { return s == JobQueued || s == JobRunning }

// Progress counts a job's steps. The totals of pages and images are those known so far.
type Progress struct {
	Searches Count `json:"searches"`
	Pages    Count `json:"pages"`
	Images   Count `json:"images"`
}

// Count is how much of one stage is done.
type Count struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Span is one step of a job on its timeline.
type Span struct {
	// Stage is the queue that ran the step.
	Stage string `json:"stage"`
	// ID is the record that the step made: s1, p2, i1.
	ID         string `json:"id"`
	Worker     string `json:"worker,omitzero"`
	StartedAt  Time   `json:"started_at"`
	FinishedAt Time   `json:"finished_at"`
}

// JobFilter chooses jobs. Each field left at its zero value chooses all.
type JobFilter struct {
	State JobState
	Scope string
	// Since is the earliest time of submission.
	Since    time.Time
	Degraded bool
	// Limit is the most jobs on a page: 50 if zero, and at most 1000.
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

// JobList is a page of jobs, newest first.
type JobList struct {
	Jobs []Job `json:"jobs"`
	// Next is the Cursor of the following page, if there is one.
	Next string `json:"next,omitzero"`
}
