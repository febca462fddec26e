package store

import (
	"bytes"
	"context"
	"io"
	"net/http"
)

// oneWriteSize holds most texts and documents with their headers.
const oneWriteSize = 64 << 10

// oneWrite sends a body together with its headers, which wakes the store once and not twice. net/http does that only for a
// body that it knows to be in memory, and the S3 library wraps every body.
type oneWrite struct{ http.RoundTripper }

type bodyKey struct{}

// sending tells oneWrite what an upload's body is.
func sending(ctx context.Context, data []byte) context.Context {
	return context.WithValue(ctx, bodyKey{}, data)
}

func (t oneWrite) RoundTrip(req *http.Request) (*http.Response, error) {
	// The library may ask for credentials under the same context.
	data, _ := req.Context().Value(bodyKey{}).([]byte)
	if req.Method != http.MethodPut || req.Body == nil || req.ContentLength != int64(len(data)) {
		return t.RoundTripper.RoundTrip(req)
	}
	defer req.Body.Close()
	plain := *req
	plain.Body = io.NopCloser(bytes.NewReader(data))
	return t.RoundTripper.RoundTrip(&plain)
}
