package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit"
)

func TestWhereTracesGo(t *testing.T) {
	t.Parallel()
	const base, own = "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
	on := testkit.Env{base: "http://collector:4318"}
	for _, c := range []struct {
		env          testkit.Env
		url, problem string
	}{
		{env: testkit.Env{"OTEL_SERVICE_NAME": "shop", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}},
		{env: on, url: "http://collector:4318/v1/traces"},
		{env: testkit.Env{base: " https://collector/otlp/ "}, url: "https://collector/otlp/v1/traces"},
		{env: on.With(testkit.Env{own: "http://other/spans"}), url: "http://other/spans"},
		{env: on.With(testkit.Env{"OTEL_SDK_DISABLED": "TRUE"})},
		{env: on.With(testkit.Env{"OTEL_TRACES_EXPORTER": "none"})},
		{env: on.With(testkit.Env{"OTEL_TRACES_EXPORTER": "zipkin"}), problem: "OTEL_TRACES_EXPORTER"},
		{env: on.With(testkit.Env{"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}), problem: "OTEL_EXPORTER_OTLP_PROTOCOL"},
		{env: on.With(testkit.Env{"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/json"}), url: "http://collector:4318/v1/traces"},
		{env: testkit.Env{base: "collector:4318"}, problem: base},
		{env: testkit.Env{own: "http://"}, problem: own},
	} {
		settings, err := app.Load(c.env.Get, false)
		assert.NoError(t, err, "a platform's variables stop no process")
		assert.Equal(t, c.url, settings.Traces.URL, c.env)
		named := ""
		if settings.Traces.Problem != nil {
			named, _, _ = strings.Cut(fmt.Sprint(settings.Traces.Problem), " ")
		}
		assert.Equal(t, c.problem, named, c.env)
	}
}
