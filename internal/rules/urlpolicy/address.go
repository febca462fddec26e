// Package urlpolicy decides which URLs and addresses may be read, and when two URLs name the same page.
// It uses no network: names are judged by their spelling, and addresses by their range.
package urlpolicy

import (
	"net/netip"
	"slices"
)

// Policy says where pages and images may be read from. The zero value allows public addresses only.
type Policy struct {
	// Allow lists ranges that may be read although they are not public.
	Allow []netip.Prefix
}

// globalUnicast is all of IPv6 that is handed out for public use. Loopback, link-local, unique-local and multicast
// addresses lie outside it, as do the mapped, compatible, translated and NAT64 forms of IPv4.
var globalUnicast = netip.MustParsePrefix("2000::/3")

// notPublic holds the special-purpose ranges of IPv4, and those within globalUnicast.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),        // "this network"
	netip.MustParsePrefix("10.0.0.0/8"),       // private
	netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT, with Alibaba's and Volcengine's metadata services
	netip.MustParsePrefix("127.0.0.0/8"),      // loopback
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's platform services
	netip.MustParsePrefix("169.254.0.0/16"),   // link-local, with most clouds' metadata services
	netip.MustParsePrefix("172.16.0.0/12"),    // private
	netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
	netip.MustParsePrefix("192.0.2.0/24"),     // documentation
	netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
	netip.MustParsePrefix("192.168.0.0/16"),   // private
	netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
	netip.MustParsePrefix("198.51.100.0/24"),  // documentation
	netip.MustParsePrefix("203.0.113.0/24"),   // documentation
	netip.MustParsePrefix("224.0.0.0/3"),      // multicast, reserved and broadcast
	netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo, which carries IPv4
	netip.MustParsePrefix("2001:db8::/32"),    // documentation
	netip.MustParsePrefix("2002::/16"),        // 6to4, which carries IPv4
	netip.MustParsePrefix("3fff::/20"),        // documentation
}

// AllowsAddr reports whether a connection may go to addr. An IPv4-mapped address is judged as the IPv4 address that
// it dials; every other way of carrying IPv4 inside IPv6 is refused.
func (p Policy) AllowsAddr(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return within(p.Allow, addr) || isPublic(addr)
}

func isPublic(addr netip.Addr) bool {
	if addr.Is4() {
		return !within(notPublic, addr)
	}
	return globalUnicast.Contains(addr) && !within(notPublic, addr) && !isISATAP(addr)
}

// isISATAP recognises the interface identifier 0:5efe:a.b.c.d, which tunnels to an IPv4 address under any prefix.
func isISATAP(addr netip.Addr) bool {
	b := addr.As16()
	return b[8]&^0x03 == 0 && b[9] == 0 && b[10] == 0x5e && b[11] == 0xfe
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(addr) })
}
