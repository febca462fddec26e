package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// challenges has Basic, at which a browser asks for the token.
func challenges() []string {
	return []string{`Basic realm="Refleet", charset="UTF-8"`, `Bearer realm="Refleet"`}
}

// newGuard returns the check that stands before every route but the probes.
func newGuard(token string) func(*http.Request) error {
	admit := checkLocal
	if token != "" {
		admit = func(r *http.Request) error { return checkToken(r, token) }
	}
	// A browser sends its Basic password with another site's form too, so a token does not make this needless.
	writes := http.NewCrossOriginProtection()
	return func(r *http.Request) error {
		if err := admit(r); err != nil {
			return err
		}
		if writes.Check(r) != nil {
			return evidence.Errorf(codeForbidden, "another site's page may not change anything here")
		}
		return nil
	}
}

func checkToken(r *http.Request, token string) error {
	_, given, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = bearer
	}
	// Comparing digests takes the same time whatever the lengths.
	want, got := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(strings.TrimSpace(given)))
	if subtle.ConstantTimeCompare(want[:], got[:]) != 1 {
		return evidence.Errorf(codeUnauthorized, "send this worker's REFLEET_TOKEN as a Bearer token, or as the Basic password with any user name")
	}
	return nil
}

// checkLocal keeps the pages in a local browser away from a worker that has no token: those of another origin, and
// those whose own name has been pointed at this machine.
func checkLocal(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback() {
		return evidence.Errorf(codeForbidden, "without REFLEET_TOKEN the Host must be localhost or a loopback address, not %.100q", r.Host)
	}
	switch origin := r.Header.Get("Origin"); {
	case origin == "", strings.EqualFold(origin, "http://"+r.Host), strings.EqualFold(origin, "https://"+r.Host):
	case origin == "null" && r.Header.Get("Sec-Fetch-Site") == "same-origin": // A form on a page that sends no referrer.
	default:
		return evidence.Errorf(codeForbidden, "without REFLEET_TOKEN a page at %.100q may not use this worker", origin)
	}
	return nil
}
