package worker

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/refleet/internal/state"
	"example.com/refleet/tasks"
)

const scrapeTimeout = 3 * time.Second

// fleetGauges reads Redis at each scrape, so every worker reports the same values.
type fleetGauges struct{ state *state.State }

var (
	redisUpGauge  = prometheus.NewDesc("refleet_redis_up", "Whether this worker can read the fleet's gauges.", nil, nil)
	jobsGauge     = prometheus.NewDesc("refleet_jobs", "Jobs in Redis, by state.", []string{"state"}, nil)
	doubtfulGauge = prometheus.NewDesc("refleet_doubtful_jobs", "Jobs that need reconciliation and have not been retried.", nil, nil)
	depthGauge    = prometheus.NewDesc("refleet_queue_depth", "Tasks that wait, in any lane.", []string{"queue"}, nil)
	deferredGauge = prometheus.NewDesc("refleet_queue_deferred", "Those of them that wait for a site or a time, and not for a worker.", []string{"queue"}, nil)
	ageGauge      = prometheus.NewDesc("refleet_queue_age_seconds", "The longest that the next task of any scope has waited.", []string{"queue"}, nil)
	workersGauge  = prometheus.NewDesc("refleet_queue_workers", "Live workers that serve the queue.", []string{"queue"}, nil)
)

func (fleetGauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{redisUpGauge, jobsGauge, doubtfulGauge, depthGauge, deferredGauge, ageGauge, workersGauge} {
		out <- desc
	}
}

func (g fleetGauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	set := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	if g.read(ctx, set) != nil {
		set(redisUpGauge, 0)
		return
	}
	set(redisUpGauge, 1)
}

func (g fleetGauges) read(ctx context.Context, set func(*prometheus.Desc, float64, ...string)) error {
	counts, doubtful, err := g.state.Live.Counts(ctx)
	if err != nil {
		return err
	}
	set(doubtfulGauge, float64(doubtful))
	for state, count := range counts {
		set(jobsGauge, float64(count), string(state))
	}
	workers, err := g.state.Live.Workers(ctx)
	if err != nil {
		return err
	}
	for _, queue := range tasks.Queues() {
		backlog, err := g.state.Queues.Backlog(ctx, queue)
		if err != nil {
			return err
		}
		serving := 0
		for _, worker := range workers {
			if slices.Contains(worker.Queues, queue) {
				serving++
			}
		}
		set(depthGauge, float64(backlog.Depth), string(queue))
		set(deferredGauge, float64(backlog.Deferred), string(queue))
		set(ageGauge, backlog.Age.Seconds(), string(queue))
		set(workersGauge, float64(serving), string(queue))
	}
	return nil
}
