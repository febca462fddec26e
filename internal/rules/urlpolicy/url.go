package urlpolicy

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// No error repeats the URL, which may hold credentials.
var (
	errSyntax      = errors.New("is not a valid URL")
	errScheme      = errors.New("must begin with https://")
	errCredentials = errors.New("must not hold credentials")
	errPort        = errors.New("its port is not between 1 and 65535")
)

// CheckLink judges a request's link by the URL alone: it must be https, without credentials, and not name an address
// that the policy refuses. The error says which, and never repeats credentials.
func (p Policy) CheckLink(raw string) error {
	if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(raw)), "https://") {
		return errScheme
	}
	u, err := Resolve(nil, raw)
	if err != nil {
		return err
	}
	host := u.Hostname()
	addr, err := netip.ParseAddr(host)
	switch {
	case err == nil && !p.AllowsAddr(addr):
		return fmt.Errorf("%s is not a public address", host)
	case isLocalhost(host) && !p.AllowsAddr(netip.AddrFrom4([4]byte{127, 0, 0, 1})) && !p.AllowsAddr(netip.IPv6Loopback()):
		return fmt.Errorf("%s is this machine, not a public address", host)
	case isPrivateName(host) && len(p.Allow) == 0:
		return fmt.Errorf("%s is a private name, not a public address", host)
	}
	return nil
}

// Key returns a page's identity, which is also the URL to fetch: see [Resolve] and [Untracked]. What cannot be
// fetched is its own key, less the fragment. Key(Key(raw)) is Key(raw).
func Key(raw string) string {
	if u, err := Resolve(nil, raw); err == nil {
		return Untracked(u.String())
	}
	raw, _, _ = strings.Cut(raw, "#")
	return strings.TrimSpace(raw)
}

// Site returns a URL's host without its port, or "" if it has none.
func Site(raw string) string {
	u, err := url.Parse(tidy(raw))
	if err != nil {
		return ""
	}
	if host, err := canonicalHost(u.Hostname()); err == nil {
		return host
	}
	return ""
}

// Resolve reads ref as a browser would on the page at base (which may be nil), and returns the URL to fetch for it:
// https in place of http, the host in its one spelling, and no default port, dot segments or fragment. Other schemes
// and credentials are errors.
func Resolve(base *url.URL, ref string) (*url.URL, error) {
	parsed, err := url.Parse(tidy(ref))
	if err != nil {
		return nil, errSyntax
	}
	if base == nil {
		base = &url.URL{Scheme: "https"}
	}
	u := base.ResolveReference(parsed)
	switch {
	case u.Scheme != "https" && u.Scheme != "http":
		return nil, errScheme
	case u.User != nil:
		return nil, errCredentials
	case u.Host == "":
		return nil, errSyntax
	}
	if u.Host, err = authority(u); err != nil {
		return nil, err
	}
	u.Scheme = "https"
	if u.Path == "" {
		u.Path = "/"
	}
	return u, nil
}

func authority(u *url.URL) (string, error) {
	host, err := canonicalHost(u.Hostname())
	if err != nil {
		return "", err
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if u.Port() == "" {
		return host, nil
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	switch {
	case err != nil || port == 0:
		return "", errPort
	case port == 443, port == 80 && u.Scheme == "http":
		return host, nil
	}
	return host + ":" + strconv.FormatUint(port, 10), nil
}

// tidy mends what browsers forgive and net/url does not, and drops the fragment. The path and query come out as
// ASCII that is safe in a request line, with the escapes that they had left as they were.
func tidy(ref string) string {
	ref, _, _ = strings.Cut(ref, "#")
	ref = strings.TrimSpace(ref)
	out := make([]byte, 0, 256) // Most fit on the stack.
	inQuery := false
	for i := range len(ref) {
		c := ref[i]
		inQuery = inQuery || c == '?'
		switch {
		case c == '\t' || c == '\n' || c == '\r':
		case c == '\\' && !inQuery:
			out = append(out, '/')
		case c <= ' ' || c >= 0x7f || c == '"' || c == '<' || c == '>', !inQuery && breaksPath(ref[i:]):
			const hex = "0123456789ABCDEF"
			out = append(out, '%', hex[c>>4], hex[c&0xf])
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// breaksPath reports whether the first byte of rest would make net/url refuse a path, or escape all of it anew and so
// turn %2F into a slash.
func breaksPath(rest string) bool {
	switch rest[0] {
	case '^', '`', '{', '|', '}':
		return true
	case '%':
		return len(rest) < 3 || strings.Trim(rest[1:3], "0123456789abcdefABCDEF") != ""
	}
	return false
}
