package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"syscall"

	"example.com/refleet/tasks/evidence"
)

// failure is an error that is the web's doing, and so a result.
type failure evidence.Reason

func (f failure) Error() string { return string(f) }

// because adds the cause as words only, so that the failure is never mistaken for its cause.
func (f failure) because(cause error) error { return fmt.Errorf("%w: %s", f, cause.Error()) }

func statusFailure(status int) error {
	return marked{error: fmt.Errorf("%w: %d", errStatus, status), trouble: statusTrouble(status)}
}

const (
	errTimeout   = failure(evidence.ReasonTimeout)
	errTooLarge  = failure(evidence.ReasonTooLarge)
	errBlocked   = failure(evidence.ReasonBlockedAddress)
	errDNS       = failure(evidence.ReasonDNS)
	errTLS       = failure(evidence.ReasonTLS)
	errTransport = failure(evidence.ReasonTransport)
	errRedirect  = failure(evidence.ReasonRedirect)
	errStatus    = failure(evidence.ReasonHTTPStatus)
	errChallenge = failure(evidence.ReasonChallenge)
	errType      = failure(evidence.ReasonUnsupportedType)
	errNotImage  = failure(evidence.ReasonNotImage)
	errRobots    = failure(evidence.ReasonRobots)

	errRoundBudget = failure(evidence.ReasonRoundBudget)
)

// worthRetrying recognises a time-out or a broken connection.
func worthRetrying(err error) bool { return errors.Is(err, errTimeout) || errors.Is(err, errTransport) }

// settle tells a result from an error. Whatever goes wrong once the caller's context has ended is not the web's doing.
func settle(ctx context.Context, err error) (evidence.Reason, error) {
	if err != nil && ctx.Err() != nil {
		return "", ctx.Err()
	}
	if reason := ReasonOf(err); reason != "" {
		return reason, nil
	}
	return "", err
}

// ReasonOf returns the reason of an error that is the web's doing, and "" for any other.
func ReasonOf(err error) evidence.Reason {
	f, _ := errors.AsType[failure](err)
	return evidence.Reason(f)
}

// causeOf returns what a failure says beyond its reason.
func causeOf(err error) string {
	if _, bare := err.(failure); bare || err == nil { //nolint:errorlint // A wrapped failure is one that says more.
		return ""
	}
	return err.Error()
}

// networkFailure names what went wrong in a network call under ctx. Trouble on this side stays an error.
func networkFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if ReasonOf(err) != "" || isOwnTrouble(err) {
		return err
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return errTimeout.because(err)
	}
	return connectionFailure(err)
}

// isOwnTrouble recognises that this machine has run out of sockets or memory, or cannot use its proxy.
func isOwnTrouble(err error) bool {
	ours := []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM, ErrProxy}
	return slices.ContainsFunc(ours, func(trouble error) bool { return errors.Is(err, trouble) })
}
