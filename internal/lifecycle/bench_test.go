//go:build unix

package lifecycle

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/audit"
	"example.com/refleet/tasks/evidence"
)

// BenchmarkStore times the operations whose cost may go with the size of the store, without the wait for writers. Each
// uses up what it erases, so run it with -benchtime 1x.
func BenchmarkStore(b *testing.B) {
	for _, c := range []struct {
		name string
		open func(testing.TB) *stock
		jobs int
	}{{"folder", inFolder, 100}, {"folder", inFolder, 1000}, {"folder", inFolder, 10_000}, {"bucket", inBucket, 100}, {"bucket", inBucket, 1000}} {
		b.Run(fmt.Sprint(c.name, "-", c.jobs), func(b *testing.B) {
			s, ctx := c.open(b), b.Context()
			s.fill(c.jobs)
			measure := func(name string, operation func() error) {
				b.Run(name, func(b *testing.B) {
					before := cpuTime(b)
					for b.Loop() {
						require.NoError(b, operation())
					}
					b.ReportMetric((cpuTime(b)-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
				})
			}
			for _, turn := range []string{"-first", "-again"} {
				if c.name == "folder" {
					measure("list"+turn, func() error { return errorOf(s.List(ctx, evidence.JobFilter{Limit: 50})) })
				}
				measure("usage"+turn, func() error { return errorOf(s.ledger.Usage(ctx, evidence.UsageFilter{Scope: "scope 1"})) })
			}
			measure("verify", func() error { return errorOf(audit.Verify(ctx, s.state.Store, nth(0).Request.ID())) })
			measure("forget-one", func() error { return errorOf(s.Forget(ctx, []string{nth(0).Request.ID()}, false)) })
			measure("forget-a-tenth", func() error { return errorOf(s.ForgetScope(ctx, "scope 1", false)) })
			measure("prune", func() error { return errorOf(s.Prune(ctx, PruneOptions{Grace: time.Hour})) })
		})
	}
}

// cpuTime is this process's, and so leaves out MinIO's.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
