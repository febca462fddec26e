package worker_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks/evidence"
)

func TestAPanicsTextIsOnlyForTheOperator(t *testing.T) {
	const secret = "the key is under the mat"
	f := setup(t, faultyStore{onWrite: func(key string, _ store.Object, write func() error) error {
		if strings.HasPrefix(key, "evidence/") {
			panic(secret)
		}
		return write()
	}}, time.Minute, nil)
	_, err := f.research(t, "one")
	require.Equal(t, evidence.CodeInternal, evidence.CodeOf(err))
	job, jobErr := f.Client.Job(t.Context(), evidence.AsError(err).JobID)
	require.NoError(t, jobErr)
	shown, jobErr := json.Marshal(job)
	require.NoError(t, jobErr)

	assert.NotContains(t, err.Error()+string(shown), secret)
	assert.Contains(t, evidence.Detail(err), secret, "the cause reaches an operator in another process")
}

func TestTheLogSaysWhyAPageOrPictureWasNotRead(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	var log testkit.Output
	opened := f.Open(t)
	_, err := opened.StartWorker(t.Context(), worker.DefaultSlots(), zerolog.New(&log))
	require.NoError(t, err)
	f.Web.Handle("/private-path", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
	broken := f.Web.File("/broken.gif", "image/gif", []byte("GIF89a\x2c\x01\x2c\x01\x00\x00\x00cut short"))
	request := fleet.Request("a speaker")
	request.Links = []string{f.Web.URL("/private-path"), f.Web.Page("/lamp", fmt.Sprintf(`<p>A lamp. <img src=%q>`, broken))}
	_, err = opened.Client.Research(t.Context(), request)
	require.NoError(t, err)

	assert.Regexp(t, `"site":"127.0.0.1","reason":"http_status","cause":"[^"]*418`, log.String())
	assert.Regexp(t, `"reason":"convert_failed","cause":"[^"]*gif`, log.String())
	assert.NotContains(t, log.String(), "private-path")
}
