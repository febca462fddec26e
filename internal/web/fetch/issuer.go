package fetch

import (
	"context"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const (
	// issuerTime is for one try at an issuer's certificate. Two fit within a handshake's limit.
	issuerTime     = 3 * time.Second
	issuerLife     = 24 * time.Hour
	maxIssuerBytes = 64 << 10
	issuerBudget   = 4 << 20
)

// issuersOf downloads the certificates that cert names as its issuer's. As in browsers, only plain HTTP will do: HTTPS
// could need the very certificate that is missing.
func (r *Reader) issuersOf(ctx context.Context, cert *x509.Certificate) ([]*x509.Certificate, error) {
	i := slices.IndexFunc(cert.IssuingCertificateURL, func(url string) bool { return strings.HasPrefix(url, "http://") })
	if i < 0 {
		return nil, nil
	}
	url := cert.IssuingCertificateURL[i]
	return r.issuers.get(ctx, url, func([]*x509.Certificate) (kept[[]*x509.Certificate], error) {
		data, err := r.downloadIssuer(ctx, url)
		if worthRetrying(err) {
			data, err = r.downloadIssuer(ctx, url)
		}
		var certs []*x509.Certificate
		if err == nil {
			certs, err = parseIssuers(data)
		}
		const parsedSize = 4
		return kept[[]*x509.Certificate]{certs, parsedSize * len(data), issuerLife}, err
	})
}

func (r *Reader) downloadIssuer(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := withCountdown(ctx, issuerTime)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", UserAgent)
	client := http.Client{
		Transport: &http.Transport{
			// The transport's own context would let a dial outlast the download.
			DialContext:       func(_ context.Context, _, address string) (net.Conn, error) { return r.dialChecked(ctx, address) },
			DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes,
		},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Scheme != "http" || len(via) > maxRedirects {
				return errRedirect
			}
			return nil
		},
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	defer resp.Body.Close()
	if !isSuccess(resp.StatusCode) {
		return nil, statusFailure(resp.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxIssuerBytes))
	if err != nil {
		return nil, networkFailure(ctx, err)
	}
	return data, nil
}

// dialChecked connects to the first of a host's checked addresses that answers.
func (r *Reader) dialChecked(ctx context.Context, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	return tryAddresses(ctx, r, host, port, func(addr netip.AddrPort) (net.Conn, error) {
		conn, err := r.config.Dial(ctx, addr)
		if err != nil {
			return nil, networkFailure(ctx, err)
		}
		return conn, nil
	})
}

// parseIssuers reads what authorities publish: a certificate, or a PKCS #7 bundle of them, in DER or PEM.
func parseIssuers(data []byte) ([]*x509.Certificate, error) {
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	var bundle struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(data, &bundle); err == nil {
		data = bundle.Signed.Certificates.Bytes
	}
	certs, err := x509.ParseCertificates(data)
	if err == nil && len(certs) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("the file is no certificate: %w", err)
	}
	return certs, nil
}
