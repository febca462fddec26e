package worker

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"example.com/refleet/internal/state"
	"example.com/refleet/internal/worker/health"
	"example.com/refleet/tasks/evidence"
)

// metrics counts this process's own work.
type metrics struct {
	registry                       *prometheus.Registry
	searches, pages, images, stops *prometheus.CounterVec
	retries, renders               *prometheus.CounterVec
	snippets, collected, redone    prometheus.Counter
	stepSeconds                    *prometheus.HistogramVec
}

// Metrics returns the worker's counters and the fleet's gauges.
func (w *Worker) Metrics() prometheus.Gatherer { return w.metrics.registry }

func newMetrics(s *state.State) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(fleetGauges{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Namespace: "refleet", Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:  registry,
		searches:  counter("searches_total", "Searches sent, by outcome and error code.", "provider", "outcome", "code"),
		pages:     counter("pages_total", "Pages fetched: read, or the reason why not.", "result"),
		renders:   counter("renders_total", "Pages sent to the browser: read, or the reason why the plain read stood.", "result"),
		images:    counter("images_total", "Images fetched: read, or the reason why not.", "result"),
		stops:     counter("jobs_stopped_total", "Jobs stopped, by error code.", "code"),
		retries:   counter("read_retries_total", "Reads of pages and images that were put off to be tried again, by whose trouble it was.", "trouble"),
		snippets:  counter("snippet_fallbacks_total", "Pages whose text is only their search snippet.").WithLabelValues(),
		collected: counter("jobs_collected_total", "Jobs whose evidence was stored.").WithLabelValues(),
		redone:    counter("steps_redone_total", "Steps taken over from dead workers.").WithLabelValues(),
		stepSeconds: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Namespace: "refleet", Name: "step_seconds", Help: "Time from a step's start to its result.",
			Buckets: prometheus.ExponentialBuckets(0.005, 3, 10),
		}, []string{"stage"}),
	}
	m.renders.WithLabelValues(string(evidence.Read))
	// A series that first appears at 1 has no increase, and would not set off an alert.
	for _, code := range []evidence.Code{
		evidence.CodeReconciliationRequired, evidence.CodeConfig, evidence.CodeCheckpointRequired, evidence.CodeHost,
		evidence.CodeInternal, evidence.CodeAuth, evidence.CodeQuota, evidence.CodeDNS, evidence.CodeTransport, evidence.CodeTimeout,
	} {
		m.stops.WithLabelValues(string(code))
	}
	m.retries.WithLabelValues(blamedSite)
	m.retries.WithLabelValues(blamedWorker)
	return m
}

// The labels of retries.
const blamedSite, blamedWorker = "site", "worker"

func (m *metrics) watchNetwork(monitor *health.Monitor) {
	options := prometheus.GaugeOpts{Namespace: "refleet", Name: "network_up", Help: "Whether this worker can reach the web, as far as it knows."}
	promauto.With(m.registry).NewGaugeFunc(options, func() float64 {
		if monitor.Condition().Sick() {
			return 0
		}
		return 1
	})
}
