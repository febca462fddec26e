package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/surface/doctor"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
)

func TestDoctorPrintsItsReportTwice(t *testing.T) {
	t.Parallel()
	// Nothing answers at this web's DNS server. The flag sets the fleet's settings aside.
	env := fakeweb.Start(t).Env.With(testkit.Env{"REDIS_URL": "redis://" + testkit.FreeAddr(t), "S3_BUCKET": "of-the-fleet"})
	var stdout, stderr strings.Builder
	status := run(t.Context(), []string{"doctor", "--data-dir", t.TempDir()}, env.Get, strings.NewReader(""), &stdout, &stderr)

	assert.Equal(t, exitFailed, status)
	report := printed[doctor.Report](t, stdout.String())
	assert.Equal(t, "embedded", report.Mode)
	assert.Equal(t, 1, report.Count(doctor.Problem))
	assert.Contains(t, stderr.String(), "problem  dns.answer: ")
	for _, finding := range report.Findings {
		assert.Contains(t, stderr.String(), finding.Message)
		assert.Contains(t, stderr.String(), finding.Remedy)
	}
	assert.NotContains(t, stdout.String()+stderr.String(), fakeweb.Key)
}
