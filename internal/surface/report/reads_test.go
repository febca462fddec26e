package report_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

// recordsRead returns how often a report reads each record of evidence from the bucket, by id.
func (s *site) recordsRead(t *testing.T, id string) map[string]int {
	t.Helper()
	endpoint, err := url.Parse(s.Env["S3_ENDPOINT"])
	require.NoError(t, err)
	var counting sync.Mutex
	reads, bucket := map[string]int{}, httputil.NewSingleHostReverseProxy(endpoint)
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if folder, name := path.Split(r.URL.Path); path.Base(folder) == "evidence" {
			counting.Lock()
			reads[name]++
			counting.Unlock()
		}
		bucket.ServeHTTP(w, r)
	}))
	defer counter.Close()
	counted := *s.Fleet
	counted.Env = s.Env.With(testkit.Env{"S3_ENDPOINT": counter.URL})
	(&site{Client: counted.Open(t).Client}).report(t, id)
	return reads
}

func TestAReportReadsItsRecordOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.OnServers(t)).work(t)
	final := s.judgeInChinese(t)
	plan := document.PlanID(final)
	// The list of versions reads each final once more, for its time.
	assert.Equal(t, map[string]int{plan: 1, final: 1}, s.recordsRead(t, plan))
	assert.Equal(t, map[string]int{plan: 1, final: 2}, s.recordsRead(t, final), "a final's timeline is in its plan's record")
}
