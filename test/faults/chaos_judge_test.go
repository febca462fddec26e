//go:build unix

package faults

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/receiver"
	"example.com/refleet/tasks/evidence"
)

// tally sets the provider's own log against what the fleet says of itself.
type tally struct {
	// duplicates are the queries that the provider got more than once.
	duplicates []string
	// problems are all other breaches of the promise.
	problems []string

	jobs, collected, stopped int
	faults                   int
	kinds                    string
	// calls are those that the provider logged. The rest count ledger entries: with an outcome, without one, and
	// those of either kind that never reached the provider.
	calls, settled, doubtful, neverSent int
	// refused are the calls that a burst of the provider's turned away.
	refused int
	// reads are the pages and pictures of collected jobs, and lost those that were not read. turnedAway are the requests
	// that busy sites refused, and foundSick the workers that found their own network at fault.
	reads, lost, turnedAway, foundSick int
	// heard are the jobs whose last end the webhook's receiver took, and posts all that it got about them.
	heard, posts int
}

func (v *tally) problem(format string, args ...any) {
	v.problems = append(v.problems, fmt.Sprintf(format, args...))
}

func (v *tally) String() string {
	return fmt.Sprintf(`jobs                %d: %d collected and verified, %d stopped in doubt
faults              %d: %s
searches received   %d, of which bursts refused %d
duplicates          %d
doubtful searches   %d
usage               %d, of which %d never reached the provider
pages and pictures  %d, of which lost %d; busy sites refused %d requests, and %d workers found themselves sick
webhook             heard of the end of %d jobs, in %d posts
`, v.jobs, v.collected, v.stopped, v.faults, v.kinds, v.calls, v.refused, len(v.duplicates), v.doubtful, v.settled+v.doubtful, v.neverSent,
		v.reads, v.lost, v.turnedAway, v.foundSick, v.heard, v.posts)
}

func (c *chaos) judge() *tally {
	ctx := c.t.Context()
	testkit.Until(c.t, "every job to end", func() bool {
		counts, _, err := c.state.Live.Counts(ctx)
		return err == nil && counts[evidence.JobQueued]+counts[evidence.JobRunning] == 0
	})
	v := &tally{jobs: len(c.requests)}
	v.faults, v.kinds = c.faultsStruck()
	v.turnedAway, v.foundSick = int(c.turnedAway.Load()), c.foundSick()
	// Each request is submitted once more, which must pay for nothing twice either.
	for i, asked := range c.requests {
		c.running.Go(func() { c.research(ctx, asked) })
		if i%32 == 31 {
			c.running.Wait()
		}
	}
	c.running.Wait()

	c.judgeErasure(v)
	received := c.Web.Searches()
	for query, times := range received {
		if v.calls += times; times > 1 {
			v.duplicates = append(v.duplicates, query)
		}
	}
	slices.Sort(v.duplicates)
	for _, asked := range c.requests {
		c.judgeJob(v, parsed(c.t, asked).ID(), asked.Plan.Queries, received)
	}
	c.judgeWebhook(v)
	usage, err := c.host.Usage(ctx, time.Time{}, time.Time{})
	require.NoError(c.t, err)
	if usage.Total != v.calls+v.neverSent {
		v.problem("usage counts %d searches; the provider got %d, and %d more never reached it", usage.Total, v.calls, v.neverSent)
	}
	return v
}

// judgeWebhook requires a post of each job's last end. Ends that Redis lost come late, so they share one deadline.
func (c *chaos) judgeWebhook(v *tally) {
	deadline := time.Now().Add(testkit.Deadline)
	for _, asked := range c.requests {
		job := c.job(parsed(c.t, asked).ID())
		heard := func() bool {
			return slices.ContainsFunc(c.hooks.Posts(job.ID), func(post receiver.Post) bool { return post.Data.State == job.State })
		}
		for !heard() && time.Now().Before(deadline) {
			time.Sleep(100 * time.Millisecond)
		}
		if v.posts += len(c.hooks.Posts(job.ID)); heard() {
			v.heard++
		} else {
			v.problem("%s is %s, and the webhook has had only %+v", job.ID, job.State, c.hooks.Posts(job.ID))
		}
	}
}

func (c *chaos) judgeJob(v *tally, id string, queries []evidence.Query, received map[string]int) {
	doubts := v.doubtful
	for i, query := range queries {
		entry, err := c.state.Ledger.Entry(c.t.Context(), id, planner.SearchID(i))
		require.NoError(c.t, err)
		sent, refusal := received[query.Query] > 0, c.bursts.refusal(query.Query)
		if refusal != 0 {
			v.refused++
		}
		switch {
		case entry == nil && sent:
			v.problem("%q was sent and is not in the ledger", query.Query)
		case entry == nil:
		case entry.Search.Settled() && refusal != 0:
			if v.settled++; entry.Search.Status != evidence.SearchFailed || evidence.OrZero(entry.Search.HTTPStatus) != refusal {
				v.problem("%q was refused with %d, and has the outcome %s", query.Query, refusal, *entry.Search.Outcome)
			}
		case entry.Search.Settled():
			if v.settled++; entry.Search.Status != evidence.SearchCompleted || !sent {
				v.problem("%q has the outcome %s (%s), and was sent: %t", query.Query, *entry.Search.Outcome, evidence.OrZero(entry.Search.ErrorCode), sent)
			}
		default:
			if v.doubtful++; !c.killed[senderOf(entry.Sender)] {
				v.problem("%q is doubtful, and its sender was never killed", query.Query)
			}
		}
		if entry != nil && !sent {
			v.neverSent++
		}
	}
	if v.doubtful > doubts {
		if v.stopped++; c.job(id).State != evidence.JobNeedsReconciliation {
			v.problem("%s has a doubtful search, and is %s", id, c.job(id).State)
		}
		return
	}
	if verification, err := c.host.Verify(c.t.Context(), id); err != nil || !verification.Verified {
		v.problem("%s has no doubtful search, and no evidence that verifies: %v %v", id, err, evidence.OrZero(verification).Differences)
		return
	}
	doc, _, err := c.host.Get(c.t.Context(), id)
	require.NoError(c.t, err)
	v.judgeReads(doc)
	v.collected++
}
