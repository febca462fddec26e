package fetch

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

type signer struct {
	*x509.Certificate
	key crypto.Signer
}

// issue makes an authority's certificate that names its issuer's URL, unless change says otherwise. With no parent it
// signs itself.
func issue(t *testing.T, parent *signer, issuerURL string, change ...func(*signer)) *signer {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	made := &signer{key: key, Certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, IssuingCertificateURL: []string{issuerURL},
	}}
	for _, apply := range change {
		apply(made)
	}
	if parent == nil {
		parent = made
	}
	der, err := x509.CreateCertificate(rand.Reader, made.Certificate, parent.Certificate, made.key.Public(), parent.key)
	require.NoError(t, err)
	made.Certificate, err = x509.ParseCertificate(der)
	require.NoError(t, err)
	return made
}

func forShop(s *signer) { s.IsCA, s.DNSNames = false, []string{"shop.example.com"} }

const authority = "http://ca.example.com"

// newTLSWeb is a web that trusts only root, and whose sites show leaf alone. Port 80 serves the same paths without TLS.
func newTLSWeb(t *testing.T, root, leaf *signer, config *tls.Config) *web {
	w := newWeb(t)
	w.config.RootCAs = x509.NewCertPool()
	w.config.RootCAs.AddCert(root.Certificate)
	plain, secure := httptest.NewServer(w), httptest.NewUnstartedServer(w)
	config.Certificates = []tls.Certificate{{Certificate: [][]byte{leaf.Raw}, PrivateKey: leaf.key}}
	secure.TLS, secure.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	secure.Config.SetKeepAlivesEnabled(false)
	secure.StartTLS()
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	w.config.Dial = func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
		assert.Equal(t, publicAddr, addr.Addr())
		server := map[uint16]*httptest.Server{80: plain, 443: secure}[addr.Port()]
		return dialTCP(ctx, netip.MustParseAddrPort(server.Listener.Addr().String()))
	}
	return w
}

func pkcs7(t *testing.T, der []byte) []byte {
	wrap := func(class, tag int, parts ...[]byte) []byte {
		value := asn1.RawValue{Class: class, Tag: tag, IsCompound: true}
		for _, part := range parts {
			value.Bytes = append(value.Bytes, part...)
		}
		wrapped, err := asn1.Marshal(value)
		require.NoError(t, err)
		return wrapped
	}
	const pkcs7OID = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
	signed := wrap(0, asn1.TagSequence, []byte{asn1.TagInteger, 1, 1}, wrap(0, asn1.TagSet),
		wrap(0, asn1.TagSequence, []byte(pkcs7OID+"\x01")), wrap(asn1.ClassContextSpecific, 0, der), wrap(0, asn1.TagSet))
	return wrap(0, asn1.TagSequence, []byte(pkcs7OID+"\x02"), wrap(asn1.ClassContextSpecific, 0, signed))
}

func TestMissingIssuersAreDownloadedOnce(t *testing.T) {
	t.Parallel()
	root := issue(t, nil, "")
	upper := issue(t, root, authority+"/root")
	middle := issue(t, upper, authority+"/upper.p7c")
	lower := issue(t, middle, authority+"/middle.pem")
	w := newTLSWeb(t, root, issue(t, lower, authority+"/moved", forShop), &tls.Config{})
	w.redirect("/moved", "/lower.der")
	w.serve("/lower.der", "application/pkix-cert", lower.Raw)
	w.serve("/middle.pem", "text/plain", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: middle.Raw}))
	w.serve("/upper.p7c", "application/pkcs7-mime", pkcs7(t, upper.Raw))
	for range 2 {
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
	}
	assert.Equal(t, []string{"/moved", "/lower.der", "/middle.pem", "/upper.p7c", "/spec", "/spec"}, w.paths())
}

