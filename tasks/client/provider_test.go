package client_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// arrivals returns a function that gives the times at which searches have reached the provider.
func arrivals(web *fakeweb.Web) func() []time.Time {
	var mu sync.Mutex
	var times []time.Time
	web.Observe(func(_ string, isSearch bool) {
		mu.Lock()
		defer mu.Unlock()
		if isSearch {
			times = append(times, time.Now())
		}
	})
	return func() []time.Time {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(times)
	}
}

// behindADoor returns an endpoint whose handshakes all wait until count connections have come, and when that was.
func behindADoor(t *testing.T, endpoint string, count int) (string, <-chan time.Time) {
	t.Helper()
	address, err := url.Parse(endpoint)
	require.NoError(t, err)
	door, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { door.Close() })
	opened, provider := make(chan time.Time, 1), address.Host
	go func() {
		var waiting []net.Conn
		for range count {
			if conn, err := door.Accept(); err == nil {
				waiting = append(waiting, conn)
			}
		}
		opened <- time.Now()
		for _, conn := range waiting {
			if far, err := net.Dial("tcp", provider); err == nil {
				go func() { _, _ = io.Copy(far, conn); far.Close() }()
				go func() { _, _ = io.Copy(conn, far); conn.Close() }()
			}
		}
	}()
	address.Host = door.Addr().String()
	return address.String(), opened
}

// A busy machine can make a search late but never early, so these tests bound how soon each one may arrive.
func TestSearchesThatSlowHandshakesBunchUpStillKeepTheRate(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	f := fleet.Embedded(t)
	endpoint, opened := behindADoor(t, f.Env["WEB_SEARCH_ENDPOINT"], 4)
	f.Env["WEB_SEARCH_ENDPOINT"], f.Env["WEB_SEARCH_QPS"] = endpoint, "2"
	arrived := arrivals(f.Web)
	assert.Empty(t, research(t, working(t, f), fleet.Request("a speaker", "1", "2", "3", "4")).FailedSearches())
	assert.GreaterOrEqual(t, arrived()[2].Sub(<-opened), time.Second)
}

func TestEmbeddedProcessesShareTheRate(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["WEB_SEARCH_QPS"] = "2"
	arrived, clients := arrivals(f.Web), []*client.Client{working(t, f), working(t, f), working(t, f)}
	began := time.Now()
	var processes sync.WaitGroup
	for i, c := range clients {
		processes.Go(func() { research(t, c, fleet.Request("a speaker", fmt.Sprint(i, "a"), fmt.Sprint(i, "b"))) })
	}
	processes.Wait()
	require.Len(t, arrived(), 6)
	for i, arrival := range arrived() {
		assert.GreaterOrEqual(t, arrival.Sub(began), time.Duration(i/2)*time.Second, "search %d", i)
	}
}

func TestJobsWaitOutABusyProviderAndOneSearchFindsOut(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
				var asked atomic.Int64
				f.Web.Intercept(func(w http.ResponseWriter, _ string) bool {
					refused := asked.Add(1) <= 2
					if refused {
						fakeweb.Busy(w, status, 3*time.Second)
					}
					return refused
				})
				arrived := arrivals(f.Web)
				require.Len(t, research(t, working(t, f), fleet.Request("the first", "refused")).FailedSearches(), 1)

				c := working(t, f) // Another process knows of the trouble too.
				var tickets []*client.Ticket
				for i := range 6 {
					tickets = append(tickets, submit(t, c, fleet.Request("a speaker", fmt.Sprint(i, "a"), fmt.Sprint(i, "b"))))
				}
				testkit.Until(t, "a job to say why it waits", func() bool {
					job, err := c.Job(t.Context(), tickets[5].ID)
					return err == nil && job.Wait.Reason == evidence.WaitProvider && job.WaitingFor != ""
				})
				lost := 0
				for _, ticket := range tickets {
					doc, err := ticket.Wait(t.Context())
					require.NoError(t, err)
					lost += len(doc.FailedSearches())
				}
				assert.Equal(t, 1, lost, "only the first trial")
				times := arrived()
				require.Len(t, times, 13)
				assert.GreaterOrEqual(t, times[1].Sub(times[0]), 3*time.Second, "Retry-After")
				assert.GreaterOrEqual(t, times[2].Sub(times[1]), 4*time.Second, "the second hold is longer")
			})
		})
	}
}

func TestAJobWithOnlyLinksDoesNotWaitForABusyProvider(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Web.Handle("refused", func(w http.ResponseWriter, _ *http.Request) { fakeweb.Busy(w, http.StatusTooManyRequests, time.Hour) })
	process, _ := f.Work(t)
	research(t, process.Client, fleet.Request("the first", "refused"))
	s, err := process.OpenState()
	require.NoError(t, err)
	require.NoError(t, s.Queues.Hold(t.Context(), tasks.Search, time.Now().Add(time.Hour), evidence.WaitProvider))

	submit(t, process.Client, fleet.Request("held", "waits"))
	linked := fleet.Request("a link")
	linked.Links = []string{f.Web.URL(fakeweb.ProductPath("link", 1))}
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Deadline)
	defer cancel()
	_, err = process.Client.Research(ctx, linked)
	require.NoError(t, err)
	assert.Len(t, f.Web.Searches(), 1)
}

func TestAScopeSpendsOnlyItsOwnDailyLimitAndSeesItsOwnBill(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Env["WEB_SEARCH_SCOPE_DAILY_LIMIT"] = "3"
		c := working(t, f)
		ask := func(scope string, queries ...string) error {
			request := fleet.Request("a speaker", queries...)
			request.Scope = scope
			_, err := c.Research(t.Context(), request)
			return err
		}
		require.NoError(t, ask("north", "1", "2"))
		err := ask("north", "3", "4")
		assert.Equal(t, evidence.CodeQuota, evidence.CodeOf(err))
		assert.ErrorContains(t, err, "WEB_SEARCH_SCOPE_DAILY_LIMIT")
		require.NoError(t, ask("south", "5", "6", "7"))
		assert.Len(t, f.Web.Searches(), 5)

		usage, err := c.UsageOf(t.Context(), evidence.UsageFilter{Scope: "north"})
		require.NoError(t, err)
		assert.Equal(t, 2, usage.Total)
		usage, err = c.UsageOf(t.Context(), evidence.UsageFilter{ByScope: true})
		require.NoError(t, err)
		assert.Equal(t, "south", usage.Rows[len(usage.Rows)-1].Scope)
		assert.Equal(t, 5, usage.Total)
	})
}
