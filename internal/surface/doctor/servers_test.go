package doctor

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7/pkg/signer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
)

func TestRedis(t *testing.T) {
	t.Parallel()
	_, busPort, _ := net.SplitHostPort(testkit.FreeAddr(t))
	noConfig := []string{"--rename-command", "CONFIG", ""}
	for name, c := range map[string]struct {
		options []string
		check   string
		status  Status
	}{
		"evicts":             {[]string{"--maxmemory-policy", "volatile-lru"}, "redis.eviction", Problem},
		"saves nothing":      {[]string{"--appendonly", "no"}, "redis.persistence", Problem},
		"only snapshots":     {[]string{"--appendonly", "no", "--save", "60", "1"}, "redis.persistence", Warning},
		"full":               {[]string{"--maxmemory", "1"}, "redis.memory", Problem},
		"may not publish":    {[]string{"--user", "default", "on", "nopass", "~*", "resetchannels", "+@all"}, "redis.publish", Problem},
		"roomy":              {[]string{"--maxmemory", "1gb"}, "redis.memory", OK},
		"cluster":            {[]string{"--cluster-enabled", "yes", "--cluster-port", busPort}, "redis.topology", Problem},
		"replica":            {[]string{"--replicaof", "127.0.0.1", "0"}, "redis.topology", Problem},
		"wants a password":   {[]string{"--requirepass", "sesame"}, "redis.credentials", Problem},
		"managed":            {noConfig, "redis.persistence", OK},
		"managed and evicts": {append([]string{"--maxmemory-policy", "allkeys-lru"}, noConfig...), "redis.eviction", Problem},
		"managed, no log":    {append([]string{"--appendonly", "no"}, noConfig...), "redis.persistence", Warning},
		"refuses INFO":       {[]string{"--rename-command", "INFO", ""}, "redis.info", Warning},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := &fleet.Fleet{Web: fakeweb.Start(t)}
			f.Env = f.Web.Env.With(testkit.Redis(t, c.options...).Env)
			report := examine(t, f, nil)
			expect(t, report, c.check, c.status)
			for _, other := range append(checks(report, Problem), checks(report, Warning)...) {
				assert.True(t, other == c.check || !strings.HasPrefix(other, "redis."), "%s is at fault too", other)
			}
		})
	}
}

func TestAFullRedisIsNamedThoughItRefusesINFO(t *testing.T) {
	t.Parallel()
	f := &fleet.Fleet{Web: fakeweb.Start(t)}
	f.Env = f.Web.Env.With(testkit.Redis(t, "--maxmemory", "1", "--rename-command", "INFO", "").Env)
	assert.Contains(t, expect(t, examine(t, f, nil), "redis.memory", Problem).Message, "full")
}

func TestRedisLimits(t *testing.T) {
	t.Parallel()
	for version, status := range map[string]Status{"5.0.14": Problem, "6.0.20": Problem, "6.2.0": OK, "7.0.15": OK, "10.0.0": OK, "": Warning} {
		assert.Equal(t, status, parseInfo("# Server\r\nredis_version:"+version+"\r\n").version().Status, version)
	}
	assert.Equal(t, OK, redisInfo{"used_memory": "899", "maxmemory": "1000"}.memory().Status)
	assert.Equal(t, Problem, redisInfo{"used_memory": "900", "maxmemory": "1000"}.memory().Status)
	assert.Equal(t, Problem, redisInfo{"aof_enabled": "1", "aof_last_write_status": "err"}.persistence(t.Context(), nil).Status)
}

func TestStore(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	for range 2 { // The first look creates nothing.
		expect(t, examine(t, f, nil), "store.bucket", Problem)
	}
	require.NoError(t, f.Open(t).Client.Ping(t.Context()))
	expect(t, examine(t, f, nil), "store.create_only", OK)
	expect(t, examine(t, f, testkit.Env{"AWS_SECRET_ACCESS_KEY": "mistyped"}), "store.credentials", Problem)
	expect(t, examine(t, f, testkit.Env{"AWS_ACCESS_KEY_ID": "mistyped"}), "store.credentials", Problem)
	expect(t, examine(t, f, testkit.Env{"S3_ENDPOINT": "http://" + testkit.FreeAddr(t)}), "store.reachable", Problem)

	minio, err := url.Parse(f.Env["S3_ENDPOINT"])
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(minio)
	through := func(handler http.HandlerFunc) testkit.Env {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return testkit.Env{"S3_ENDPOINT": server.URL}
	}
	expect(t, examine(t, f, through(func(out http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			out.WriteHeader(http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(out, r)
	})), "store.write", Problem)

	// The header is signed, so a proxy that drops it has to sign afresh, as gateways do.
	expect(t, examine(t, f, through(func(out http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-None-Match")
		r.Header.Del("Authorization")
		proxy.ServeHTTP(out, signer.SignV4(*r, f.Env["AWS_ACCESS_KEY_ID"], f.Env["AWS_SECRET_ACCESS_KEY"], "", "us-east-1"))
	})), "store.create_only", Problem)
}
