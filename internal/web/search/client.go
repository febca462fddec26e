// Package search sends one paid web search to a provider and says what came of it: the results, a receipt that is
// free of the key, and what the outcome means for the bill.
//
// Nothing here retries, and net/http's own resends are turned off, so a call of Send is at most one request.
package search

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

const (
	// answerTimeout is how long a provider gets, from the first attempt to connect to the last byte of its reply.
	answerTimeout = 30 * time.Second

	fingerprintDigits = 12
)

// Client searches with one provider. It is safe for concurrent use.
type Client struct {
	settings
	secrets   secrets
	transport *http.Transport
	timeout   time.Duration
}

// Reply is what came of one search.
type Reply struct {
	// Code is empty when the search completed.
	Code    evidence.Code
	Outcome evidence.Outcome
	// Connected is false when no connection was made, which proves that nothing was sent.
	Connected bool
	// Failing says that the provider is at fault, and not the query or the key: a 5xx, an error of its own, or no answer.
	Failing bool
	// RetryAfter is how long the reply asks to be left alone, or zero.
	RetryAfter time.Duration
	// HTTPStatus is 0 when none arrived.
	HTTPStatus int
	RequestID  string
	// Results is never nil.
	Results []evidence.Result
	// ResponseSHA256 is the digest of the reply's body, or empty if the body did not arrive whole.
	ResponseSHA256 string
	// Receipt is the reply's body as valid UTF-8, with the key replaced by [redacted].
	Receipt string
	// HasReceipt tells an empty body from a missing one.
	HasReceipt bool
	// Detail is the cause of a failure in a few words. It is free of the key.
	Detail string
}

// New returns a client, or an error that lists every bad setting by its variable and repeats none of their values.
// A missing key is left to Ready, so that a worker can start without one.
func New(config Config) (*Client, error) {
	checked, err := config.check()
	if err != nil {
		return nil, err
	}
	return &Client{
		settings:  checked,
		secrets:   checked.secrets(),
		transport: newTransport(config, checked),
		timeout:   answerTimeout,
	}, nil
}

// Ready returns an *evidence.Error with CodeConfig if the key is missing or belongs to another provider.
func (c *Client) Ready() error {
	switch {
	case c.key == "" && c.provider.needsKey:
		return evidence.Errorf(evidence.CodeConfig, "%s is not set, and a search with %s needs it", keyVariable, c.provider.name)
	case strings.HasPrefix(c.key, tavilyKeyPrefix) && c.provider.name != tavily.name:
		return evidence.Errorf(evidence.CodeConfig, "%s holds a Tavily key, which is never sent to %s: set %s=%s or change the key",
			keyVariable, c.provider.name, providerVariable, tavily.name)
	}
	return nil
}

// Provider returns the provider's name, as WEB_SEARCH_PROVIDER spells it.
func (c *Client) Provider() string { return c.provider.name }

// DefaultRate returns the searches a second that every plan of the provider allows.
func (c *Client) DefaultRate() float64 { return c.provider.perSecond }

// Fingerprint is a short digest that changes with the provider, the endpoint or the key. It is safe to store and log.
func (c *Client) Fingerprint() string {
	return document.Digest([]byte(c.provider.name + "\n" + c.endpoint.String() + "\n" + c.key))[:fingerprintDigits]
}

// Request returns what the provider is sent for q, as a JSON object without credentials.
func (c *Client) Request(q evidence.Query) json.RawMessage { return c.provider.request(q).record }

// Overlong reports whether q is longer than the provider reads. Send sends it whole all the same.
func (c *Client) Overlong(q evidence.Query) bool { return c.provider.overlong(q.Query) }

// Send makes at most one request, and gives the provider 30 s to answer it. A client that is not Ready sends nothing.
// pace, if set, is called once the connection stands, and the request is written when it returns.
func (c *Client) Send(ctx context.Context, q evidence.Query, pace func()) Reply {
	if err := c.Ready(); err != nil {
		return c.reply(exchange{}, refused(evidence.CodeConfig, evidence.AsError(err).Message))
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()

	got := c.post(ctx, c.provider.request(q), pace)
	if got.err != nil {
		return c.reply(got, c.provider.interrupted(got))
	}
	receipt, clean := c.secrets.receipt(got.body)
	said := unreadable("the key could not be removed from the reply")
	if clean {
		said = c.provider.answer(got.status, receipt)
	}
	reply := c.reply(got, said)
	reply.ResponseSHA256, reply.Receipt, reply.HasReceipt = document.Digest(got.body), receipt, clean
	if said.code == "" {
		reply.Results = c.results(said.hits, q.Count)
	}
	return reply
}

// Close releases idle connections. Searches in flight go on.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

func (c *Client) reply(got exchange, said answer) Reply {
	return Reply{
		Code:       said.code,
		Outcome:    said.outcome,
		Connected:  got.connected,
		Failing:    said.fault || got.status >= http.StatusInternalServerError,
		RetryAfter: got.retryAfter,
		HTTPStatus: got.status,
		RequestID:  c.line(said.requestID, maxRequestIDChars),
		Results:    []evidence.Result{},
		Detail:     c.line(said.detail, maxDetailChars),
	}
}
