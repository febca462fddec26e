package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxCodings is how many times over a body may be compressed.
	maxCodings = 2
	// maxZstdWindow is the most history that a zstd stream may ask its reader to keep.
	maxZstdWindow = 32 << 20
)

// workspace is what decompressing one body needs, kept for the next.
type workspace struct {
	out    bytes.Buffer
	input  [maxCodings]bufio.Reader
	gzip   [maxCodings]gzip.Reader
	brotli [maxCodings]*brotli.Reader
}

// codingsOf returns a response's content codings in the order to undo them. Like browsers, it passes over what is no
// coding: some servers put a charset there.
func codingsOf(header http.Header) []string {
	var codings []string
	for coding := range strings.SplitSeq(strings.ToLower(strings.Join(header["Content-Encoding"], ",")), ",") {
		switch coding = strings.TrimSpace(coding); coding {
		case "gzip", "x-gzip", "deflate", "br", "zstd":
			codings = append(codings, coding)
		}
	}
	slices.Reverse(codings)
	return codings
}

func (w *workspace) decompress(body *wireBody) ([]byte, error) {
	body.mu.Lock()
	defer body.mu.Unlock()
	w.out.Reset()
	err := w.undo(body)
	if err != nil { // A stream that broke off may have had a window made for far more than it gave.
		clear(w.brotli[:])
	}
	data := w.out.Bytes()
	switch {
	case len(data) > maxBody, errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return data[:min(len(data), maxBody)], errTooLarge
	case body.stopped != nil:
		return data, body.stopped
	case err == nil, body.size == 0:
		return data, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errTransport
	}
	return nil, marked{error: errTransport.because(err)} // It came whole, and is damaged.
}

func (w *workspace) undo(body *wireBody) error {
	if len(body.codings) > maxCodings {
		return errTransport
	}
	var stream io.Reader = &wireReader{body: body}
	for layer, coding := range body.codings {
		input := &w.input[layer]
		input.Reset(io.LimitReader(stream, maxWire))
		decoder, err := w.decoder(layer, coding, input)
		if err != nil {
			return err
		}
		defer decoder.Close()
		stream = decoder
	}
	_, err := w.out.ReadFrom(io.LimitReader(stream, maxBody+1))
	return err
}

func (w *workspace) decoder(layer int, coding string, input *bufio.Reader) (io.ReadCloser, error) {
	switch coding {
	case "deflate":
		// It should be a zlib stream, but many servers send the bare deflate data.
		if head, _ := input.Peek(2); len(head) == 2 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return zlib.NewReader(input)
		}
		return flate.NewReader(input), nil
	case "br":
		if w.brotli[layer] == nil {
			w.brotli[layer] = new(brotli.Reader)
		}
		return io.NopCloser(w.brotli[layer]), w.brotli[layer].Reset(input)
	case "zstd":
		decoder, err := zstd.NewReader(input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	members := gzipMembers{&w.gzip[layer], input}
	return members, members.next()
}

// gzipMembers reads a gzip stream up to its last member. Caches and plug-ins add stray bytes after that.
type gzipMembers struct {
	*gzip.Reader
	input *bufio.Reader
}

func (g gzipMembers) next() error {
	err := g.Reset(g.input)
	g.Multistream(false)
	return err
}

func (g gzipMembers) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		if magic, _ := g.input.Peek(2); string(magic) == "\x1f\x8b" {
			err = g.next()
		}
	}
	return n, err
}
