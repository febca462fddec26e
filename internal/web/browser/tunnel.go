package browser

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"example.com/refleet/internal/rules/urlpolicy"
)

// identity is how the gateways answer for every site. Its key lives in memory, as long as one Chromium does.
type identity struct {
	tls *tls.Config
	// pin names the key to Chromium.
	pin string
}

func newIdentity() (*identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Refleet's gateway"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	pin := sha256.Sum256(public)
	return &identity{pin: base64.StdEncoding.EncodeToString(pin[:]), tls: &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{cert}, PrivateKey: key}},
		NextProtos:   []string{"h2", "http/1.1"}, CurvePreferences: []tls.CurveID{tls.X25519}, SessionTicketsDisabled: true,
	}}, nil
}

// tunnels looks like a proxy to the browser, and like a TLS listener to a server. No tunnel leads anywhere else, so
// whatever is not HTTP inside TLS ends here.
type tunnels struct {
	net.Listener
	tls *tls.Config
}

func (t tunnels) Accept() (net.Conn, error) {
	conn, err := t.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return tls.Server(&tunnel{Conn: conn}, t.tls), nil
}

// tunnel answers the CONNECT before its first read.
type tunnel struct {
	net.Conn
	open bool
}

func (t *tunnel) Read(p []byte) (int, error) {
	if !t.open {
		if err := t.answer(); err != nil {
			return 0, err
		}
		t.open = true
	}
	return t.Conn.Read(p)
}

// answer sends a request in plain HTTP to the same URL in HTTPS, as the plain reader would.
func (t *tunnel) answer() error {
	req, err := http.ReadRequest(bufio.NewReader(io.LimitReader(t.Conn, http.DefaultMaxHeaderBytes)))
	if err != nil {
		return err
	}
	if req.Method == http.MethodConnect {
		_, err := io.WriteString(t.Conn, "HTTP/1.1 200 OK\r\n\r\n")
		return err
	}
	if secure, err := urlpolicy.Resolve(nil, req.URL.String()); err == nil {
		_, _ = fmt.Fprintf(t.Conn, "HTTP/1.1 307 Temporary Redirect\r\nLocation: %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", secure)
	}
	return io.EOF
}
