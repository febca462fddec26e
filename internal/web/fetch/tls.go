package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
)

// maxIssuers is how many certificates may be downloaded to complete one chain.
const maxIssuers = 4

// cipherSuites adds to Go's own the RSA key exchanges that browsers still offer. A public page holds no secret of ours
// that their lack of forward secrecy could give away. They come last in Go's order of preference.
var cipherSuites = sync.OnceValue(func() []uint16 {
	suites := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return suites
})

// connect outlives the request that began it, so that a later one can use the connection. Hence its own limit.
func (r *Reader) connect(ctx context.Context, via route) (net.Conn, error) {
	ctx, cancel := withCountdown(ctx, headerTime)
	defer cancel()

	raw, err := r.config.Dial(ctx, via.addr)
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	protocols := []string{"h2", "http/1.1"}
	if via.onlyHTTP1 {
		protocols = protocols[1:]
	}
	verified := false
	conn := tls.Client(raw, &tls.Config{
		ServerName:    via.host,
		NextProtos:    protocols,
		CipherSuites:  cipherSuites(),
		Renegotiation: tls.RenegotiateOnceAsClient,
		// The same check as crypto/tls makes is made here, where the chain can be completed first.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if verified { // crypto/tls holds a renegotiation to the first certificate
				return nil
			}
			err := r.verify(ctx, via.host, state.PeerCertificates)
			verified = err == nil
			return err
		},
	})
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = raw.Close()
		if ctx.Err() != nil || isBrokenConnection(err) || isOwnTrouble(err) {
			return nil, networkFailure(ctx, err)
		}
		return nil, handshakeFailure(err)
	}
	return conn, nil
}

// verify checks that a server's chain leads from host to a trusted root. Issuers that the server left out are
// downloaded from where its certificates say, and are trusted no more than those that it sent.
func (r *Reader) verify(ctx context.Context, host string, chain []*x509.Certificate) error {
	chain = slices.Clone(chain)
	for downloads := 0; ; downloads++ {
		intermediates := x509.NewCertPool()
		for _, cert := range chain[1:] {
			intermediates.AddCert(cert)
		}
		_, err := chain[0].Verify(x509.VerifyOptions{DNSName: host, Roots: r.config.RootCAs, Intermediates: intermediates})
		if _, incomplete := errors.AsType[x509.UnknownAuthorityError](err); !incomplete || downloads == maxIssuers {
			return err
		}
		issuers, missing := r.issuersOf(ctx, topOf(chain))
		switch {
		case isOwnTrouble(missing):
			return missing
		case missing != nil:
			return marked{error: fmt.Errorf("%w, and its issuer could not be downloaded: %s", err, missing.Error()), trouble: troubleOf(missing)}
		case len(issuers) == 0:
			return err
		}
		chain = append(chain, issuers...)
	}
}

// topOf follows issuers' names from the leaf, as far as the chain has them. Servers send strays, and in any order.
func topOf(chain []*x509.Certificate) *x509.Certificate {
	top, rest := chain[0], slices.Clone(chain[1:])
	for {
		i := slices.IndexFunc(rest, func(cert *x509.Certificate) bool { return slices.Equal(cert.RawSubject, top.RawIssuer) })
		if i < 0 {
			return top
		}
		top = rest[i]
		rest = slices.Delete(rest, i, i+1)
	}
}

// isBrokenConnection tells the socket's errors from TLS alerts, which come as a [net.OpError] too.
func isBrokenConnection(err error) bool {
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Op == "read" || opErr.Op == "write"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe)
}
