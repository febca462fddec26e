package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// workers checks the fleet's members, and the queues that they serve.
func (e examination) workers(ctx context.Context, s *state.State) []Finding {
	members, err := s.Live.Workers(ctx)
	if err != nil {
		return []Finding{unreadable("workers", err)}
	}
	var findings []Finding
	for _, queue := range tasks.Queues() {
		check := "workers." + string(queue)
		backlog, err := s.Queues.Backlog(ctx, queue)
		if err != nil {
			return append(findings, unreadable(check, err))
		}
		waiting := count(backlog.Depth, "task") + " waiting"
		if backlog.Depth > 0 {
			waiting += fmt.Sprintf(", the next for %s", backlog.Age.Round(time.Second))
		}
		if backlog.Deferred > 0 {
			waiting += fmt.Sprintf("; %d for a site or a later try", backlog.Deferred)
		}
		serving := slices.DeleteFunc(slices.Clone(members), func(w live.Worker) bool { return !slices.Contains(w.Queues, queue) })
		if queue.Optional() && (backlog.Paused || len(serving) == 0) {
			findings = append(findings, undrawn(check, backlog.Paused))
			continue
		}
		if backlog.Paused {
			findings = append(findings, found(check, Problem, "the %s queue is paused (%s)", queue, waiting).mend("Resume it on any worker's /queues/ page."))
		}
		if len(serving) == 0 {
			findings = append(findings, found(check, Problem, "no worker serves the %s queue (%s)", queue, waiting).mend(
				fmt.Sprintf(`Start "worker", or "worker --queues %s", with this REDIS_URL.`, queue)))
		} else if !backlog.Paused {
			findings = append(findings, found(check, OK, "the %s queue has %s (%s)", queue, count(len(serving), "worker"), waiting))
		}
	}
	for _, member := range members {
		if member.NetworkProblem != "" {
			findings = append(findings, found("workers.network", Problem, "on %s, %s", member.Host, member.NetworkProblem).mend(
				"Mend that machine's resolver, SSL_CERT_FILE, route or REFLEET_PROXY. Its worker then recovers by itself, or after a restart if a setting changed."))
		}
	}
	return slices.Concat(findings, searchers(ctx, s, members), e.agreement(members))
}

func doubtfulInFleet(ctx context.Context, s *state.State) Finding {
	_, open, err := s.Live.Counts(ctx)
	return doubtful(open, err)
}

func doubtfulInFolder(ctx context.Context, s *state.State) Finding {
	jobs := lifecycle.New(s, lifecycle.Options{})
	defer jobs.Close()
	open, filter := 0, evidence.JobFilter{State: evidence.JobNeedsReconciliation, Limit: client.MaxListLimit}
	for {
		list, err := jobs.List(ctx, filter)
		open += len(slices.DeleteFunc(list.Jobs, func(j evidence.Job) bool { return j.RetriedAs != "" }))
		if filter.Cursor = list.Next; err != nil || list.Next == "" {
			return doubtful(open, err)
		}
	}
}

// doubtful reports the jobs that need reconciling and have not been retried.
func doubtful(open int, err error) Finding {
	const check = "jobs.doubtful"
	switch {
	case err != nil:
		return unreadable(check, err)
	case open == 0:
		return found(check, OK, "no job needs reconciling")
	}
	return found(check, Problem, "%s stopped on a search that may have been billed and has no outcome", count(open, "job")).mend(
		`Compare "enqueue list --state needs_reconciliation" with the provider's records; "enqueue retry ID" pays again for only what is missing.`)
}

func unreadable(check string, err error) Finding {
	return found(check, Problem, "%s", evidence.Detail(err)).mend("Run this again. If it lasts, see that the server is not overloaded, and that Refleet may read all its keys.")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
