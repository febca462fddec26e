// Package collector is an OpenTelemetry collector for tests. It reads OTLP over HTTP, and keeps the bytes too.
package collector

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"example.com/refleet/internal/testkit"
)

// Span is one that has arrived. Its ids are in hexadecimal, and Attributes include its resource's.
type Span struct {
	Name, Trace, ID, Parent string
	Failed                  bool
	Attributes              map[string]string
}

// Collector takes every export.
type Collector struct {
	// Env points a program at it, with a header that it requires.
	Env testkit.Env

	mu    sync.Mutex
	raw   []byte
	spans []Span
}

// Start serves until the test ends.
func Start(tb testing.TB) *Collector {
	tb.Helper()
	c := &Collector{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil { // Its sender was killed.
			return
		}
		assert.Equal(tb, "POST /otlp/v1/traces application/x-protobuf", r.Method+" "+r.URL.Path+" "+r.Header.Get("Content-Type"))
		assert.Equal(tb, "Bearer of-the-collector", r.Header.Get("Authorization"))
		var export otlp.TracesData // It has the form of the export's request, whose own package needs gRPC.
		assert.NoError(tb, proto.Unmarshal(body, &export))
		c.take(body, &export)
	}))
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	c.Env = testkit.Env{"OTEL_EXPORTER_OTLP_ENDPOINT": server.URL + "/otlp", "OTEL_EXPORTER_OTLP_HEADERS": "authorization=Bearer%20of-the-collector"}
	return c
}

func (c *Collector) take(body []byte, export *otlp.TracesData) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw = append(c.raw, body...)
	for _, process := range export.GetResourceSpans() {
		for _, scope := range process.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				c.spans = append(c.spans, Span{
					Name: span.GetName(), Trace: hex.EncodeToString(span.GetTraceId()), ID: hex.EncodeToString(span.GetSpanId()),
					Parent: hex.EncodeToString(span.GetParentSpanId()), Failed: span.GetStatus().GetCode() == otlp.Status_STATUS_CODE_ERROR,
					Attributes: texts(slices.Concat(process.GetResource().GetAttributes(), span.GetAttributes())),
				})
			}
		}
	}
}

func texts(attributes []*common.KeyValue) map[string]string {
	all := map[string]string{}
	for _, attribute := range attributes {
		all[attribute.GetKey()] = attribute.GetValue().GetStringValue()
		if number, is := attribute.GetValue().GetValue().(*common.AnyValue_IntValue); is {
			all[attribute.GetKey()] = fmt.Sprint(number.IntValue)
		}
	}
	return all
}

// Raw returns the bodies of all exports so far.
func (c *Collector) Raw() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.raw)
}

// Spans returns those so far that have one of the names, or all if none is given.
func (c *Collector) Spans(names ...string) []Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.spans), func(span Span) bool { return len(names) > 0 && !slices.Contains(names, span.Name) })
}
