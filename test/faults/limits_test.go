//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// A busy machine can make a search late but never early, so the test bounds how soon each one may arrive.
func TestTheRateLimitHoldsAcrossWorkersAndAfterAWipe(t *testing.T) {
	t.Parallel()
	const perSecond, jobs = 3, 18
	s := newScene(t)
	s.Env["WEB_SEARCH_QPS"] = fmt.Sprint(perSecond)
	for range 3 {
		s.StartWorker(t, "--slots", "search=2")
	}
	var arriving sync.Mutex
	var arrivals []time.Time
	s.Web.Observe(func(_ string, isSearch bool) {
		arriving.Lock()
		defer arriving.Unlock()
		if isSearch {
			arrivals = append(arrivals, time.Now())
		}
	})
	for _, when := range []string{"before", "after"} {
		began := time.Now()
		var tickets []*client.Ticket
		for i := range jobs {
			tickets = append(tickets, s.submit(fmt.Sprint(when, i)))
		}
		for _, ticket := range tickets {
			s.collect(ticket)
		}
		arriving.Lock()
		assert.Len(t, arrivals, jobs)
		for i, arrival := range arrivals {
			assert.GreaterOrEqual(t, arrival.Sub(began), time.Duration(i/perSecond)*time.Second, "search %d %s the wipe", i, when)
		}
		arrivals = nil
		arriving.Unlock()
		s.wipe()
	}
}

func TestTheDailyCapHoldsAcrossWorkersAndAWipe(t *testing.T) {
	t.Parallel()
	const limit = 5
	s := newScene(t)
	s.Env["WEB_SEARCH_DAILY_LIMIT"] = fmt.Sprint(limit)
	day := time.Now().UTC().YearDay()
	ended := map[evidence.Code]int{}
	for _, when := range []string{"before", "after"} {
		s.StartWorker(t, "--slots", "search=2")
		s.StartWorker(t, "--slots", "search=2")
		var tickets []*client.Ticket
		for i := range 8 {
			tickets = append(tickets, s.submit(fmt.Sprint(when, i)))
		}
		for _, ticket := range tickets {
			_, err := s.wait(ticket)
			ended[evidence.CodeOf(err)]++
		}
		s.wipe()
	}
	skipIfTheDayChanged(t, day)
	require.Equal(t, map[evidence.Code]int{"": limit, evidence.CodeQuota: 16 - limit}, ended)
	assert.Len(t, s.Web.Searches(), limit)
}

// The limit is high enough for workers to set room aside, which one of them holds when it is told to stop.
func TestAllOfADailyLimitIsUsedThoughWorkersSetRoomAside(t *testing.T) {
	t.Parallel()
	const limit, each = 120, 4
	s := newScene(t)
	s.Env["WEB_SEARCH_DAILY_LIMIT"] = fmt.Sprint(limit)
	s.Web.Intercept(func(out http.ResponseWriter, _ string) bool {
		fakeweb.Results()(out, nil)
		return true
	})
	day := time.Now().UTC().YearDay()
	for _, when := range []string{"before", "after"} {
		leaving := s.StartWorker(t, "--slots", "search=2")
		s.StartWorker(t, "--slots", "search=2")
		var tickets []*client.Ticket
		for i := range map[string]int{"before": 6, "after": 30}[when] {
			queries := make([]string, each)
			for n := range queries {
				queries[n] = fmt.Sprint(when, i, "-", n)
			}
			tickets = append(tickets, s.submit(queries...))
		}
		for _, ticket := range tickets {
			_, err := s.wait(ticket)
			assert.Contains(t, []evidence.Code{"", evidence.CodeQuota}, evidence.CodeOf(err))
		}
		s.signal(leaving.Process, syscall.SIGTERM)
		s.wipe()
	}
	skipIfTheDayChanged(t, day)
	assert.Len(t, s.Web.Searches(), limit)
}

func skipIfTheDayChanged(t *testing.T, day int) {
	t.Helper()
	if time.Now().UTC().YearDay() != day {
		t.Skip("the cap began afresh at midnight")
	}
}
