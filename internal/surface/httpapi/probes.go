package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/refleet/schemas"
	"example.com/refleet/tasks/evidence"
)

const probeTimeout = 2 * time.Second

func (*api) health(w http.ResponseWriter, _ *http.Request) error {
	return write(w, http.StatusOK, typeText, []byte("ok\n"))
}

// readiness answers anyone, so the cause of a failure goes only to the log.
func (a *api) readiness(w http.ResponseWriter, r *http.Request) error {
	if a.Serving.Err() == nil {
		ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
		defer cancel()
		err := a.Ready(ctx)
		if wasUnready := a.unready.Swap(err != nil); err == nil {
			return a.health(w, r)
		} else if !wasUnready {
			a.Log.Warn().Err(err).Msg("not ready")
		}
	}
	return writeJSON(w, http.StatusServiceUnavailable, evidence.ErrorBody{Error: evidence.Errorf(evidence.CodeHost, "not ready")})
}

func (a *api) metrics(w http.ResponseWriter, r *http.Request) error {
	// A compressor would hold a megabyte to save a few kilobytes.
	options := promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, DisableCompression: true}
	promhttp.HandlerFor(prometheus.Gatherers{a.Metrics, a.registry}, options).ServeHTTP(w, r)
	return nil
}

func (*api) openAPI(w http.ResponseWriter, _ *http.Request) error {
	document, err := schemas.OpenAPI()
	if err != nil {
		return err
	}
	return write(w, http.StatusOK, typeJSON, document)
}
