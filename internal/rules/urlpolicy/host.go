package urlpolicy

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// maxName is the most bytes that DNS allows a name.
const maxName = 253

var errHost = errors.New("its host is not a valid name or address")

// browserNames maps names as browsers do: unlike idna.Lookup, it lets underscores and "r3---sn" labels pass.
var browserNames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// canonicalHost returns the one spelling of a host: lower-case ASCII for a name, the usual form for an address.
func canonicalHost(host string) (string, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		if addr.Zone() != "" {
			return "", errHost
		}
		return addr.String(), nil
	}
	if len(host) > 4*maxName { // mapping a long name takes quadratic time
		return "", errHost
	}
	name, err := browserNames.ToASCII(host)
	if err != nil || len(strings.TrimSuffix(name, ".")) > maxName || strings.ContainsFunc(name, notInName) {
		return "", errHost
	}
	labels := strings.Split(strings.TrimSuffix(name, "."), ".")
	if slices.Contains(labels, "") {
		return "", errHost
	}
	if isNumber(labels[len(labels)-1]) {
		return numericHost(labels)
	}
	return name, nil
}

func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
}

func isNumber(label string) bool {
	if digits, hex := strings.CutPrefix(label, "0x"); hex {
		return strings.Trim(digits, "0123456789abcdef") == ""
	}
	return strings.Trim(label, "0123456789") == ""
}

// numericHost reads the old spellings of IPv4 that resolvers and browsers still take: up to four decimal, octal or
// hexadecimal parts, of which the last fills the bytes that are left (127.1, 0x7f000001, 0177.0.0.1).
func numericHost(parts []string) (string, error) {
	if len(parts) > 4 {
		return "", errHost
	}
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		if part == "0x" {
			part = "0"
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil || !isNumber(part) {
			return "", errHost
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}).String(), nil
}

// isLocalhost recognises the names that always mean this machine.
func isLocalhost(name string) bool {
	name = strings.TrimSuffix(name, ".")
	return name == "localhost" || name == "localhost.localdomain" || strings.HasSuffix(name, ".localhost")
}

// isPrivateName recognises the domains that are set aside for private networks.
func isPrivateName(name string) bool {
	name = strings.TrimSuffix(name, ".")
	return strings.HasSuffix(name, ".internal") || strings.HasSuffix(name, ".local") || strings.HasSuffix(name, ".home.arpa")
}
