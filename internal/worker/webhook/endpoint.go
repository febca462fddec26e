package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/tasks/evidence"
)

const (
	postTimeout = 15 * time.Second
	// shortestHold and longestHold bound how long a receiver that is down, busy or gone is left alone.
	shortestHold, longestHold = time.Second, time.Hour
	// minSecretBytes and maxSecretBytes are the standard's.
	minSecretBytes, maxSecretBytes = 24, 64
	// maxReplyBytes is how much of a reply is read, so that its connection can be used again.
	maxReplyBytes = 64 << 10
)

// Endpoint is where ends are posted. It is the operator's own, so no address guard applies.
type Endpoint struct {
	// URL is empty if there is no webhook.
	URL string
	// Secrets each sign every post, so that the receiver can move from one to another.
	Secrets []*standardwebhooks.Webhook
	// RootCAs are the system's if nil.
	RootCAs *x509.CertPool
}

// ParseEndpoint reads the two settings. Its errors name them, and quote neither: a URL may hold a secret too.
func ParseEndpoint(address, secrets string) (Endpoint, error) {
	if address == "" {
		return Endpoint{}, nil
	}
	endpoint := Endpoint{URL: address}
	var badURL, badSecret error
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		badURL = errors.New("REFLEET_WEBHOOK_URL must be a URL such as https://example.com/hooks/refleet")
	}
	texts := strings.Fields(strings.ReplaceAll(secrets, ",", " "))
	for _, text := range texts {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(text, "whsec_"))
		if err == nil && len(key) >= minSecretBytes && len(key) <= maxSecretBytes {
			signer, _ := standardwebhooks.NewWebhookRaw(key) // It refuses only an empty one.
			endpoint.Secrets = append(endpoint.Secrets, signer)
		}
	}
	if len(endpoint.Secrets) < max(len(texts), 1) {
		badSecret = fmt.Errorf("REFLEET_WEBHOOK_SECRET must be whsec_ and %d to %d random bytes in base64: echo whsec_$(openssl rand -base64 32)",
			minSecretBytes, maxSecretBytes)
	}
	return endpoint, errors.Join(badURL, badSecret)
}

func (e Endpoint) client() *http.Client {
	return &http.Client{
		Timeout:       postTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig:   &tls.Config{RootCAs: e.RootCAs, MinVersion: tls.VersionTLS12},
			ForceAttemptHTTP2: true, MaxIdleConnsPerHost: slots, IdleConnTimeout: time.Minute,
		},
	}
}

// idOf returns the webhook-id. A job is collected once, so that id holds even when the end is found again in the store.
func idOf(end live.End) string {
	if end.State == evidence.JobCollected {
		return fmt.Sprintf("%s_%s", end.Job, end.State)
	}
	return fmt.Sprintf("%s_%s_%d", end.Job, end.State, end.At)
}

func (e Endpoint) request(ctx context.Context, end live.End) (*http.Request, error) {
	body, err := json.Marshal(evidence.Event{
		Type: "job." + string(end.State), Timestamp: evidence.At(time.UnixMilli(end.At)), Data: evidence.EndedJob{ID: end.Job, State: end.State},
	})
	if err != nil {
		return nil, err
	}
	id, now, signatures := idOf(end), time.Now(), make([]string, len(e.Secrets))
	for i, secret := range e.Secrets {
		if signatures[i], err = secret.Sign(id, now, body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Refleet")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

// post makes one try. With an error, hold is how long the receiver should be sent nothing at all.
func (e Endpoint) post(ctx context.Context, client *http.Client, end live.End, span tracing.Span) (hold time.Duration, err error) {
	request, err := e.request(ctx, end)
	if err != nil {
		return 0, err
	}
	if parent := span.Parent(); parent != "" {
		request.Header.Set(tracing.Header, string(parent))
	}
	reply, err := client.Do(request)
	if err != nil {
		return shortestHold, errors.Unwrap(err) // Without the URL.
	}
	defer reply.Body.Close()
	span.Answered(reply.StatusCode)
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes)
	if reply.StatusCode/100 == 2 {
		return 0, nil
	}
	switch hold = min(fetch.RetryAfter(reply.Header), longestHold); reply.StatusCode {
	case http.StatusGone:
		hold = longestHold
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		hold = max(hold, shortestHold)
	}
	return hold, fmt.Errorf("the receiver answered %d", reply.StatusCode)
}
