package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

// dnsPatience is how long one DNS server is waited for while there is another to ask.
const dnsPatience = 2 * time.Second

// Resolver looks up a host's addresses, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// NewResolver returns a resolver that asks the servers in turn, or the system's resolver if there are none.
func NewResolver(servers []netip.AddrPort) Resolver {
	if len(servers) == 0 {
		return net.DefaultResolver
	}
	var chain resolverChain
	for _, server := range servers {
		chain = append(chain, &net.Resolver{
			PreferGo: true,
			Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, server.String())
			},
		})
	}
	return chain
}

type resolverChain []*net.Resolver

// LookupNetIP returns the first answer. That a name does not exist is an answer.
func (c resolverChain) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	for _, resolver := range c[:len(c)-1] {
		limited, cancel := context.WithTimeout(ctx, dnsPatience)
		addrs, err := resolver.LookupNetIP(limited, network, host)
		cancel()
		if dnsErr, ok := errors.AsType[*net.DNSError](err); err == nil || ok && dnsErr.IsNotFound {
			return addrs, err
		}
	}
	return c[len(c)-1].LookupNetIP(ctx, network, host)
}

// tryAddresses is the guard, through which every connection is made. It gives try each checked address of host in turn,
// until one answers.
func tryAddresses[T any](ctx context.Context, r *Reader, host, port string, try func(netip.AddrPort) (T, error)) (answer T, err error) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return answer, errBlocked.because(err)
	}
	addrs, err := r.checkedAddresses(ctx, host)
	for _, addr := range addrs {
		if answer, err = try(netip.AddrPortFrom(addr, uint16(number))); ReasonOf(err) == "" || ctx.Err() != nil {
			break
		}
	}
	return answer, err
}

// checkedAddresses resolves host afresh, and returns those of its addresses that the policy allows.
func (r *Reader) checkedAddresses(ctx context.Context, host string) ([]netip.Addr, error) {
	addrs, err := r.lookUp(ctx, host)
	if err != nil {
		return nil, lookupFailure(err)
	} else if len(addrs) == 0 {
		return nil, errDNS
	}
	var v4, v6 []netip.Addr
	for _, addr := range addrs {
		family := &v6
		if addr = addr.Unmap(); addr.Is4() {
			family = &v4
		}
		if r.config.Policy.AllowsAddr(addr) && !slices.Contains(*family, addr) {
			*family = append(*family, addr)
		}
	}
	if len(v4)+len(v6) == 0 {
		return nil, fmt.Errorf("%w: %s has only %v", errBlocked, host, addrs)
	}
	// The families take turns, so that one without a route cannot use up the attempt.
	checked := make([]netip.Addr, 0, len(v4)+len(v6))
	for i := range max(len(v4), len(v6)) {
		for _, family := range [][]netip.Addr{v4, v6} {
			if i < len(family) {
				checked = append(checked, family[i])
			}
		}
	}
	return checked, nil
}

func (r *Reader) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	addrs, err := r.config.Resolver.LookupNetIP(ctx, "ip", host)
	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok && dnsErr.Temporary() && ctx.Err() == nil {
		return r.config.Resolver.LookupNetIP(ctx, "ip", host)
	}
	return addrs, err
}
