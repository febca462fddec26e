package job

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

var (
	submitScript  = script("job", "submit")
	retriedScript = script("job", "retried")
)

// listedTextLength is how much of a request's text a Job shows.
const listedTextLength = 120

// Occasion is why a job is submitted, and so from which states it starts.
type Occasion struct {
	// from names those states; "unknown" is a job that Redis does not have, "recalled" one that RecallAll listed.
	from string
	// isNew spares dispatch a look at a ledger that must be empty. If it is wrong, the ledger still refuses a second send.
	isNew bool
}

// The occasions.
var (
	// FirstTime is for a request that the archive has just stored.
	FirstTime = Occasion{from: "unknown failed cancelled needs_reconciliation", isNew: true}
	// Again is for a request that the archive already had.
	Again = Occasion{from: FirstTime.from}
	// EvidenceGone is for a job that Redis has as collected, and whose evidence is not in the store.
	EvidenceGone = Occasion{from: FirstTime.from + " collected"}

	// Lost is for a waiter whose job has left Redis. It must not resume one that somebody has stopped since.
	Lost = Occasion{from: "unknown recalled"}

	lateOutcome = Occasion{from: "needs_reconciliation"}
)

// Submit starts a stored request's job, resumes it if it has stopped, or joins it. It returns the job's state.
func (b *Board) Submit(ctx context.Context, id string, submission *archive.Submission, occasion Occasion) (evidence.JobState, error) {
	request := submission.Request
	reply, err := b.run(ctx, submitScript, id, indexEntry(submission.SubmittedAt, id), request.Scope, listedText(request),
		encode(submission), encode(planner.OutlineOf(request)), flag(occasion.isNew), occasion.from)
	if err != nil {
		return "", err
	}
	if !occasion.isNew && reply["verdict"] != "unchanged" {
		// Only Recall reads this, so a job need not wait for a store that cannot take it.
		_ = b.archive.SaveStop(ctx, id, archive.Stop{State: evidence.JobQueued, At: evidence.At(time.Now())})
	}
	job, err := parseSnapshot(id, reply)
	if err == nil {
		_, err = advance(ctx, job, nil, b.queues.Enqueue)
	}
	return job.state, err
}

// MarkRetried notes on a job the plan that retried it.
func (b *Board) MarkRetried(ctx context.Context, id, as string) error {
	if err := b.archive.SaveRetriedAs(ctx, id, as); err != nil {
		return err
	}
	_, err := b.run(ctx, retriedScript, id, as)
	return err
}

// indexEntry sorts by time of submission when compared as text, so it also serves as a cursor.
func indexEntry(submitted evidence.Time, id string) string {
	return fmt.Sprintf("%013d:%s", submitted.UnixMilli(), id)
}

var cursorPattern = regexp.MustCompile(`^[0-9]{13}:ref-[0-9a-f]{16}$`)

// IsCursor reports whether text can be a JobList's Next.
func IsCursor(text string) bool { return cursorPattern.MatchString(text) }

func listedText(request *document.Request) string {
	return document.Clip(request.Text, listedTextLength)
}
