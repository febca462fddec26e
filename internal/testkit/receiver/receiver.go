// Package receiver is a host's webhook endpoint for tests. It checks each post with the standard's own library.
package receiver

import (
	"crypto/rand"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// Post is one try that has arrived.
type Post struct {
	evidence.Event
	ID string
	At time.Time
	// Traceparent is that header.
	Traceparent string
	// Taken says that it came while the receiver was well, and was answered with 204.
	Taken bool
}

// Receiver takes every post until it is told to fail.
type Receiver struct {
	// Env points a worker at it.
	Env testkit.Env

	tb      testing.TB
	mu      sync.Mutex
	posts   map[string][]Post
	failure http.HandlerFunc
}

// Secret returns a new one.
func Secret() string { return "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text())) }

// Start serves until the test ends. A post with a bad signature, or any field beyond an Event's, fails the test.
func Start(tb testing.TB) *Receiver {
	tb.Helper()
	r, secret := &Receiver{tb: tb, posts: map[string][]Post{}}, Secret()
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(tb, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil { // Its sender was killed.
			return
		}
		post := Post{ID: request.Header.Get("Webhook-Id"), At: time.Now(), Traceparent: request.Header.Get("Traceparent")}
		assert.Equal(tb, "POST /hook application/json", request.Method+" "+request.URL.Path+" "+request.Header.Get("Content-Type"))
		assert.NoError(tb, verifier.Verify(body, request.Header))
		assert.NoError(tb, json.Unmarshal(body, &post.Event, json.RejectUnknownMembers(true)))
		if failure := r.note(post); failure != nil {
			failure(w, request)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.Env = testkit.Env{"REFLEET_WEBHOOK_URL": server.URL + "/hook", "REFLEET_WEBHOOK_SECRET": secret}
	return r
}

func (r *Receiver) note(post Post) http.HandlerFunc {
	r.mu.Lock()
	defer r.mu.Unlock()
	post.Taken = r.failure == nil
	r.posts[post.Data.ID] = append(r.posts[post.Data.ID], post)
	return r.failure
}

// Fail answers with failure from now on. Nil makes the receiver well again.
func (r *Receiver) Fail(failure http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = failure
}

// Hang is a failure that never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Status returns a failure that answers with code.
func Status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// Posts returns those about a job so far.
func (r *Receiver) Posts(job string) []Post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts[job])
}

// Tried waits until there have been so many posts about a job, and returns them.
func (r *Receiver) Tried(job string, times int) []Post {
	r.tb.Helper()
	testkit.Until(r.tb, "tries at the webhook of "+job, func() bool { return len(r.Posts(job)) >= times })
	return r.Posts(job)
}

// Taken waits until it has taken a job's end in a state, and returns that post.
func (r *Receiver) Taken(job string, state evidence.JobState) Post {
	r.tb.Helper()
	wanted := func(post Post) bool { return post.Taken && post.Data.State == state }
	testkit.Until(r.tb, "the webhook that "+job+" is "+string(state), func() bool { return slices.ContainsFunc(r.Posts(job), wanted) })
	posts := r.Posts(job)
	return posts[slices.IndexFunc(posts, wanted)]
}
