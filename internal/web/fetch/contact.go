package fetch

import (
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptrace"
	"time"

	"example.com/refleet/tasks/evidence"
)

// Contact is how a read went on the network: what a caller needs to tell the site's answer from passing trouble, and
// the site's trouble from its own.
type Contact struct {
	// Status is the last that the site gave, or zero. Answered is the host that gave it, for [Reader.Probe].
	Status   int
	Answered string
	// Trouble is zero if the read succeeded, or its failure is the site's answer.
	Trouble Trouble
	// RetryAfter is how long a Throttled read was asked to wait, or zero.
	RetryAfter time.Duration
	// Obstacle is set if the read failed short of its host. The fault may then be on either side.
	Obstacle *Obstacle
}

// Obstacle is what kept a read from a host.
type Obstacle struct {
	Host string
	// Part is the part of this machine's network that would be at fault, if the site is not.
	Part Part
	// Telling marks what dead links seldom show, and a broken network does: a resolver that fails, an authority that
	// is not trusted, no route. A name that does not exist, or a refused connection, is not telling.
	Telling bool
	// Own marks what cannot be the site's doing.
	Own bool
}

// Part is a part of a machine's way to the web.
type Part string

// The parts that may fail.
const (
	PartResolver Part = "resolver"
	PartRoots    Part = "roots"
	PartRoute    Part = "route"
	PartProxy    Part = "proxy"
)

// ObstacleOf reads the error of a read or a probe of host. It returns nil if no fault of this machine's network explains it.
func ObstacleOf(host string, err error) *Obstacle {
	marks, _ := errors.AsType[marked](err)
	obstacle := &Obstacle{Host: host, Part: PartRoute, Telling: marks.telling}
	switch reason := ReasonOf(err); {
	case isOwnTrouble(err):
		if obstacle.Telling, obstacle.Own = true, true; errors.Is(err, ErrProxy) {
			obstacle.Part = PartProxy
		}
	case reason == evidence.ReasonDNS, reason == evidence.ReasonBlockedAddress:
		obstacle.Part = PartResolver
	case reason == evidence.ReasonTLS:
		obstacle.Part = PartRoots
	case !worthRetrying(err) && reason != evidence.ReasonRoundBudget:
		return nil
	}
	return obstacle
}

// contact sums up a visit that ended with err.
func (v *visit) contact(err error) Contact {
	c := Contact{Status: v.status, Answered: v.answered, Trouble: troubleOf(err)}
	// A page that asks for patience may read like a wall. A firewall's own challenge has no retryAfter.
	if (c.Trouble == Overloaded || c.Trouble == Throttled || errors.Is(err, errChallenge)) && v.retryAfter > 0 {
		c.Trouble, c.RetryAfter = Throttled, v.retryAfter
	}
	if err != nil && v.url != nil && !v.reached.Load() {
		c.Obstacle = ObstacleOf(v.url.Host, err)
	}
	return c
}

// connected takes a new, verified connection as proof that this machine's network works. An old one may have died with it.
func (v *visit) connected(info httptrace.GotConnInfo) {
	if _, secure := info.Conn.(*tls.Conn); secure && !info.Reused { // The download of an issuer is traced too.
		v.reached.Store(true)
	}
}

// note keeps what a response says of the site.
func (v *visit) note(resp *http.Response) {
	v.reached.Store(true)
	v.status, v.answered = resp.StatusCode, v.url.Host
	if statusTrouble(resp.StatusCode) >= Overloaded && !isChallenge(resp.Header) {
		v.retryAfter = RetryAfter(resp.Header)
	}
}
