package fetch

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func TestBothEdgesOfEachRange(t *testing.T) {
	t.Parallel()
	const ones = "ffff:ffff:ffff:ffff:ffff:ffff"
	refused := addrs(
		"0.0.0.0", "0.255.255.255", "10.0.0.0", "10.255.255.255", "100.64.0.0", "100.127.255.255", "127.0.0.0", "127.255.255.255",
		"168.63.129.16", "169.254.0.0", "169.254.255.255", "172.16.0.0", "172.31.255.255", "192.0.0.0", "192.0.0.255",
		"192.0.2.0", "192.0.2.255", "192.88.99.0", "192.88.99.255", "192.168.0.0", "192.168.255.255", "198.18.0.0", "198.19.255.255",
		"198.51.100.0", "198.51.100.255", "203.0.113.0", "203.0.113.255", "224.0.0.0", "255.255.255.255",
		"::", "::1", "1fff:ffff:"+ones, "4000::", "fc00::", "fdff:ffff:"+ones, "fe80::", "febf:ffff:"+ones, "ff00::",
		"2001::", "2001:1ff:"+ones, "2001:db8::", "2001:db8:"+ones, "2002::", "2002:ffff:"+ones, "3fff::", "3fff:fff:"+ones,
		"::ffff:10.0.0.0", "::ffff:10.255.255.255", "::10.0.0.1", "64:ff9b::10.0.0.1")
	allowed := addrs(
		"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "126.255.255.255", "128.0.0.0", "168.63.129.15",
		"168.63.129.17", "169.253.255.255", "169.255.0.0", "172.15.255.255", "172.32.0.0", "191.255.255.255", "192.0.1.0", "192.0.1.255",
		"192.0.3.0", "192.88.98.255", "192.88.100.0", "192.167.255.255", "192.169.0.0", "198.17.255.255", "198.20.0.0",
		"198.51.99.255", "198.51.101.0", "203.0.112.255", "203.0.114.0", "223.255.255.255",
		"2000::", "2000:ffff:"+ones, "2001:200::", "2001:db7:"+ones, "2001:db9::", "2001:ffff:"+ones, "2003::", "3ffe:ffff:"+ones,
		"3fff:1000::", "3fff:ffff:"+ones)

	w := newWeb(t)
	for _, addr := range refused {
		w.answers["shop.example.com"] = [][]netip.Addr{{addr}}
		assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, shop+"/spec").Reason, addr)
		assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, "https://"+netip.AddrPortFrom(addr, 443).String()).Reason, addr)
		assert.Equal(t, evidence.ReasonBlockedAddress, w.image(t, shop+"/photo").Reason, addr)
	}
	require.Empty(t, w.dialled())
	var want []string
	for _, addr := range allowed {
		w.answers["shop.example.com"] = [][]netip.Addr{{addr}}
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text, addr)
		want = append(want, netip.AddrPortFrom(addr, 443).String())
	}
	assert.Equal(t, want, w.dialled(), "a connection is reused only for its own address")
}

func TestEveryHopIsGuarded(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.answers["inside.example.com"] = [][]netip.Addr{addrs("10.0.0.1")}
	w.redirect("/by-name", "https://inside.example.com/spec")
	w.redirect("/by-number", "http://0xa000001/spec")
	w.serve("/by-refresh", "text/html", []byte(`<meta http-equiv=refresh content="0;url=//inside.example.com/spec">`))
	for _, path := range []string{"/by-name", "/by-number", "/by-refresh"} {
		assert.Equal(t, Page{Reason: evidence.ReasonBlockedAddress}, w.page(t, shop+path), path)
	}
	assert.Equal(t, evidence.ReasonBlockedAddress, w.image(t, shop+"/by-name").Reason)
	assert.Equal(t, []string{"11.0.0.1:443"}, w.dialled())
}

func TestANameThatTurnsPrivateIsRefusedDespiteAnOpenConnection(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.answers["shop.example.com"] = [][]netip.Addr{{publicAddr}, addrs("10.0.0.1")}
	w.redirect("/", "/spec")
	assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, shop).Reason)
	assert.Equal(t, 1, w.requestCount())
}

func TestOnlyCheckedAddressesAreTriedInTurn(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.answers["shop.example.com"] = [][]netip.Addr{addrs("10.0.0.1", "2600::1", "2600::2", "11.0.0.2", "::ffff:11.0.0.3")}
	w.refusing = addrs("11.0.0.2", "2600::1")
	assert.Equal(t, specText, w.page(t, shop+":8443/spec").Text)
	assert.Equal(t, []string{"11.0.0.2:8443", "[2600::1]:8443", "11.0.0.3:8443"}, w.dialled())
}

func TestAllowedNetworksAreRead(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.config.Policy.Allow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	assert.Equal(t, specText, w.page(t, "https://127.0.0.1:8443/spec").Text)
	assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, "https://127.0.0.2:8443/spec").Reason)
}

func TestWhatIsNotPublicHTTPSIsNeverDialled(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	for _, url := range []string{"", "ftp://shop.example.com/", "file:///spec", "https://me:pw@shop.example.com/"} {
		assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, url).Reason, url)
	}
	assert.Empty(t, w.dialled())
}

func TestProxiesFromTheEnvironmentAreIgnored(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "https://proxy.example.com:3128")
	w := newWeb(t)
	assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
	assert.Equal(t, []string{"11.0.0.1:443"}, w.dialled())
}

// dnsServer answers every question with code, and those for an IPv4 address with publicAddr too.
func dnsServer(t *testing.T, code dnsmessage.RCode) netip.AddrPort {
	return netip.MustParseAddrPort(testkit.DNS(t, code, publicAddr))
}

func TestDNSServersAreAskedInTurn(t *testing.T) {
	t.Parallel()
	good := dnsServer(t, dnsmessage.RCodeSuccess)
	found, err := NewResolver([]netip.AddrPort{dnsServer(t, dnsmessage.RCodeServerFailure), good}).LookupNetIP(t.Context(), "ip", "shop.example.com")
	require.NoError(t, err)
	assert.Equal(t, []netip.Addr{publicAddr}, found)

	_, err = NewResolver([]netip.AddrPort{dnsServer(t, dnsmessage.RCodeNameError), good}).LookupNetIP(t.Context(), "ip", "shop.example.com")
	assert.ErrorContains(t, err, "no such host", "that a name does not exist is an answer")
}
