// Package fetch reads pages and downloads images from the public web, over HTTPS only and within fixed limits.
//
// A read has two phases. On the network it is timed, and holds only the bytes as they were sent. It then waits, untimed,
// for one of a few places in which bodies are decompressed and read. So a slow server holds up no other read, and a busy
// machine causes no time-out.
package fetch

import (
	"context"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"time"

	"example.com/refleet/internal/read/pdf"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/slow"
	"example.com/refleet/tasks/evidence"
)

const (
	// maxBody is the most bytes of a page or an image, after decompression.
	maxBody = 8 << 20
	// maxRedirects counts refreshes too.
	maxRedirects = 5
	// maxURL is the most bytes in a URL that is fetched. It holds any link that a request may have: 8,192 characters,
	// each of which may be escaped as twelve.
	maxURL = 96 << 10
	// maxHeaderBytes is the most that a response's headers may take.
	maxHeaderBytes = 256 << 10
)

const (
	// headerTime is what one address has to connect and send its response headers.
	headerTime = 8 * time.Second
	// attemptTime is for one try at a page, with its redirects.
	attemptTime = 25 * time.Second
	// imageTime is for all tries at one image together.
	imageTime = 15 * time.Second
	// pdfTime is the processor time for reading the text of one PDF.
	pdfTime = 20 * time.Second
)

// Config sets up a Reader. The zero value reads the public web with the system's resolver and roots.
type Config struct {
	Policy urlpolicy.Policy
	// DNSServers are asked in place of the system's.
	DNSServers []netip.AddrPort
	// Resolver, if set, overrides DNSServers.
	Resolver Resolver
	// Proxy, if set, carries every connection. There is no falling back to a direct one.
	Proxy *Proxy
	// Dial, if set, opens the TCP connections where there is no Proxy. It is given only addresses that Policy allows.
	Dial func(ctx context.Context, addr netip.AddrPort) (net.Conn, error)
	// RootCAs, if set, are trusted in place of the system's roots.
	RootCAs *x509.CertPool
	// ObeyRobots refuses what a site's robots.txt disallows.
	ObeyRobots bool
}

// Request says what to read, and for whom.
type Request struct {
	URL string
	// Locale decides which language is asked for.
	Locale evidence.Locale
	// Round, if set, counts the time that sites take, and may cut the read off.
	Round *Round
}

// Reader reads pages and images. It is safe for concurrent use.
type Reader struct {
	config    Config
	transport *http.Transport
	robots    *memo[siteRules]
	issuers   *memo[[]*x509.Certificate]
	pdf       pdfEngine
	pdfLimit  func(context.Context, time.Duration) (context.Context, context.CancelFunc)
	// PDFs are slow, so they wait apart from the pages.
	pageSlots, pdfSlots slots
	pdfTurns            *slow.Engine
}

// New returns a Reader. It opens nothing until it is used.
func New(config Config) *Reader {
	if config.Resolver == nil {
		config.Resolver = NewResolver(config.DNSServers)
	}
	if config.Proxy != nil {
		config.Dial = func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
			return config.Proxy.tunnel(ctx, addr, config.RootCAs)
		}
	} else if config.Dial == nil {
		config.Dial = dialTCP
	}
	r := &Reader{
		config:    config,
		robots:    newMemo[siteRules](robotsBudget),
		issuers:   newMemo[[]*x509.Certificate](issuerBudget),
		pdf:       pdf.NewEngine(),
		pdfLimit:  slow.Limit,
		pageSlots: newSlots(runtime.GOMAXPROCS(0)),
		pdfSlots:  newSlots(1),
		pdfTurns:  slow.NewEngine(1),
	}
	r.transport = newTransport(r.connect)
	return r
}

// Close closes the idle connections and stops the PDF engine.
func (r *Reader) Close() {
	r.transport.CloseIdleConnections()
	r.pdf.Close()
}
