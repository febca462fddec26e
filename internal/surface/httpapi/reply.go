package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/surface/report"
	"example.com/refleet/tasks/evidence"
)

// codeMethodNotAllowed is the code that only HTTP has.
const codeMethodNotAllowed evidence.Code = "METHOD_NOT_ALLOWED"

const (
	typeJSON = "application/json"
	typeText = "text/plain; charset=utf-8"
)

// statusHungUp is counted for a client that left before its answer. Nobody receives it.
const statusHungUp = 499

func statusOf(code evidence.Code) int {
	if code == codeMethodNotAllowed {
		return http.StatusMethodNotAllowed
	}
	return code.HTTPStatus()
}

func (a *api) fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		w.WriteHeader(statusHungUp)
		return
	}
	failure := evidence.AsError(err)
	status := statusOf(failure.Code)
	if status == http.StatusUnauthorized {
		w.Header()["Www-Authenticate"] = challenges()
	}
	a.logFault(r.Pattern, err)
	// Some programs ask for HTML by default, so the API answers in JSON whatever they ask for.
	if !strings.HasPrefix(r.URL.Path, apiPrefix) && strings.Contains(r.Header.Get("Accept"), "text/html") {
		report.Refuse(w, r, status, failure)
		return
	}
	_ = writeJSON(w, status, evidence.ErrorBody{Error: failure})
}

// logFault logs an error that is not the caller's doing. Why a job stopped has been logged by its worker.
func (a *api) logFault(route string, err error) {
	if failure := evidence.AsError(err); statusOf(failure.Code) >= http.StatusInternalServerError && failure.JobID == "" {
		a.Log.Error().Err(err).Str("route", route).Msg("a request failed")
	}
}

// encode returns value as one line. An error's message may quote bytes that are not UTF-8.
func encode[T any](value T) ([]byte, error) {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForJS(true))
	return append(data, '\n'), err
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	return write(w, status, typeJSON, data)
}

// reply returns a function that answers with a call's result, or passes on its error.
func reply[T any](w http.ResponseWriter) func(T, error) error {
	return func(result T, err error) error {
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, result)
	}
}

// write sends a whole reply. It returns nil, as a handler does once it has written.
func write(w http.ResponseWriter, status int, contentType string, body []byte) error {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout))
	w.WriteHeader(status)
	_, _ = w.Write(body)
	return nil
}
