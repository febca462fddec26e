package worker

import (
	"context"
	"errors"
	"net/http"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// history is what a page, render or image step remembers between its tries.
type history struct {
	// Spent is the time that sites have taken, with our pauses after their failures. Asked is the pauses that they asked for.
	Spent time.Duration `json:"spent,omitzero"`
	Asked time.Duration `json:"asked,omitzero"`
	// Retries and Refusals count the pauses of each kind.
	Retries  int `json:"retries,omitzero"`
	Refusals int `json:"refusals,omitzero"`
	// FoundClosed says that the step has waited once for a site that was closed to all.
	FoundClosed bool `json:"found_closed,omitzero"`

	// Stranded is the time lost to sick workers, and Doubted that spent on a failure that nobody could be blamed for.
	Stranded time.Duration `json:"stranded,omitzero"`
	Doubted  time.Duration `json:"doubted,omitzero"`
	// FailedOn lists the workers that have met that failure.
	FailedOn []string `json:"failed_on,omitempty"`

	// Displaced counts the times that a drawing was given up for want of a place at its own site.
	Displaced int `json:"displaced,omitzero"`

	// Candidate is the picture that an image step has come to. Lost says that an earlier one was lost to passing trouble.
	Candidate int  `json:"candidate,omitzero"`
	Lost      bool `json:"lost,omitzero"`
}

// try is one run of a page, render or image step. It decides whether what came of a read is the step's result.
type try struct {
	history
	w *Worker
	s *step.Step
	// headStart is what the pages took that the step had to wait for, and budget when it becomes a straggler.
	headStart, budget time.Duration
	round             fetch.Round
	// began is when the present read did.
	began time.Time
}

// outcome is what came of one read.
type outcome struct {
	reason evidence.Reason
	cause  string
	fetch.Contact
}

func (o outcome) transient() bool { return o.Trouble != 0 }

func (w *Worker) newTry(s *step.Step) *try {
	t := &try{history: step.Recall[history](s), w: w, s: s, budget: w.Limits.Page}
	t.headStart = time.Duration(s.Plan.HeadStart(s.Step)) * time.Millisecond
	if queue := s.Step.Queue(); queue == tasks.Image {
		t.budget = w.Limits.Picture
	} else if queue == tasks.Render { // The page is loaded twice.
		t.budget = 2 * w.Limits.Page
	}
	if s.Plan.Dispensable(s.Step) {
		t.round.Allowance, t.round.Closing = max(t.budget-t.headStart-t.Spent, w.Limits.Least), t.closing
	}
	return t
}

// request begins a read.
func (t *try) request(url string) fetch.Request {
	t.began = time.Now()
	return fetch.Request{URL: url, Locale: t.s.Plan.Locale, Round: &t.round}
}

// closing looks at the job as it is now. While Redis does not answer, no read is cut off.
func (t *try) closing(ctx context.Context) bool {
	if t.s.Plan.Closing() {
		return true
	}
	plan, err := t.s.Replan(ctx)
	return err == nil && plan.Closing()
}

// took returns all the time that sites have taken over the step.
func (t *try) took() time.Duration { return t.Spent + t.Asked + t.round.Spent() }

// settle returns the outcome to record for the read of url, or else an error: most often a step.NotBefore.
func (t *try) settle(ctx context.Context, url string, got outcome, err error) (outcome, error) {
	defer func() { step.Remember(t.s, t.history) }()
	t.s.Span.Answered(got.Status)
	if got.Answered != "" {
		t.w.health.Answered(got.Answered)
	}
	if closed, is := errors.AsType[queue.SiteClosed](err); is {
		got = outcome{evidence.ReasonHTTPStatus, closed.Error(), fetch.Contact{
			Status: http.StatusTooManyRequests, Trouble: fetch.Throttled, RetryAfter: time.Until(closed.Until),
		}}
		if t.FoundClosed {
			return got, nil
		}
		t.FoundClosed = true
	} else if err != nil {
		if got.Obstacle = fetch.ObstacleOf(urlpolicy.Site(url), err); got.Obstacle == nil || !got.Obstacle.Own {
			return got, err
		}
		got.cause = err.Error()
	}
	if got.Obstacle != nil {
		if err := t.clearWorker(ctx, got); err != nil {
			return got, err
		}
	}
	pause, again := t.nextPause(ctx, got)
	if !again {
		return got, nil
	}
	t.Spent += t.round.Spent()
	t.w.metrics.retries.WithLabelValues(blamedSite).Inc()
	return got, step.NotBefore{Time: time.Now().Add(pause), Wait: evidence.Wait{Reason: evidence.WaitSite, Site: urlpolicy.Site(url)}}
}

// nextPause says whether and when a site is tried again, and counts that pause. A site that asks for one is no straggler.
func (t *try) nextPause(ctx context.Context, got outcome) (pause time.Duration, again bool) {
	limits := t.w.Limits
	left := limits.Job - t.headStart - t.took()
	if got.Trouble == fetch.Throttled {
		if pause = max(got.RetryAfter, limits.pause(t.Refusals)); got.RetryAfter > left || left <= 0 {
			return 0, false
		}
		pause = min(pause, left)
		t.Asked, t.Refusals = t.Asked+pause, t.Refusals+1
		return pause, true
	}
	if pause = limits.pause(t.Retries); t.Retries >= retries[got.Trouble] || pause > left {
		return 0, false
	}
	if t.round.Closing != nil && t.headStart+t.Spent+t.round.Spent()+pause > t.budget && t.closing(ctx) {
		return 0, false
	}
	t.Spent, t.Retries = t.Spent+pause, t.Retries+1
	return pause, true
}
