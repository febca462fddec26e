//go:build unix

package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// erasedWord is in the text and the queries of every job that is to be forgotten.
const erasedWord, erasedScope = "quokka", "passing"

// eraser is a tenant whose jobs are forgotten at any point of their lives, and an operator who prunes with no grace.
// A third of their calls are cut short.
type eraser struct {
	stop      func()
	forgotten []string
	// refused are the jobs whose submission failed. A write of theirs may yet have landed.
	refused []string
	deleted int
}

func (c *chaos) beginErasing() {
	ctx, cancel := context.WithCancel(c.t.Context())
	var both sync.WaitGroup
	c.eraser = &eraser{stop: func() { cancel(); both.Wait() }}
	c.t.Cleanup(c.eraser.stop)
	for i, work := range []func(int, *rand.Rand){c.forgetOne, c.pruneOnce} {
		both.Go(func() {
			for n, random := 0, rand.New(rand.NewPCG(*chaosSeed, uint64(i+1))); ctx.Err() == nil; n++ {
				work(n, random)
			}
		})
	}
}

// cutShort now and then ends a call at a random point.
func (c *chaos) cutShort(random *rand.Rand) (context.Context, context.CancelFunc) {
	if random.IntN(3) > 0 {
		return context.WithCancel(c.t.Context())
	}
	return context.WithTimeout(c.t.Context(), time.Duration(random.Int64N(int64(time.Second))))
}

// forgetOne's job links to a page of another tenant's job, which may be yet to come: its blob is then old and unnamed.
func (c *chaos) forgetOne(n int, random *rand.Rand) {
	asked := request(fmt.Sprint(erasedWord, n))
	asked.Scope, asked.Links = erasedScope, []string{c.Web.URL(fakeweb.ProductPath(chaosQuery(random.IntN(*chaosJobs), 0), 1))}
	id, waited := parsed(c.t, asked).ID(), make(chan struct{})
	ticket, _ := c.host.Submit(c.t.Context(), asked)
	go func() {
		defer close(waited)
		if ticket != nil {
			_, _ = ticket.Wait(c.t.Context())
		}
	}()
	time.Sleep(time.Duration(random.Int64N(int64(faultPeriod))))
	for c.t.Context().Err() == nil {
		ctx, cancel := c.cutShort(random)
		_, err := c.host.Forget(ctx, []string{id}, client.ForgetOptions{})
		cut := ctx.Err() != nil
		cancel()
		if err == nil {
			c.eraser.forgotten = append(c.eraser.forgotten, id)
			break
		}
		if ticket == nil && evidence.CodeOf(err) == evidence.CodeNotFound {
			c.eraser.refused = append(c.eraser.refused, id)
			break
		}
		if !cut && !assert.Equal(c.t, evidence.CodeHost, evidence.CodeOf(err), evidence.Detail(err)) {
			break
		}
		time.Sleep(200 * time.Millisecond)
	}
	<-waited
}

func (c *chaos) pruneOnce(_ int, random *rand.Rand) {
	ctx, cancel := c.cutShort(random)
	defer cancel()
	if pruning, err := c.host.Prune(ctx, client.PruneOptions{Grace: new(time.Duration)}); err == nil {
		c.eraser.deleted += pruning.Deleted
	} else if ctx.Err() == nil {
		assert.Equal(c.t, evidence.CodeHost, evidence.CodeOf(err), evidence.Detail(err))
	}
	time.Sleep(faultPeriod)
}

// judgeErasure comes before the other jobs are verified, since it prunes once more.
func (c *chaos) judgeErasure(v *tally) {
	if c.eraser == nil {
		return
	}
	ctx := c.t.Context()
	for _, id := range c.eraser.refused {
		if _, err := c.host.Forget(ctx, []string{id}, client.ForgetOptions{}); evidence.CodeOf(err) != evidence.CodeNotFound {
			require.NoError(c.t, err)
		}
	}
	pruning, err := c.host.Prune(ctx, client.PruneOptions{Grace: new(time.Duration)})
	require.NoError(c.t, err)
	for _, id := range c.eraser.forgotten {
		if _, err := c.host.Job(ctx, id); evidence.CodeOf(err) != evidence.CodeForgotten {
			v.problem("%s was forgotten, and answers %v", id, err)
		}
	}
	for _, place := range append(c.Stored(c.t).Holding(erasedWord, "trash/"), fleet.KeysIn(c.t, c.state.Redis).Holding(erasedWord)...) {
		v.problem("%s is left after the last prune", place)
	}
	usage, err := c.host.UsageOf(ctx, evidence.UsageFilter{Scope: erasedScope})
	require.NoError(c.t, err)
	v.settled += usage.Total
	unsent := usage.Total
	for query := range c.Web.Searches() {
		if strings.HasPrefix(query, erasedWord) {
			unsent--
		}
	}
	if v.neverSent += unsent; unsent < 0 {
		v.problem("%d searches of forgotten jobs are not on their scope's bill", -unsent)
	}
	assert.NotEmpty(c.t, c.eraser.forgotten)
	c.t.Logf("forgotten: %d jobs with %d searches; pruned: %d blobs", len(c.eraser.forgotten), usage.Total, c.eraser.deleted+pruning.Deleted)
}
