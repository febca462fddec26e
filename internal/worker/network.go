package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/health"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// enoughOpinions is how many workers must meet a failure that no witness can explain, if the fleet has so many.
const enoughOpinions = 3

var faultWords = map[fetch.Part]string{
	fetch.PartResolver: "its resolver gives no usable address",
	fetch.PartRoots:    "it cannot verify sites' certificates",
	fetch.PartRoute:    "it gets no connection",
	fetch.PartProxy:    "its proxy cannot be used",
}

// clearWorker returns nil if a read that failed short of its host may be held against the site. Otherwise the step is
// put off, for any worker, and the try does not count.
func (t *try) clearWorker(ctx context.Context, got outcome) error {
	var fleet []live.Worker
	blame, err := step.Patiently(ctx, t.s.Retry, func(ctx context.Context) (blame health.Blame, err error) {
		blame, fleet, err = t.w.health.Blame(ctx, health.Failure{Obstacle: *got.Obstacle, Cause: got.cause, Began: t.began})
		return blame, err
	})
	if err != nil {
		return err
	}
	limits := t.w.Limits
	pause := limits.FirstPause
	switch {
	case blame == health.Worker && t.Stranded >= limits.Network:
		return evidence.Errorf(evidence.CodeHost, "the web could not be reached for %v, because of the worker's own network: %s",
			limits.Network, faultWords[got.Obstacle.Part]).Because(errors.New(got.cause))
	case blame == health.Worker:
		// The wait grows with the outage, so that a backlog does not go round without rest.
		pause = min(pause+t.Stranded/4, limits.LongestPause, limits.Network-t.Stranded)
		t.Stranded += time.Since(t.began) + pause
	case blame == health.Unknown && t.needsOpinion(got.Obstacle, fleet):
		t.Doubted += time.Since(t.began) + pause
	default:
		return nil
	}
	t.w.metrics.retries.WithLabelValues(blamedWorker).Inc()
	return step.NotBefore{Time: time.Now().Add(pause), Wait: evidence.Wait{Reason: evidence.WaitNetwork}}
}

// needsOpinion saves a fleet's first pages, which fail before there is any witness. Other workers may read them, or more
// sites may fail alike within a few pauses.
func (t *try) needsOpinion(obstacle *fetch.Obstacle, fleet []live.Worker) bool {
	if !slices.Contains(t.FailedOn, t.w.self.ID) {
		t.FailedOn = append(t.FailedOn, t.w.self.ID)
	}
	serving := 0
	for _, worker := range fleet {
		if slices.Contains(worker.Queues, t.s.Step.Queue()) {
			serving++
		}
	}
	const pausesAlone = 3
	return len(t.FailedOn) < min(serving, enoughOpinions) && t.Doubted < t.w.Limits.Opinions ||
		obstacle.Telling && t.Doubted < pausesAlone*t.w.Limits.FirstPause
}

// networkChanged leaves a sick worker's queues to the sound ones. Where there is none it goes on taking steps: someone
// must tell their jobs why they wait, and a site that does answer is then its witness.
func (w *Worker) networkChanged(condition health.Condition, fleet []live.Worker) {
	if w.intake.Err() != nil {
		return
	}
	for _, queue := range w.self.Queues {
		relieved := slices.ContainsFunc(fleet, func(other live.Worker) bool {
			return other.ID != w.self.ID && other.NetworkProblem == "" && slices.Contains(other.Queues, queue)
		})
		w.SetIntake(!condition.Confirmed || !relieved || queue == tasks.Assemble, queue)
	}
	switch wasSick := w.sick.Swap(condition.Sick()); {
	case condition.Sick() && !wasSick:
		w.Log.Error().Err(networkProblem(condition)).Msg("handing pages and images back")
	case !condition.Sick() && wasSick:
		w.Log.Info().Msg("the network works again")
	}
}

// networkProblem returns nil for a sound network.
func networkProblem(condition health.Condition) error {
	if !condition.Sick() {
		return nil
	}
	return evidence.Errorf(evidence.CodeHost, "the worker cannot reach the web: %s", faultWords[condition.Fault]).Because(errors.New(condition.Cause))
}

// described returns what the worker says of itself with a heartbeat.
func (w *Worker) described() live.Worker {
	self := w.self
	self.Witnesses = w.health.Witnesses()
	if problem := networkProblem(w.health.Condition()); problem != nil {
		self.NetworkProblem = evidence.Detail(problem)
	}
	return self
}

func (w *Worker) keepRechecking() {
	w.every(w.State.Live.Lifetime/8, "checking the network", w.health.Recheck)
}
