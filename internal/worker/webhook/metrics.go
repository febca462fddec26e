package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"example.com/refleet/internal/state/live"
)

// metrics has this worker's counters, and the fleet's gauges as of its last visit to the outbox.
type metrics struct {
	delivered, failed, abandoned prometheus.Counter
	waiting, age                 prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) metrics {
	in := promauto.With(registry)
	posts := in.NewCounterVec(prometheus.CounterOpts{Name: "refleet_webhook_posts_total", Help: "Tries at the webhook, by result."}, []string{"result"})
	return metrics{
		delivered: posts.WithLabelValues("delivered"), failed: posts.WithLabelValues("failed"), abandoned: posts.WithLabelValues("abandoned"),
		waiting: in.NewGauge(prometheus.GaugeOpts{Name: "refleet_webhook_waiting", Help: "Ends of jobs that the receiver has yet to take."}),
		age:     in.NewGauge(prometheus.GaugeOpts{Name: "refleet_webhook_age_seconds", Help: "How long ago the oldest of them happened."}),
	}
}

func (m metrics) observe(outbox live.Outbox) {
	m.waiting.Set(float64(outbox.Waiting))
	m.age.Set(outbox.Now.Sub(outbox.Oldest).Seconds())
}
