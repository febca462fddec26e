package evidence

// Event is the body of the webhook that is posted at a job's end.
type Event struct {
	// Type is "job." and the state: job.collected, job.failed, job.cancelled or job.needs_reconciliation.
	Type string `json:"type"`
	// Timestamp is when the job ended.
	Timestamp Time     `json:"timestamp"`
	Data      EndedJob `json:"data"`
}

// EndedJob is all that an Event says of its job.
type EndedJob struct {
	ID    string   `json:"id"`
	State JobState `json:"state"`
}
