package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/tasks/evidence"
)

const (
	maxFormBytes = 1 << 20
	// bodyPiece is how much of a large body is taken in at a time. A body holds the memory of what has arrived, whatever
	// was announced, so one that stalls takes little from the others.
	bodyPiece = 64 << 10
	// bodyCopies is how many times its size a body takes while it is joined and parsed.
	bodyCopies = 6
	// roomTimeout is how long a body waits for memory.
	roomTimeout = time.Minute
	// pressedTimeout is how long a piece may take to arrive while others may be waiting for its body's memory.
	pressedTimeout = 2 * time.Second
)

// withBody reads a body of at most limit bytes, whatever its Content-Type. Its memory is counted, in the scope of the
// context that use is given, until use returns.
func withBody(w http.ResponseWriter, r *http.Request, limit int64, use func(ctx context.Context, body []byte) error) error {
	if r.ContentLength > limit {
		return tooLarge(w, limit)
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return invalid("", "the body must not be compressed, and has the Content-Encoding %.40q", coding)
	}
	ctx, closeScope := memory.Open(r.Context())
	defer closeScope()
	pieces, err := receive(ctx, w, http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge(w, limit)
	} else if err != nil {
		return err
	}
	if len(pieces) > 1 {
		if err := reserve(ctx, int64(len(pieces))*bodyPiece*(bodyCopies-1)); err != nil {
			return err
		}
	}
	return use(ctx, bytes.Join(pieces, nil))
}

// receive reads a body, and takes memory for each piece before it arrives.
func receive(ctx context.Context, w http.ResponseWriter, body io.Reader) (pieces [][]byte, err error) {
	connection, end := http.NewResponseController(w), time.Now().Add(transferTimeout)
	for {
		if err := reserve(ctx, bodyPiece); err != nil {
			return nil, err
		}
		deadline, pressed := end, memory.Overdrawn(ctx)
		if pressed {
			deadline = time.Now().Add(min(pressedTimeout, time.Until(end)))
		}
		_ = connection.SetReadDeadline(deadline)
		piece, err := io.ReadAll(io.LimitReader(body, bodyPiece))
		switch pieces = append(pieces, piece); {
		case pressed && errors.Is(err, os.ErrDeadlineExceeded):
			return nil, busy(err)
		case err != nil:
			return nil, errors.Join(invalid("", "the body did not arrive whole"), err)
		case len(piece) < bodyPiece:
			_ = connection.SetReadDeadline(time.Time{}) // Or it would end the request's context.
			return pieces, nil
		}
	}
}

func reserve(ctx context.Context, bytes int64) error {
	if memory.Try(ctx, bytes) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	if err := memory.Take(ctx, bytes); err != nil {
		return busy(err)
	}
	return nil
}

func busy(cause error) error {
	return evidence.Errorf(evidence.CodeHost, "this worker is busy with other large work; send this body again").Because(cause)
}

// tooLarge also ends the connection, so that the answer does not wait for the rest of the body.
func tooLarge(w http.ResponseWriter, limit int64) error {
	w.Header().Set("Connection", "close")
	return invalid("", "the body is larger than %d MB", limit>>20)
}

func invalid(field, format string, args ...any) error {
	return evidence.Invalid(evidence.Failure{Field: field, Message: fmt.Sprintf(format, args...)})
}
