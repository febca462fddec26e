package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// proxyTime is for reaching the proxy. It is shorter than headerTime, so that a silent proxy is not taken for a silent site.
const proxyTime = headerTime / 2

// ErrProxy marks a proxy that cannot be used. That is a fault on this side, and never a page's result.
var ErrProxy = errors.New("the proxy cannot be used")

// Proxy is an HTTP proxy through which every connection goes. It is asked for checked addresses, never for names.
type Proxy struct {
	host, port    string
	secure        bool
	authorization string
}

// ParseProxy reads [http[s]://][user:password@]host[:port]. Empty text is no proxy. No error repeats the text.
func ParseProxy(text string) (*Proxy, error) {
	if text == "" {
		return nil, nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, errors.New("must be a URL such as http://user:password@proxy.example:3128, with no path, and with marks in the password percent-encoded")
	}
	usualPort, known := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	if !known {
		return nil, errors.New("must be an HTTP proxy, at an http:// or https:// URL")
	}
	proxy := &Proxy{host: u.Hostname(), port: cmp.Or(u.Port(), usualPort), secure: u.Scheme == "https"}
	if port, err := strconv.ParseUint(proxy.port, 10, 16); err != nil || port == 0 {
		return nil, errors.New("its port is not between 1 and 65535")
	}
	if u.User != nil {
		password, _ := u.User.Password()
		proxy.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password))
	}
	return proxy, nil
}

// String returns the proxy's address, without its credentials.
func (p *Proxy) String() string { return net.JoinHostPort(p.host, p.port) }

// tunnel returns a connection to addr through the proxy.
func (p *Proxy) tunnel(ctx context.Context, addr netip.AddrPort, roots *x509.CertPool) (net.Conn, error) {
	conn, err := p.reach(ctx, roots)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %s", ErrProxy, p, err.Error())
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = p.ask(conn, addr)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *Proxy) reach(ctx context.Context, roots *x509.CertPool) (net.Conn, error) {
	ctx, cancel := withCountdown(ctx, proxyTime)
	defer cancel()
	dial := new(net.Dialer).DialContext
	if p.secure {
		dial = (&tls.Dialer{Config: &tls.Config{RootCAs: roots}}).DialContext
	}
	conn, err := dial(ctx, "tcp", p.String())
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return conn, err
}

// ask sends the CONNECT. Nothing can follow its answer yet, because the client speaks first in the tunnel.
func (p *Proxy) ask(conn net.Conn, addr netip.AddrPort) error {
	req := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: addr.String()}, Host: addr.String(), Header: http.Header{"User-Agent": {UserAgent}},
	}
	if p.authorization != "" {
		req.Header.Set("Proxy-Authorization", p.authorization)
	}
	var resp *http.Response
	err := req.Write(conn)
	if err == nil {
		resp, err = http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), req) //nolint:bodyclose // Its body is the tunnel.
	}
	switch {
	case isBrokenConnection(err): // some proxies hang up when the site does
		return errTransport.because(fmt.Errorf("the proxy hung up: %w", err))
	case err != nil:
		return fmt.Errorf("%w: %s does not answer in HTTP", ErrProxy, p)
	case isSuccess(resp.StatusCode):
		return nil
	}
	answer := fmt.Errorf("the proxy answered CONNECT with status %d", resp.StatusCode)
	switch resp.StatusCode {
	case http.StatusForbidden:
		return errBlocked.because(answer)
	case http.StatusGatewayTimeout:
		return errTimeout.because(answer)
	case http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable:
		return errTransport.because(answer)
	}
	return fmt.Errorf("%w: %s: %w", ErrProxy, p, answer)
}
