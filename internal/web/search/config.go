package search

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	providerVariable = "WEB_SEARCH_PROVIDER"
	endpointVariable = "WEB_SEARCH_ENDPOINT"
	keyVariable      = "WEB_SEARCH_API_KEY"
)

// Config holds a client's settings. An empty string means the default.
type Config struct {
	// Provider is volc (the default), brave, tavily or searxng.
	Provider string
	// Endpoint is the provider's full URL.
	Endpoint string
	// Key is the provider's API key.
	Key string
	// RootCAs, if set, replaces the system's roots.
	RootCAs *x509.CertPool
	// Dial, if set, makes every connection, and no proxy is used.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
}

// settings is a Config that has passed its checks.
type settings struct {
	provider provider
	endpoint *url.URL
	key      string
}

// check reports every bad setting. No message repeats a value: a key gets pasted into the wrong variable.
func (c Config) check() (settings, error) {
	var problems []error
	checked := settings{key: strings.TrimFunc(c.Key, invisible)}

	name := cmp.Or(strings.ToLower(strings.TrimFunc(c.Provider, invisible)), volc.name)
	if i := slices.IndexFunc(providers, func(p provider) bool { return p.name == name }); i >= 0 {
		checked.provider = providers[i]
	} else {
		problems = append(problems, fmt.Errorf("%s must be volc, brave, tavily or searxng", providerVariable))
	}

	if address := cmp.Or(strings.TrimFunc(c.Endpoint, invisible), checked.provider.endpoint); address != "" {
		var err error
		if checked.endpoint, err = parseEndpoint(address, checked.provider); err != nil {
			problems = append(problems, fmt.Errorf("%s %w", endpointVariable, err))
		}
	} else if checked.provider.name != "" {
		problems = append(problems, fmt.Errorf("%s is required with %s: the instance's full URL, such as http://localhost:8888/search",
			endpointVariable, name))
	}

	if strings.ContainsFunc(checked.key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		problems = append(problems, fmt.Errorf("%s must be the key alone: it holds a space, a line break or a character that is not ASCII",
			keyVariable))
	}
	return checked, errors.Join(problems...)
}

// invisible matches what comes along with a pasted value: white space, a byte order mark, a zero-width space.
func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func parseEndpoint(address string, p provider) (*url.URL, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Hostname() == "" || (endpoint.Scheme != "https" && endpoint.Scheme != "http") {
		return nil, errors.New("must be a full URL that begins with https:// or http://")
	}
	if port, err := strconv.ParseUint(cmp.Or(endpoint.Port(), "1"), 10, 16); err != nil || port == 0 {
		return nil, errors.New("must have a port from 1 to 65535")
	}
	if endpoint.User != nil && p.needsKey {
		return nil, fmt.Errorf("must not hold a user name or password: the key goes in %s", keyVariable)
	}
	if (settings{provider: p, endpoint: endpoint}).credentialsInClear() && !localHost(endpoint.Hostname()) {
		return nil, errors.New("must use https: over http, credentials go only to loopback or a private network")
	}
	return endpoint, nil
}

// credentialsInClear reports whether requests carry a key or a password without TLS.
func (s settings) credentialsInClear() bool {
	return s.endpoint.Scheme == "http" && (s.provider.needsKey || s.endpoint.User != nil)
}

// localSuffixes end the names that public DNS does not serve.
var localSuffixes = []string{".localhost", ".local", ".internal", ".svc", ".home.arpa"}

// localHost reports whether host is a private address, or a name that should lead to one. Where a name really leads
// is checked on each connection.
func localHost(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return localAddr(addr)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return !strings.Contains(host, ".") ||
		slices.ContainsFunc(localSuffixes, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

func localAddr(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsPrivate() }

// basicToken returns the endpoint's user name and password as Basic authentication sends them, or "".
func (s settings) basicToken() string {
	if s.endpoint.User == nil {
		return ""
	}
	password, _ := s.endpoint.User.Password()
	return base64.StdEncoding.EncodeToString([]byte(s.endpoint.User.Username() + ":" + password))
}

// secrets returns the credentials that requests carry, which are all that a reply could echo.
func (s settings) secrets() secrets {
	password, _ := s.endpoint.User.Password()
	sent := secrets{s.basicToken(), password}
	if s.provider.needsKey {
		sent = secrets{s.key}
	}
	return slices.DeleteFunc(sent, func(secret string) bool { return secret == "" })
}
