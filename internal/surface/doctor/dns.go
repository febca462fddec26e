package doctor

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/web/fetch"
)

// probeName always has public addresses. It is looked up, and never connected to.
const probeName = "example.com."

// dns asks the resolver that pages would be read through, and judges its answer as the reader would.
func (e examination) dns(ctx context.Context) []Finding {
	const (
		loss   = "no page can be read, and search results fall back to their snippets"
		remedy = "Set REFLEET_DNS_SERVERS, where the workers run, to a resolver that gives public names their real addresses."
	)
	resolver := "this host's resolver"
	if e.get("REFLEET_DNS_SERVERS") != "" {
		if resolver = "REFLEET_DNS_SERVERS"; len(e.DNSServers) == 0 {
			return []Finding{found("dns.answer", Skipped, "REFLEET_DNS_SERVERS is not valid")}
		}
	}
	addrs, err := fetch.NewResolver(e.DNSServers).LookupNetIP(ctx, "ip", probeName)
	if failed, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(failed.Err) // The whole message names the system's server, even when another was asked.
	}
	if err != nil {
		return []Finding{found("dns.answer", Problem, "%s gives no address for %s (%s): %s", resolver, probeName, err, loss).mend(remedy)}
	}
	policy, fakeRange := urlpolicy.Policy{Allow: e.Client.AllowNetworks}, netip.MustParsePrefix("198.18.0.0/15")
	fake := slices.IndexFunc(addrs, func(addr netip.Addr) bool { return fakeRange.Contains(addr.Unmap()) })
	finding := found("dns.answer", OK, "%s gives addresses that pages may be read from", resolver)
	switch {
	case fake >= 0 && policy.AllowsAddr(addrs[fake]):
		finding = found("dns.fake_addresses", Warning,
			"%s gives a proxy's fake addresses, and REFLEET_ALLOW_NETWORKS lets them through: the address check cannot see where a page really is", resolver,
		).mend(remedy + " Then take 198.18.0.0/15 out of REFLEET_ALLOW_NETWORKS.")
	case fake >= 0:
		finding = found("dns.fake_addresses", Problem, "%s answers with %s, a proxy's fake address in %s: %s", resolver, addrs[fake].Unmap(), fakeRange, loss).mend(
			"Turn off the proxy's fake-IP mode, or set REFLEET_DNS_SERVERS to a resolver that it does not intercept.")
	case !slices.ContainsFunc(addrs, policy.AllowsAddr):
		finding = found("dns.answer", Problem, "%s gives only addresses that are not public for %s %v: %s", resolver, probeName, addrs, loss).mend(remedy)
	}
	return []Finding{finding}
}
