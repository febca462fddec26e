package urlpolicy_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/urlpolicy"
)

func TestIPv4InsideIPv6IsRefused(t *testing.T) {
	t.Parallel()
	for form, addr := range map[string]string{
		"mapped": "::ffff:10.0.0.1", "compatible": "::10.0.0.1", "translated": "::ffff:0:10.0.0.1",
		"NAT64": "64:ff9b::10.0.0.1", "local NAT64": "64:ff9b:1::10.0.0.1", "6to4": "2002:a00:1::1",
		"Teredo": "2001:0:a00:1::1", "ISATAP": "2600::5efe:10.0.0.1", "global ISATAP": "2600::200:5efe:10.0.0.1",
	} {
		assert.False(t, urlpolicy.Policy{}.AllowsAddr(netip.MustParseAddr(addr)), form)
	}
	assert.True(t, urlpolicy.Policy{}.AllowsAddr(netip.MustParseAddr("::ffff:11.0.0.1")), "a mapped address dials plain IPv4")
	assert.False(t, urlpolicy.Policy{}.AllowsAddr(netip.Addr{}))
	assert.False(t, urlpolicy.Policy{}.AllowsAddr(netip.MustParseAddr("fe80::1%eth0")))
}

func TestAllowOpensOnlyItsRanges(t *testing.T) {
	t.Parallel()
	policy := urlpolicy.Policy{Allow: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}}
	for addr, want := range map[string]bool{
		"10.0.255.255": false, "10.1.0.0": true, "10.1.255.255": true, "10.2.0.0": false,
		"::ffff:10.1.0.1": true, "11.0.0.1": true, "127.0.0.1": false,
	} {
		assert.Equal(t, want, policy.AllowsAddr(netip.MustParseAddr(addr)), addr)
	}
}
