package store

import (
	"bytes"
	"io"
	"net/http"
)

// oneWriteSize holds most objects with their headers.
const oneWriteSize = 32 << 10

// oneWrite sends a small body together with its headers, which wakes the store once and not twice. net/http does that
// only for a body that it knows to be in memory, and the S3 library wraps every body.
type oneWrite struct{ http.RoundTripper }

func (t oneWrite) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.ContentLength <= 0 || req.ContentLength >= oneWriteSize {
		return t.RoundTripper.RoundTrip(req)
	}
	defer req.Body.Close()
	body := make([]byte, req.ContentLength)
	if _, err := io.ReadFull(req.Body, body); err != nil {
		return nil, err
	}
	whole := *req
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return t.RoundTripper.RoundTrip(&whole)
}
