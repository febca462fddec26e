package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// maxWire is the most bytes of a compressed body as sent. Compression can make data a little larger.
	maxWire = maxBody + maxBody/16
	// firstInspection is when a compressed body that is still arriving is first checked against maxBody.
	firstInspection = 250 * time.Millisecond
	chunkSize       = 32 << 10
)

type chunk [chunkSize]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// wireBody is a body as it was sent, in pooled chunks: it takes the memory of what has arrived, whatever was announced.
type wireBody struct {
	codings []string

	// mu lets an inspection read what has arrived while more is arriving.
	mu     sync.Mutex
	chunks []*chunk
	size   int
	// stopped is why the body is not whole, or nil.
	stopped error
}

// download fills body from a response, or with as much as shows that it is too large. cancel must end ctx and the response.
func (r *Reader) download(ctx context.Context, cancel context.CancelCauseFunc, resp *http.Response, body *wireBody) {
	limit := maxBody
	if len(body.codings) > 0 {
		limit = maxWire
		defer time.AfterFunc(firstInspection, func() { r.inspect(ctx, cancel, body) }).Stop()
	}
	// A server that sees the reader hang up may still end the body neatly, with only part of it sent.
	if err := body.fill(resp.Body, limit); err != nil || ctx.Err() != nil {
		body.mu.Lock()
		defer body.mu.Unlock()
		body.stopped = networkFailure(ctx, err)
	}
}

// inspect stops a download once what has arrived decompresses to more than maxBody. It looks at doubling intervals
// until ctx ends, so that a waiting read needs no decompressor of its own.
func (r *Reader) inspect(ctx context.Context, cancel context.CancelCauseFunc, body *wireBody) {
	for wait := firstInspection; ; wait *= 2 {
		err := r.pageSlots.withBody(ctx, body, func(_ []byte, err error) error { return err })
		if errors.Is(err, errTooLarge) {
			cancel(errTooLarge)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (b *wireBody) fill(src io.Reader, limit int) error {
	for b.size <= limit {
		if b.size == len(b.chunks)*chunkSize {
			b.mu.Lock()
			b.chunks = append(b.chunks, chunks.Get().(*chunk))
			b.mu.Unlock()
		}
		n, err := src.Read(b.chunks[len(b.chunks)-1][b.size%chunkSize:])
		b.mu.Lock()
		b.size += n
		b.mu.Unlock()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errTooLarge
}

// arrived returns how many bytes have come so far.
func (b *wireBody) arrived() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.size
}

func (b *wireBody) release() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.chunks {
		chunks.Put(c)
	}
	b.chunks, b.size = nil, 0
}

// wireReader reads a wireBody whose lock is held.
type wireReader struct {
	body   *wireBody
	offset int
}

func (r *wireReader) Read(p []byte) (int, error) {
	rest := r.body.size - r.offset
	if rest == 0 {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), rest)], r.body.chunks[r.offset/chunkSize][r.offset%chunkSize:])
	r.offset += n
	return n, nil
}
