package store

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

// platform is a loopback server that is a metadata service, STS and a store at once. Its credentials last an hour.
type platform struct {
	*httptest.Server
	issued, asked, elapsed atomic.Int64
	down, blank            atomic.Bool
	// stored is the store's last request.
	stored atomic.Pointer[http.Request]
}

// startPlatform also hides the variables by which a real platform would redirect the library.
func startPlatform(t *testing.T) *platform {
	for _, name := range []string{
		"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
		"AWS_CONTAINER_AUTHORIZATION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
	} {
		t.Setenv(name, "")
	}
	p := &platform{}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *platform) now() time.Time { return time.Now().Add(time.Duration(p.elapsed.Load())) }

func (p *platform) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/object") {
		p.stored.Store(r.Clone(context.Background()))
		return
	}
	p.asked.Add(1)
	expiry := p.now().Add(time.Hour).UTC().Format(time.RFC3339)
	switch {
	case p.down.Load():
		out.WriteHeader(http.StatusInternalServerError)
	case r.URL.Path == credentials.TokenPath:
		_, _ = io.WriteString(out, "proof")
	case r.FormValue("WebIdentityToken") == "proof":
		_, _ = fmt.Fprintf(out, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult>
			<Credentials><AccessKeyId>id%d</AccessKeyId><SecretAccessKey>secret</SecretAccessKey><SessionToken>session%[1]d</SessionToken>
			<Expiration>%s</Expiration></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, p.issued.Add(1), expiry)
	case r.Header.Get(credentials.TokenRequestHeader) != "proof" && r.Header.Get("Authorization") != "proof":
		out.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == credentials.DefaultIAMSecurityCredsPath:
		_, _ = io.WriteString(out, "fleet")
	case p.blank.Load():
		_, _ = fmt.Fprintf(out, `{"Code":"Success","Expiration":%q}`, expiry)
	default:
		_, _ = fmt.Fprintf(out, `{"Code":"Success","AccessKeyId":"id%d","SecretAccessKey":"secret","Token":"session%[1]d","Expiration":%q}`, p.issued.Add(1), expiry)
	}
}

// dial connects to the platform whatever the address, so that nothing else can be reached.
func (p *platform) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, p.Listener.Addr().String())
}

// open returns a store whose role, if it has one, is asked of the platform alone.
func (p *platform) open(t *testing.T, config S3Config) *S3 {
	config.Endpoint, config.Region = strings.Replace(p.URL, "127.0.0.1", "localhost", 1), "us-east-1"
	require.NoError(t, config.Validate())
	signer := config.signer()
	if r, ok := signer.(*role); ok {
		r.platform.Endpoint, r.platform.CurrentTime = p.URL, p.now
		r.platform.Client.Transport = &http.Transport{DialContext: p.dial, DisableKeepAlives: true}
	}
	s, err := newS3(config, signer)
	require.NoError(t, err)
	s.transport.DialContext, s.transport.Proxy = p.dial, nil
	t.Cleanup(s.Close)
	return s
}

// signsAs writes an object once elapsed has passed since the start, and checks which credentials signed it.
func (p *platform) signsAs(t *testing.T, s *S3, elapsed time.Duration, issue string) {
	t.Helper()
	p.elapsed.Store(int64(elapsed))
	require.NoError(t, s.Put(t.Context(), "object", Object{}))
	header := p.stored.Load().Header
	assert.Contains(t, header.Get("Authorization"), "Credential=id"+issue+"/")
	assert.Equal(t, "session"+issue, header.Get("X-Amz-Security-Token"))
}

func TestARoleIsRefreshedBeforeItExpires(t *testing.T) {
	proof := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(proof, []byte("proof"), 0o600))
	for _, kind := range []string{"instance", "task", "pod identity", "web identity"} {
		t.Run(kind, func(t *testing.T) {
			p := startPlatform(t)
			switch kind {
			case "task":
				t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", p.URL)
				t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "proof")
			case "pod identity":
				t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", p.URL)
				t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", proof)
			case "web identity":
				t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", proof)
			}
			s := p.open(t, S3Config{Credentials: "Role", AccessKey: "unused", SecretKey: "unused"})
			assert.Zero(t, p.asked.Load(), "opening asks nothing")
			p.signsAs(t, s, 0, "1")
			p.signsAs(t, s, 45*time.Minute, "1")
			p.signsAs(t, s, 50*time.Minute, "2")
		})
	}
}

func TestARoleOutlastsAFailedRefresh(t *testing.T) {
	for _, trouble := range []string{"down", "blank"} {
		p := startPlatform(t)
		failing := map[string]*atomic.Bool{"down": &p.down, "blank": &p.blank}[trouble]
		s := p.open(t, S3Config{Credentials: "role"})
		p.signsAs(t, s, 0, "1")

		failing.Store(true)
		p.signsAs(t, s, 50*time.Minute, "1")
		asked := p.asked.Load()
		p.signsAs(t, s, 50*time.Minute, "1")
		assert.Equal(t, asked, p.asked.Load(), "a failing platform is given a pause")
		p.signsAs(t, s, 51*time.Minute, "1")
		assert.Greater(t, p.asked.Load(), asked)

		p.elapsed.Store(int64(61 * time.Minute))
		err := s.Ping(t.Context())
		require.ErrorIs(t, err, ErrNoRole)
		assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err))

		failing.Store(false)
		p.signsAs(t, s, 61*time.Minute, "2")
	}
}

func TestARoleIsUsedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	for _, word := range []string{"", "keys", "iam"} {
		keyless := S3Config{Endpoint: "http://localhost", Credentials: word}
		require.ErrorContains(t, keyless.Validate(), "AWS_ACCESS_KEY_ID")
		assert.IsType(t, &credentials.Static{}, keyless.signer())
	}
}

func TestAddressing(t *testing.T) {
	p := startPlatform(t)
	for word, want := range map[string][2]string{
		"": {"localhost", "/refleet/object"}, "path": {"localhost", "/refleet/object"}, "Virtual": {"refleet.localhost", "/object"},
	} {
		p.signsAs(t, p.open(t, S3Config{Addressing: word, AccessKey: "id0", SecretKey: "secret", SessionToken: "session0"}), 0, "0")
		host, _, _ := strings.Cut(p.stored.Load().Host, ":")
		assert.Equal(t, want, [2]string{host, p.stored.Load().URL.Path}, word)
	}
	assert.ErrorContains(t, S3Config{Endpoint: p.URL, Addressing: "virtual"}.Validate(), "not an IP address")
}
