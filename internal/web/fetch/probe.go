package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"time"
)

// probeTime is longer than proxyTime, so that a silent proxy is named as such.
const probeTime = proxyTime + time.Second

// Probe tests this machine's way to a host, which may have a port. It resolves the name, makes a new connection through
// the guard and the proxy, and verifies the certificate. It sends no request.
func (r *Reader) Probe(ctx context.Context, host string) error {
	ctx, cancel := withCountdown(ctx, probeTime)
	defer cancel()
	u := url.URL{Host: host}
	conn, err := tryAddresses(ctx, r, u.Hostname(), cmp.Or(u.Port(), "443"), func(addr netip.AddrPort) (net.Conn, error) {
		return r.connect(ctx, route{host: u.Hostname(), addr: addr})
	})
	if err == nil {
		_ = conn.Close()
	}
	return err
}
