package doctor

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
)

func TestASoundSetupHasNothingToMend(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		f.Work(t)
		report := examine(t, f, nil)
		assert.True(t, report.Healthy)
		assert.Len(t, report.Findings, report.Count(OK), "%+v", report.Findings)
		assert.Subset(t, checks(report, OK), []string{"settings", "provider.key", "provider.breaker", "store.create_only", "jobs.doubtful", "dns.answer"})

		keyless := examine(t, f, testkit.Env{"WEB_SEARCH_API_KEY": ""})
		assert.Equal(t, f.Redis != nil, keyless.Healthy, "only a host that searches needs a key")
		expect(t, examine(t, f, testkit.Env{"WEB_SEARCH_API_KEY": "tvly-of-another-provider"}), "provider.key", Problem)
	})
}

func TestEveryBadSettingIsAFindingAndTheRestStillRuns(t *testing.T) {
	t.Parallel()
	f := fleet.OnServers(t)
	bad := testkit.Env{
		"S3_ENDPOINT": "minio:9000", "AWS_ACCESS_KEY_ID": "", "WEB_SEARCH_PROVIDER": "bing", "WEB_SEARCH_QPS": "fast", "WEB_SEARCH_DAILY_LIMIT": "-1",
		"REFLEET_ALLOW_NETWORKS": "lan", "REFLEET_DNS_SERVERS": "resolver", "ABELIEN_REFERENCE_IMAGE_CONVERTER": "magick", "SSL_CERT_FILE": t.TempDir(),
	}
	report := examine(t, f, bad)
	var named []string
	for _, finding := range report.Findings {
		if finding.Check == "settings" {
			var name string
			_, err := fmt.Sscan(finding.Message, &name)
			require.NoError(t, err)
			named = append(named, name)
		}
	}
	assert.Len(t, named, len(bad))
	for name := range bad {
		assert.Contains(t, fmt.Sprint(named), name)
	}
	assert.Subset(t, checks(report, Skipped), []string{"provider.key", "store.reachable", "dns.answer"})
	expect(t, report, "redis.eviction", OK)

	report = examine(t, f, testkit.Env{"REDIS_URL": "localhost"})
	expect(t, report, "redis.reachable", Skipped)
	expect(t, report, "store.bucket", Problem)
}

func TestNoSecretIsReported(t *testing.T) {
	t.Parallel()
	f := &fleet.Fleet{Web: fakeweb.Start(t)}
	f.Env = f.Web.Env
	report := examine(t, f, testkit.Env{
		"REDIS_URL": "redis://:hush-redis@" + testkit.FreeAddr(t), "S3_ENDPOINT": "http://user:hush-store@" + testkit.FreeAddr(t),
		"WEB_SEARCH_API_KEY": `hush"key`, "AWS_SECRET_ACCESS_KEY": "hush-aws", "REFLEET_TOKEN": "hush",
		// Each was also pasted into a variable whose message quotes it.
		"WEB_SEARCH_QPS": `hush"key`, "WEB_SEARCH_DAILY_LIMIT": "hush-aws", "REFLEET_ALLOW_NETWORKS": "hush-redis,hush",
	})
	printed := fmt.Sprint(report)
	assert.NotContains(t, printed, "hush")
	assert.Contains(t, printed, `WEB_SEARCH_QPS: "[redacted]"`)
	assert.Contains(t, printed, `WEB_SEARCH_DAILY_LIMIT: "[redacted]"`)
	assert.NotContains(t, fmt.Sprint(examine(t, f, testkit.Env{"REFLEET_TOKEN": "set", "REFLEET_DATA_DIR": t.TempDir()})), "[redacted]")
}

func TestServersThatNeverAnswerAreGivenUpOnTogether(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	silentDNS, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silentDNS.Close()
	env := fakeweb.Start(t).Env.With(testkit.Env{
		"REDIS_URL": "redis://" + silent.Addr().String() + "?read_timeout=1h", "S3_ENDPOINT": "http://" + silent.Addr().String(),
		"AWS_ACCESS_KEY_ID": "nobody", "AWS_SECRET_ACCESS_KEY": "nothing", "REFLEET_DNS_SERVERS": silentDNS.LocalAddr().String(),
	})
	done := make(chan Report, 1)
	go func() { done <- Examine(t.Context(), env.Get, 200*time.Millisecond) }()
	report := testkit.Await(t, done, "the report")
	assert.Equal(t, []string{"redis.reachable", "store.reachable", "dns.answer"}, checks(report, Problem))
	assert.False(t, report.Healthy)
}

func TestEmbeddedSlips(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	assert.Equal(t, []string{"settings.mode"}, checks(examine(t, f, testkit.Env{"S3_ENDPOINT": "http://" + testkit.FreeAddr(t)}), Problem))
	assert.True(t, examine(t, f, testkit.Env{"AWS_ACCESS_KEY_ID": "for-another-program"}).Healthy)

	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	expect(t, examine(t, f, testkit.Env{"REFLEET_DATA_DIR": file}), "store.write", Problem)
	expect(t, examine(t, f, testkit.Env{"REFLEET_DATA_DIR": filepath.Join(file, "below")}), "store.reachable", Problem)
}

func TestDNS(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	for _, c := range []struct {
		answer, allowed, check string
		status                 Status
	}{
		{"198.17.255.255", "", "dns.answer", OK},
		{"198.18.0.0", "", "dns.fake_addresses", Problem},
		{"198.19.255.255", "", "dns.fake_addresses", Problem},
		{"198.20.0.0", "", "dns.answer", OK},
		{"198.18.0.7", "198.18.0.0/15", "dns.fake_addresses", Warning},
		{"10.0.0.1", "", "dns.answer", Problem},
		{"10.0.0.1", "10.0.0.0/8", "dns.answer", OK},
		{"", "", "dns.answer", Problem},
	} {
		report := examine(t, f, testkit.Env{"REFLEET_DNS_SERVERS": dnsServer(t, c.answer), "REFLEET_ALLOW_NETWORKS": c.allowed})
		expect(t, report, c.check, c.status)
		assert.Equal(t, c.status != Problem, report.Healthy, c.answer)
	}
}

func TestTracesThatCannotBeSentAreOnlyAWarning(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	f.Env["OTEL_EXPORTER_OTLP_ENDPOINT"] = "http://" + testkit.FreeAddr(t)
	expect(t, examine(t, f, nil), "settings.traces", OK)
	report := examine(t, f, testkit.Env{"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"})
	assert.Contains(t, expect(t, report, "settings.traces", Warning).Message, "OTEL_EXPORTER_OTLP_PROTOCOL")
	assert.True(t, report.Healthy)
}
