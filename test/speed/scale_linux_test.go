package speed

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

// batch returns JSON Lines of new jobs.
func batch(b *testing.B, request evidence.Request, jobs int) string {
	var lines strings.Builder
	for range jobs {
		lines.WriteString(encode(b, afresh(request)) + "\n")
	}
	return lines.String()
}

func BenchmarkBatch(b *testing.B) {
	for mode, start := range map[string]func(testing.TB) *fleet.Fleet{"servers": fleet.OnServers, "embedded": fleet.Embedded} {
		for _, jobs := range []int{200, 2000} {
			b.Run(fmt.Sprint(mode, "/", jobs), func(b *testing.B) {
				f := start(b)
				if fleet.Program(b, "enqueue"); f.Redis != nil {
					f.StartWorker(b)
				}
				request := fleet.Request("", "query")
				for b.Loop() {
					enqueue(b, f, batch(b, request, jobs), "research")
				}
			})
		}
	}
}

func usageOf(b *testing.B, worker *fleet.Worker) (residentMiB, cpuSeconds float64) {
	process, err := procfs.NewProc(worker.Pid)
	require.NoError(b, err)
	stat, err := process.Stat()
	require.NoError(b, err)
	return float64(stat.ResidentMemory()) / (1 << 20), stat.CPUTime()
}

func BenchmarkIdleWorker(b *testing.B) {
	worker := fleet.OnServers(b).StartWorker(b)
	_, before := usageOf(b, worker)
	for b.Loop() {
		time.Sleep(30 * time.Second)
	}
	resident, after := usageOf(b, worker)
	b.ReportMetric(resident, "MiB")
	b.ReportMetric(100*(after-before)/b.Elapsed().Seconds(), "%core")
}

// BenchmarkMemoryOverManyImages reports a worker's size after each fifth of 20,400 images.
func BenchmarkMemoryOverManyImages(b *testing.B) {
	const jobsAtOnce, parts = 340, 5
	f, job := fleet.OnServers(b), shape{"pictures", 12, 1 << 10, 400}
	worker, request := f.StartWorker(b), job.publish(b, f.Web)
	for b.Loop() {
		for part := range parts {
			enqueue(b, f, batch(b, request, jobsAtOnce), "research")
			resident, _ := usageOf(b, worker)
			b.ReportMetric(resident, fmt.Sprintf("MiB@%05d", (part+1)*jobsAtOnce*job.pages))
		}
	}
}
