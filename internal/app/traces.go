package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Traces is where spans go. The OpenTelemetry SDK reads its other variables itself.
type Traces struct {
	// URL is empty if tracing is off.
	URL string
	// Problem says why it is off although it was asked for. That stops no process: platforms set these variables for
	// every program that they run.
	Problem error
}

// readTraces follows the OpenTelemetry specification, except that there is no default endpoint.
func readTraces(get func(string) string) Traces {
	name, path := "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", ""
	if get(name) == "" {
		name, path = "OTEL_EXPORTER_OTLP_ENDPOINT", "/v1/traces"
	}
	exporters := strings.ToLower(cmp.Or(get("OTEL_TRACES_EXPORTER"), "otlp"))
	if get(name) == "" || exporters == "none" || strings.EqualFold(get("OTEL_SDK_DISABLED"), "true") {
		return Traces{}
	}
	endpoint, err := url.Parse(get(name))
	switch protocol := cmp.Or(get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), get("OTEL_EXPORTER_OTLP_PROTOCOL")); {
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return Traces{Problem: fmt.Errorf("%s must be a URL that begins with http:// or https://", name)}
	case strings.EqualFold(protocol, "grpc"):
		return Traces{Problem: errors.New("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json, which collectors take on port 4318")}
	case !strings.Contains(exporters, "otlp"):
		return Traces{Problem: errors.New("OTEL_TRACES_EXPORTER must be otlp or none")}
	case path != "":
		endpoint = endpoint.JoinPath(path)
	}
	return Traces{URL: endpoint.String()}
}