func TestADownloadedIssuerIsVerifiedLikeAnyOther(t *testing.T) {
	t.Parallel()
	const at = authority + "/issuer"
	root := issue(t, nil, "")
	sound := issue(t, root, "")
	expire := func(s *signer) { s.NotAfter = time.Now().Add(-time.Minute) }
	keep := func(*signer) {}
	for cause, c := range map[string]struct {
		issuer *signer
		change func(*signer)
	}{
		"signed by unknown authority": {issue(t, nil, at), keep},
		"has expired or is not yet":   {issue(t, root, "", expire), keep},
		"cannot sign this kind":       {issue(t, root, "", forShop), keep},
		"certificate has expired":     {sound, expire},
		"not shop.example.com":        {sound, func(s *signer) { s.DNSNames = []string{"other.example.com"} }},
		"incompatible key usage":      {sound, func(s *signer) { s.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth} }},
		"blocked_address: inside":     {sound, func(s *signer) { s.IssuingCertificateURL = []string{"http://inside.example.com/issuer"} }},
		"10.0.0.2":                    {sound, func(s *signer) { s.IssuingCertificateURL = []string{authority + "/inward"} }},
		"is no certificate":           {sound, func(s *signer) { s.IssuingCertificateURL = []string{authority + "/spec"} }},
	} {
		w := newTLSWeb(t, root, issue(t, c.issuer, at, forShop, c.change), &tls.Config{})
		w.answers["inside.example.com"] = [][]netip.Addr{addrs("10.0.0.1")}
		w.redirect("/inward", "http://10.0.0.2/issuer")
		w.serve("/issuer", "application/pkix-cert", c.issuer.Raw)
		page, err := w.Page(t.Context(), Request{URL: shop + "/spec"})
		require.NoError(t, err)
		assert.Equal(t, evidence.ReasonTLS, page.Reason, cause)
		assert.Contains(t, page.Cause, cause)
	}
}

func TestAServerWithOnlyRSAKeyExchangeIsRead(t *testing.T) {
	t.Parallel()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	root := issue(t, nil, "")
	leaf := issue(t, root, "", forShop, func(s *signer) { s.key = key })
	for suite, want := range map[uint16]evidence.Reason{
		tls.TLS_RSA_WITH_AES_256_GCM_SHA384: "", tls.TLS_RSA_WITH_AES_128_CBC_SHA: "",
		tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA: evidence.ReasonTLS, tls.TLS_RSA_WITH_RC4_128_SHA: evidence.ReasonTLS,
	} {
		w := newTLSWeb(t, root, leaf, &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite}})
		assert.Equal(t, want, w.page(t, shop+"/spec").Reason, tls.CipherSuiteName(suite))
	}
}

func TestHTTP2IsSpokenWhereItIsOffered(t *testing.T) {
	t.Parallel()
	w := newWeb(t, "h2", "http/1.1")
	w.answers["shop.example.com"] = [][]netip.Addr{{publicAddr}, {publicAddr}, addrs("11.0.0.2"), addrs("10.0.0.1")}
	w.mux.HandleFunc("/", func(rw http.ResponseWriter, req *http.Request) { fmt.Fprint(rw, req.Proto, " ", req.Host) })
	for range 3 {
		assert.Equal(t, "HTTP/2.0 shop.example.com", w.page(t, shop).Text)
	}
	assert.Equal(t, evidence.ReasonBlockedAddress, w.page(t, shop).Reason)
	assert.Equal(t, "HTTP/2.0 www.example.com", w.page(t, "https://www.example.com").Text)
	assert.Equal(t, []string{"11.0.0.1:443", "11.0.0.2:443", "11.0.0.1:443"}, w.dialled(), "a connection serves one name at one address")
}

func TestBrokenHTTP2YieldsToHTTP1(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]evidence.Reason{http.StatusOK: "", http.StatusUpgradeRequired: evidence.ReasonTransport} {
		w := newWeb(t, "h2", "http/1.1")
		w.mux.HandleFunc("/", func(rw http.ResponseWriter, req *http.Request) {
			if req.ProtoMajor == 2 {
				panic(http.ErrAbortHandler)
			}
			rw.WriteHeader(status)
			fmt.Fprint(rw, specPage)
		})
		assert.Equal(t, want, w.page(t, shop).Reason, status)
	}
}
