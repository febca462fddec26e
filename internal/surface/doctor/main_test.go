package doctor

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// publicAddr is only ever an answer: nothing connects to it.
const publicAddr = "93.184.215.14"

// dnsServer gives every name the IPv4 address answer, or says that it does not exist if that is empty.
func dnsServer(t *testing.T, answer string) string {
	t.Helper()
	if answer == "" {
		return testkit.DNS(t, dnsmessage.RCodeNameError, netip.Addr{})
	}
	return testkit.DNS(t, dnsmessage.RCodeSuccess, netip.MustParseAddr(answer))
}

// examine runs the doctor on a fleet, with a sound DNS server unless changes name another.
func examine(t *testing.T, f *fleet.Fleet, changes testkit.Env) Report {
	t.Helper()
	env := f.Env.With(testkit.Env{"REFLEET_DNS_SERVERS": dnsServer(t, publicAddr)}).With(changes)
	before := f.Web.Searches()
	report := Examine(t.Context(), env.Get, testkit.Deadline)
	assert.Equal(t, before, f.Web.Searches(), "the doctor sent a search")
	for _, finding := range report.Findings {
		assert.Equal(t, finding.Status == Problem || finding.Status == Warning, finding.Remedy != "", "%+v", finding)
	}
	return report
}

// checks returns the names of the findings that have a status.
func checks(report Report, status Status) []string {
	var names []string
	for _, finding := range report.Findings {
		if finding.Status == status {
			names = append(names, finding.Check)
		}
	}
	return names
}

// expect returns the report's finding of a check with a status.
func expect(t *testing.T, report Report, check string, status Status) Finding {
	t.Helper()
	for _, finding := range report.Findings {
		if finding.Check == check && finding.Status == status {
			return finding
		}
	}
	require.Failf(t, "a finding is missing", "no %s of %s in %+v", status, check, report.Findings)
	return Finding{}
}
