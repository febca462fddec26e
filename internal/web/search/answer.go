package search

import (
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// answer is the meaning of a reply, or of the lack of one.
type answer struct {
	code      evidence.Code
	outcome   evidence.Outcome
	detail    string
	requestID string
	hits      []hit
	// fault is set when the provider itself has failed, whatever the HTTP status.
	fault bool
}

// hit is a result as the provider gave it.
type hit struct{ url, title, snippet string }

func served(hits []hit) answer { return answer{outcome: evidence.OutcomeReceived, hits: hits} }

func refused(code evidence.Code, detail string) answer {
	return answer{code: code, outcome: evidence.OutcomeRejected, detail: detail}
}

func unreadable(detail string) answer {
	return answer{code: evidence.CodeResponse, outcome: evidence.OutcomeUnknown, detail: detail}
}

func (a answer) ofAFault() answer {
	a.fault = true
	return a
}

func (a answer) withID(id scalar) answer {
	a.requestID = string(id)
	return a
}

// commonRefusals are the statuses that mean a refusal whoever sends them.
var commonRefusals = map[int]evidence.Code{
	http.StatusUnauthorized:    evidence.CodeAuth,
	http.StatusForbidden:       evidence.CodeAuth,
	http.StatusTooManyRequests: evidence.CodeRateLimit,
}

func (p provider) refusal(status int) evidence.Code {
	return cmp.Or(p.refusals[status], commonRefusals[status])
}

// answer classifies a whole reply. An error that the body names comes first, at any status; then the status.
// Whatever is neither a success nor a known refusal may have been billed.
func (p provider) answer(status int, receipt string) answer {
	said := p.read(status, receipt)
	success := status/100 == 2
	if said.code != "" || (success && said.outcome == evidence.OutcomeReceived) {
		return said
	}
	if success && said.detail == "" {
		said.detail = "not a search reply of " + p.name
	}
	detail := strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", status, said.detail), ": ")
	if code := p.refusal(status); code != "" {
		return refused(code, detail).withID(scalar(said.requestID))
	}
	return unreadable(detail).withID(scalar(said.requestID))
}

// interrupted classifies an exchange that ended without a whole reply.
func (p provider) interrupted(got exchange) answer {
	if p.refusal(got.status) != "" {
		return p.answer(got.status, "")
	}
	failed := answer{code: evidence.CodeTransport, outcome: evidence.OutcomeUnknown, detail: got.err.Error()}
	failed.fault = got.connected && got.status == 0
	if !got.connected {
		failed.outcome = evidence.OutcomeRejected
	}
	_, dns := errors.AsType[*net.DNSError](got.err)
	_, corrupt := errors.AsType[flate.CorruptInputError](got.err)
	netErr, _ := errors.AsType[net.Error](got.err)
	switch {
	case dns:
		failed.code = evidence.CodeDNS
	case netErr != nil && netErr.Timeout():
		failed.code = evidence.CodeTimeout
	case corrupt, errors.Is(got.err, gzip.ErrHeader), errors.Is(got.err, gzip.ErrChecksum), errors.Is(got.err, errReplyTooLarge):
		failed.code = evidence.CodeResponse
	}
	return failed
}
