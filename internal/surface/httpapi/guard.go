package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// challenges has Basic, at which a browser asks for the token.
func challenges() []string {
	return []string{`Basic realm="Refleet", charset="UTF-8"`, `Bearer realm="Refleet"`}
}

// guard stands before every route but the probes. It returns the client that the request is served with.
func (a *api) guard(r *http.Request) (*client.Client, error) {
	caller, err := a.identify(r)
	// A browser sends its Basic password with another site's form too, so a token does not make this needless.
	if err == nil && new(http.CrossOriginProtection).Check(r) != nil {
		return nil, evidence.Errorf(evidence.CodeForbidden, "another site's page may not change anything here")
	}
	return caller, err
}

// unguarded gives a probe no client.
func unguarded(*http.Request) (none *client.Client, _ error) { return none, nil }

func (a *api) identify(r *http.Request) (*client.Client, error) {
	given := tokenOf(r)
	scoped := strings.HasPrefix(given, client.TokenPrefix)
	// Comparing digests takes the same time whatever the lengths.
	want, got := sha256.Sum256([]byte(a.Token)), sha256.Sum256([]byte(given))
	switch {
	case a.Token == "" && scoped: // Its bearer must not be taken for the operator.
		return nil, evidence.Errorf(evidence.CodeUnauthorized, "this worker has no REFLEET_TOKEN, so it cannot check a scope's token")
	case a.Token == "":
		return a.Client, checkLocal(r)
	case subtle.ConstantTimeCompare(want[:], got[:]) == 1:
		return a.Client, nil
	case scoped:
		return a.tokens.Open(r.Context(), given)
	}
	return nil, evidence.Errorf(evidence.CodeUnauthorized,
		"send this worker's REFLEET_TOKEN, or a scope's token, as a Bearer token or as the Basic password with any user name")
}

func tokenOf(r *http.Request) string {
	_, given, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = bearer
	}
	return strings.TrimSpace(given)
}

// operators keeps a scope's token from a route that does not go through the request's client, which would confine it.
func operators(handle handler) handler {
	return func(a *api, w http.ResponseWriter, r *http.Request) error {
		if a.Client.Scope() != "" {
			return evidence.Errorf(evidence.CodeForbidden, "this is the operator's: it takes REFLEET_TOKEN, and not a scope's token")
		}
		return handle(a, w, r)
	}
}

// checkLocal keeps the pages in a local browser away from a worker that has no token: those of another origin, and
// those whose own name has been pointed at this machine.
func checkLocal(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback() {
		return evidence.Errorf(evidence.CodeForbidden, "without REFLEET_TOKEN the Host must be localhost or a loopback address, not %.100q", r.Host)
	}
	switch origin := r.Header.Get("Origin"); {
	case origin == "", strings.EqualFold(origin, "http://"+r.Host), strings.EqualFold(origin, "https://"+r.Host):
	case origin == "null" && r.Header.Get("Sec-Fetch-Site") == "same-origin": // A form on a page that sends no referrer.
	default:
		return evidence.Errorf(evidence.CodeForbidden, "without REFLEET_TOKEN a page at %.100q may not use this worker", origin)
	}
	return nil
}
