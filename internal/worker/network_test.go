package worker_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// is waits for the worker to be ready or unready, and for its gauge to agree.
func (r *reader) is(t *testing.T, ready bool) {
	t.Helper()
	testkit.Until(t, fmt.Sprint("readiness and its gauge to be ", ready), func() bool {
		return (r.Ready(t.Context()) == nil) == ready && (r.metric(t, "refleet_network_up") == 1) == ready
	})
}

// metric sums a counter or a gauge over its labels.
func (r *reader) metric(t *testing.T, name string) (sum float64) {
	t.Helper()
	families, err := r.Metrics().Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, series := range family.GetMetric() {
			if family.GetName() == name {
				sum += series.GetGauge().GetValue() + series.GetCounter().GetValue()
			}
		}
	}
	return sum
}

func (f *troubled) collectWhole(request evidence.Request) {
	f.t.Helper()
	doc := f.collect(request)
	assert.Equal(f.t, slices.Repeat([]string{"read"}, len(doc.Pages)+len(doc.Images)), results(doc))
}

func TestAWorkerWithTheWrongRootsLosesNotEvenItsFirstPages(t *testing.T) {
	f := newTroubled(t)
	sick, sound := f.startReader(false), f.startReader(true)
	jobs := 0
	testkit.Until(t, "the sick worker to find out", func() bool {
		jobs++
		f.collectWhole(linking(f.products(fmt.Sprintf("job%d-", jobs), 5)...))
		return sick.Ready(t.Context()) != nil
	})
	sick.is(t, false)
	sound.is(t, true)
	assert.ErrorContains(t, sick.Ready(t.Context()), "certificates")

	handedBack := sick.metric(t, "refleet_read_retries_total")
	for i := range 5 {
		f.collectWhole(linking(f.products(fmt.Sprintf("later%d-", i), 5)...))
	}
	assert.LessOrEqual(t, sick.metric(t, "refleet_read_retries_total"), handedBack+2, "it takes no more, but for one that each queue had let in")
}

func TestJobsSitOutAResolversOutageAndSayWhy(t *testing.T) {
	f := newTroubled(t)
	only := f.startReader(true)
	f.collectWhole(linking(f.products("first", 1)...))

	only.failing.Store(true)
	request := linking(f.products("second", 5)...)
	ticket, err := f.Client.Submit(t.Context(), request)
	require.NoError(t, err)
	only.is(t, false)
	testkit.Until(t, "the job to say why it waits", func() bool {
		job, err := f.Client.Job(t.Context(), ticket.ID)
		return err == nil && job.Wait.Reason == evidence.WaitNetwork
	})
	only.failing.Store(false)
	f.collectWhole(request)
	only.is(t, true)
}

func TestAJobFailsResumablyWhenNoWorkerReachesTheWeb(t *testing.T) {
	f := newTroubled(t)
	f.limits.Network, f.limits.FirstPause = time.Second, 200*time.Millisecond
	only := f.startReader(true)
	only.failing.Store(true)
	request := f.finding(append(f.products("shop", 1), f.at("gone.one.example", "/"), f.at("gone.two.example", "/"))...)
	_, err := f.Client.Research(t.Context(), request)
	require.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
	assert.ErrorContains(t, err, "resolver")
	assert.NotContains(t, err.Error(), "192.0.2.53")
	assert.Contains(t, evidence.Detail(err), "192.0.2.53")

	only.failing.Store(false)
	f.collectWhole(linking(f.products("other", 1)...))
	assert.Equal(t, []string{"read", "dns", "dns", "read"}, results(f.collect(request)))
	assert.Equal(t, 1, f.Web.Searches()["lamp"])
}

func TestABatchOfDeadLinksLeavesAWorkerReady(t *testing.T) {
	f := newTroubled(t)
	only := f.startReader(true)
	f.collectWhole(linking(f.products("first", 1)...))
	var hosts sync.WaitGroup
	for i := range 10 {
		hosts.Go(func() {
			doc := f.collect(linking(f.at(fmt.Sprintf("gone%d.example", i), "/"), f.at(fmt.Sprintf("misnamed%d.example", i), "/")))
			assert.Equal(t, []string{"dns", "tls"}, results(doc))
			assert.NoError(t, only.Ready(t.Context()))
		})
	}
	hosts.Wait()
	assert.Zero(t, only.metric(t, "refleet_read_retries_total"))
}
