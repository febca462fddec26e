package store

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// rolePause is how long credentials that are still good are used after a refresh has failed, before the next try.
const rolePause = 30 * time.Second

// ErrNoRole is in the chain of a fault for which the store was never asked.
var ErrNoRole = errors.New("the platform gave no credentials for S3_CREDENTIALS=role")

// role is the library's provider, made to outlast a failed refresh: that one refreshes at 80% of the credentials' life,
// and alone would fail every call from then on although they still work. The library serialises the calls.
type role struct {
	platform credentials.IAM
	held     credentials.Value
	retryAt  time.Time
}

func newRole() *role {
	transport := &http.Transport{DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, Proxy: proxyIfTLS, DisableKeepAlives: true}
	return &role{platform: credentials.IAM{
		Client: &http.Client{Transport: transport, Timeout: answerTimeout}, // The library's refresh has no deadline.
		Expiry: credentials.Expiry{CurrentTime: time.Now},
	}}
}

// proxyIfTLS lets STS be reached through a proxy. A metadata service speaks plain HTTP, so a proxy would read the
// credentials, or answer with its own machine's.
func proxyIfTLS(r *http.Request) (*url.URL, error) {
	if r.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(r)
}

// IsExpired implements credentials.Provider.
func (r *role) IsExpired() bool {
	now := r.platform.CurrentTime()
	return !now.Before(r.held.Expiration) || r.platform.IsExpired() && !now.Before(r.retryAt)
}

// Retrieve implements credentials.Provider.
func (r *role) Retrieve() (credentials.Value, error) { return r.RetrieveWithCredContext(nil) }

// RetrieveWithCredContext implements credentials.Provider.
func (r *role) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	fresh, err := r.platform.RetrieveWithCredContext(cc)
	if err == nil && (fresh.AccessKeyID == "" || fresh.SecretAccessKey == "") {
		err = errors.New("its answer holds no keys")
		r.platform.SetExpiration(time.Time{}, 0)
	}
	switch now := r.platform.CurrentTime(); {
	case err == nil:
		r.held = fresh
	case now.Before(r.held.Expiration):
		r.retryAt = now.Add(rolePause)
	default:
		return credentials.Value{}, fmt.Errorf("%w: %w", ErrNoRole, err)
	}
	return r.held, nil
}
