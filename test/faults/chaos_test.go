//go:build unix

package faults

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/testkit/receiver"
	"example.com/refleet/tasks/evidence"
)

var (
	chaosJobs   = flag.Int("chaos.jobs", 60, "how many jobs the chaos run submits")
	chaosFaults = flag.Int("chaos.faults", len(roundOfFaults(rand.New(rand.NewPCG(0, 0)))), "how many faults it causes")
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the seed of its jobs, and of the order and length of its faults")
)

const (
	chaosWorkers = 3
	chaosSites   = 200
	// faultPeriod is the time from one fault to the next.
	faultPeriod = 1800 * time.Millisecond
	// slowestAnswer keeps searches and pages in flight for long enough to be hit.
	slowestAnswer = 600 * time.Millisecond
)

func TestChaos(t *testing.T) {
	t.Parallel()
	c := newChaos(t, chaosWorkers)
	var faults []fault
	for len(faults) < *chaosFaults {
		faults = append(faults, roundOfFaults(c.random)...)
	}
	c.beginErasing()
	c.run(*chaosJobs, faults[:*chaosFaults])
	c.eraser.stop()
	tally := c.judge()
	t.Logf("seed %d\n%s%s", *chaosSeed, tally, c.recoveries())
	assert.Empty(t, tally.duplicates)
	assert.Empty(t, tally.problems)
	assert.NotZero(t, tally.collected)
	assert.NotZero(t, tally.reads)
}

// The judge must be able to fail. With the entry gone, the next dispatch has nothing in the ledger to check against.
func TestChaosFindsADoubleSendOnceTheLedgerEntryIsTakenOut(t *testing.T) {
	t.Parallel()
	c := newChaos(t, 1)
	inFlight := c.Web.Hold(chaosQuery(0, 0))
	c.run(3, []fault{{"kill -9", func(c *chaos) {
		testkit.Await(t, inFlight.Arrived, "a search")
		c.remove(ledger.Key(parsed(t, c.requests[0]).ID(), planner.SearchID(0)))
		c.kill()
		inFlight.Release()
	}}})
	assert.Contains(t, c.judge().duplicates, chaosQuery(0, 0))
}

// chaos is a fleet with servers of its own, under hosts that submit jobs while faults strike.
type chaos struct {
	*scene
	minio   *testkit.Server
	program string
	random  *rand.Rand
	hooks   *receiver.Receiver

	// workers are those that are up and not frozen. thaws gives the frozen ones back.
	workers []*chaosWorker
	thaws   chan *chaosWorker
	frozen  int
	// killed holds the ids of the workers that got kill -9: the only senders that may leave a doubt.
	killed map[string]bool
	struck map[string]int
	// restore rolls Redis back to the start of the round.
	restore func()
	bursts  bursts
	webTrouble

	eraser *eraser

	requests []evidence.Request
	hosts    hosts
	// running is the hosts, and what watches the aftermath of a fault.
	running sync.WaitGroup
	timings
}

func newChaos(t *testing.T, workers int) *chaos {
	t.Helper()
	program := fleet.Program(t, "worker")
	minio := testkit.MinIO(t)
	f := &fleet.Fleet{Web: fakeweb.Start(t), Redis: testkit.Redis(t, "--auto-aof-rewrite-percentage", "0")}
	f.Web.Scatter(t, chaosSites)
	f.Env = f.Web.Env.With(f.Redis.Env).With(minio.Env).With(testkit.Env{"WEB_SEARCH_QPS": "50", "WEB_SEARCH_DAILY_LIMIT": "1000000"})
	c := &chaos{
		scene: sceneOf(t, f), minio: minio, program: program, random: rand.New(rand.NewPCG(*chaosSeed, 0)),
		thaws: make(chan *chaosWorker, workers), killed: map[string]bool{}, struck: map[string]int{},
	}
	c.hooks = c.hook()
	t.Cleanup(c.running.Wait)
	c.bursts.refused = map[string]int{}
	f.Web.Intercept(c.bursts.answer)
	f.Web.Observe(func(name string, _ bool) {
		time.Sleep(slowestAnswer * time.Duration(crc32.ChecksumIEEE([]byte(name))%100) / 100)
	})
	for range workers {
		c.startWorker()
	}
	c.restore = c.backUp()
	return c
}

func chaosQuery(job, search int) string { return fmt.Sprintf("job %d search %d", job, search+1) }

// run submits an equal share of the jobs just before each fault, and returns when every host has its answer.
func (c *chaos) run(jobs int, faults []fault) {
	ctx, giveUp := context.WithCancel(c.t.Context())
	defer giveUp()
	for i, fault := range faults {
		next := time.Now().Add(faultPeriod)
		for len(c.requests) < jobs*(i+1)/len(faults) {
			c.submitJob(ctx)
		}
		time.Sleep(c.upTo(faultPeriod / 2))
		c.thaw(false)
		fault.strike(c)
		c.struck[fault.name]++
		time.Sleep(time.Until(next))
	}
	for c.frozen > 0 {
		c.thaw(true)
	}
	defer time.AfterFunc(testkit.Deadline, giveUp).Stop()
	c.running.Wait()
}

// submitJob has one host ask for a new request, and now and then a second and a third.
func (c *chaos) submitJob(ctx context.Context) {
	queries := make([]string, 1+c.random.IntN(3))
	for i := range queries {
		queries[i] = chaosQuery(len(c.requests), i)
	}
	asked := request(queries...)
	asked.Plan.MaxPages, asked.Plan.MaxImages = new(2), new(1)
	c.requests = append(c.requests, asked)
	id := parsed(c.t, asked).ID()
	for host := range max(1, c.random.IntN(6)-2) {
		delay := time.Duration(host) * c.upTo(faultPeriod)
		leave := c.hosts.join(id)
		c.running.Go(func() {
			defer leave()
			time.Sleep(delay)
			c.research(ctx, asked)
		})
	}
}

// research is a host that asks again only when it is told that a server is down.
func (c *chaos) research(ctx context.Context, asked evidence.Request) {
	_, err := c.host.Research(ctx, asked)
	for evidence.CodeOf(err) == evidence.CodeHost && ctx.Err() == nil {
		time.Sleep(time.Second)
		_, err = c.host.Research(ctx, asked)
	}
	if evidence.CodeOf(err) != evidence.CodeReconciliationRequired && (ctx.Err() == nil || !c.t.Failed()) {
		assert.NoError(c.t, err, asked.Text)
	}
}

func (c *chaos) upTo(limit time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(limit)))
}

func (c *chaos) faultsStruck() (total int, kinds string) {
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(c.struck)) {
		total, counts = total+c.struck[name], append(counts, fmt.Sprintf("%s %d", name, c.struck[name]))
	}
	return total, strings.Join(counts, ", ")
}
