package app_test

import (
	"encoding/pem"
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

func TestEveryBadSettingIsNamedAndNoSecretIs(t *testing.T) {
	t.Parallel()
	env := testkit.Env{
		"REDIS_URL": "redis://:hunter2@host:port", "S3_ENDPOINT": "http://user:hunter2@host", "S3_BUCKET": "No Spaces",
		"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "WEB_SEARCH_PROVIDER": "oracle", "WEB_SEARCH_ENDPOINT": "nowhere",
		"WEB_SEARCH_QPS": "0", "WEB_SEARCH_DAILY_LIMIT": "-1", "REFLEET_ALLOW_NETWORKS": "10.0.0.0/8,intranet",
		"REFLEET_DNS_SERVERS": "dns.example", "ABELIEN_REFERENCE_IMAGE_CONVERTER": "magick", "REFLEET_LOG_LEVEL": "loud",
		"SSL_CERT_FILE": "settings_test.go", "REFLEET_PROXY": "socks5://me:hunter2@proxy", "REFLEET_ROBOTS": "yes",
		"REFLEET_BROWSER": "/no/such/chromium", "REFLEET_BROWSER_SANDBOX": "no",
		"REFLEET_SITE_CONCURRENCY": "0", "S3_CREDENTIALS": "hunter2", "S3_ADDRESSING": "dns",
	}
	_, err := app.Load(env.Get, true)
	require.Equal(t, evidence.CodeConfig, evidence.CodeOf(err))
	for name := range env {
		assert.ErrorContains(t, err, name)
	}
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestRootsWithNoUsableCertificateAreABadSetting(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte("damaged")}), 0o600))
	_, err := app.Load(testkit.Env{"SSL_CERT_FILE": path}.Get, false)
	assert.ErrorContains(t, err, "SSL_CERT_FILE")
}

func TestSettingsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	settings, err := app.Load(testkit.Env{
		"WEB_SEARCH_QPS": " 0.5\r", "WEB_SEARCH_DAILY_LIMIT": "0", "REFLEET_ALLOW_NETWORKS": "10.1.2.3/8, fd00::/8,",
		"REFLEET_DNS_SERVERS": "192.0.2.1, 192.0.2.2:5353,2001:db8::1,[2001:db8::2]:54",
		"REFLEET_PROXY":       "proxy.example:3128 ", "REFLEET_ROBOTS": "Obey",
	}.Get, false)
	require.NoError(t, err)
	assert.True(t, settings.Embedded())
	assert.True(t, settings.ObeyRobots)
	assert.Equal(t, "proxy.example:3128", settings.Proxy.String())
	assert.InDelta(t, 0.5, settings.SearchesPerSecond, 0)
	assert.Equal(t, new(0), settings.Daily.Fleet)
	assert.Equal(t, []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fd00::/8")}, settings.Client.AllowNetworks)
	var servers []string
	for _, server := range settings.DNSServers {
		servers = append(servers, server.String())
	}
	assert.Equal(t, []string{"192.0.2.1:53", "192.0.2.2:5353", "[2001:db8::1]:53", "[2001:db8::2]:54"}, servers)
}

func TestTheDefaultRateIsWithinTheProvidersSmallestPlan(t *testing.T) {
	t.Parallel()
	for provider, allowed := range map[string]float64{"": 5, "brave": 1, "tavily": 100.0 / 60} {
		settings, err := app.Load(testkit.Env{"WEB_SEARCH_PROVIDER": provider}.Get, false)
		require.NoError(t, err)
		assert.LessOrEqual(t, settings.SearchesPerSecond, allowed, provider)
		assert.GreaterOrEqual(t, settings.SearchesPerSecond, 0.85*allowed, provider)
	}
}

func TestOnlyAProcessThatSearchesReadsTheKey(t *testing.T) {
	t.Parallel()
	embedded := testkit.Env{"WEB_SEARCH_API_KEY": "a-key-0123456789"}
	onFleet := embedded.With(testkit.Env{
		"REDIS_URL": "redis://redis.example", "S3_ENDPOINT": "https://s3.example", "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret",
	})
	key := func(env testkit.Env, searches bool) string {
		settings, err := app.Load(env.Get, searches)
		require.NoError(t, err)
		return settings.Search.Key
	}
	assert.Empty(t, key(onFleet, false))
	assert.NotEmpty(t, key(onFleet, true))
	assert.NotEmpty(t, key(embedded, false))
}
