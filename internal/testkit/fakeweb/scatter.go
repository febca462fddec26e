package fakeweb

import (
	"fmt"
	"hash/crc32"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"example.com/refleet/internal/testkit"
)

// Scatter spreads the made-up results over that many sites, so that one site's limit is not the whole web's. Call it
// before Env is copied.
func (w *Web) Scatter(tb testing.TB, sites uint32) {
	tb.Helper()
	w.sites, w.Env["REFLEET_DNS_SERVERS"] = sites, testkit.DNS(tb, dnsmessage.RCodeSuccess, netip.MustParseAddr(loopback))
}

const loopback = "127.0.0.1"

// resultURL returns the address of a made-up result. The server's certificate is good for any name under example.com.
func (w *Web) resultURL(path string) string {
	if w.sites == 0 {
		return w.URL(path)
	}
	return strings.Replace(w.URL(path), loopback, fmt.Sprintf("shop%d.example.com", crc32.ChecksumIEEE([]byte(path))%w.sites), 1)
}
