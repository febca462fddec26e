package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"example.com/refleet/tasks/evidence"
)

const (
	maxFormBytes = 1 << 20
	// bodyBudget is how many bytes of large bodies are held at once. Parsing takes several times as much, so it is no
	// more than the largest limit, which it must fit.
	bodyBudget = 64 << 20
	// smallBody is read outside the budget, so that an ordinary request never queues behind uploads.
	smallBody = 64 << 10
	// roomTimeout is how long a large body waits for its share of the budget.
	roomTimeout = time.Minute
)

// withBody reads a body of at most limit bytes, whatever its Content-Type, and holds its share of the budget until use
// returns.
func (a *api) withBody(w http.ResponseWriter, r *http.Request, limit int64, use func(body []byte) error) error {
	if r.ContentLength > limit {
		return tooLarge(w, limit)
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return invalid("", "the body must not be compressed, and has the Content-Encoding %.40q", coding)
	}
	reader := http.MaxBytesReader(w, r.Body, limit)
	body, err := io.ReadAll(io.LimitReader(reader, smallBody+1))
	if err == nil && len(body) > smallBody {
		share := r.ContentLength
		if share < 0 {
			share = limit
		}
		if err := a.reserve(r.Context(), share); err != nil {
			return err
		}
		defer a.bodies.Release(share)
		rest := bytes.NewBuffer(append(make([]byte, 0, max(r.ContentLength, smallBody)+bytes.MinRead), body...))
		_, err = rest.ReadFrom(reader)
		body = rest.Bytes()
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge(w, limit)
	} else if err != nil {
		return invalid("", "the body did not arrive whole: %v", err)
	}
	return use(body)
}

func (a *api) reserve(ctx context.Context, share int64) error {
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	if err := a.bodies.Acquire(ctx, share); err != nil {
		return evidence.Errorf(evidence.CodeHost, "this worker is busy with other large bodies; send this one again: %w", err)
	}
	return nil
}

// tooLarge also ends the connection, so that the answer does not wait for the rest of the body.
func tooLarge(w http.ResponseWriter, limit int64) error {
	w.Header().Set("Connection", "close")
	return invalid("", "the body is larger than %d MB", limit>>20)
}

func invalid(field, format string, args ...any) error {
	return evidence.Invalid(evidence.Failure{Field: field, Message: fmt.Sprintf(format, args...)})
}
