package fetch

import (
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"strings"
	"syscall"

	"example.com/refleet/tasks/evidence"
)

// Trouble is a kind of failure that may pass.
type Trouble int

// The kinds of trouble, from the least to the most likely to pass soon.
const (
	// Slow has had all its time already.
	Slow Trouble = iota + 1
	// Down takes no connection.
	Down
	// Flaky is a broken connection, a resolver's temporary failure or a server's fault.
	Flaky
	// Overloaded says so, or its gateway does.
	Overloaded
	// Throttled asks to be tried later.
	Throttled
)

// marked is a failure whose reason alone does not say whether it may pass.
type marked struct {
	error
	trouble Trouble
	telling bool
}

func (m marked) Unwrap() error { return m.error }

func troubleOf(err error) Trouble {
	if marks, is := errors.AsType[marked](err); is {
		return marks.trouble
	}
	switch {
	case errors.Is(err, errTimeout), errors.Is(err, errRoundBudget):
		return Slow
	case errors.Is(err, errTransport):
		return Flaky
	}
	return 0
}

// TroubleOf says whether a browser's failure may pass. The plain read has just reached the page, so a name that does not
// resolve is no answer of the site's.
func TroubleOf(reason evidence.Reason, status int) Trouble {
	switch reason {
	case evidence.ReasonHTTPStatus:
		return statusTrouble(status)
	case evidence.ReasonDNS:
		return Down
	default:
		return troubleOf(failure(reason))
	}
}

// MayPass reports whether a request's failure is passing trouble.
func MayPass(err error) bool { return troubleOf(err) != 0 }

func statusTrouble(status int) Trouble {
	// CDNs give these for an origin that fails, refuses, or does not answer.
	const firstOfOrigin, lastOfOrigin = 520, 524
	switch {
	case status == http.StatusTooManyRequests:
		return Throttled
	case status == http.StatusServiceUnavailable, status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		return Overloaded
	case status == http.StatusInternalServerError, status == http.StatusRequestTimeout, status == http.StatusTooEarly,
		status >= firstOfOrigin && status <= lastOfOrigin:
		return Flaky
	}
	return 0
}

// lookupFailure tells a name that does not exist, which is an answer, from a resolver that gave none.
func lookupFailure(err error) error {
	failed := errDNS.because(err)
	switch dnsErr, is := errors.AsType[*net.DNSError](err); {
	case is && dnsErr.IsNotFound:
		return failed
	case is && (dnsErr.IsTimeout || strings.HasSuffix(dnsErr.Err, syscall.ECONNREFUSED.Error())): // It keeps only its cause's words.
		return marked{failed, Down, true}
	}
	return marked{failed, Flaky, true}
}

func connectionFailure(err error) error {
	failed := errTransport.because(err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return marked{failed, Down, false}
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETDOWN):
		return marked{failed, Down, true}
	}
	return failed
}

// handshakeFailure is the site's answer, unless an issuer that it left out could not be had just now.
func handshakeFailure(err error) error {
	_, untrusted := errors.AsType[x509.UnknownAuthorityError](err)
	_, rootless := errors.AsType[x509.SystemRootsError](err)
	return marked{errTLS.because(err), troubleOf(err), untrusted || rootless}
}
