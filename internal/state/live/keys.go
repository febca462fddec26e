package live

import (
	"fmt"
	"strconv"

	"example.com/refleet/internal/state/queue"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Every key of Refleet's own is here; asynq's, and those that its scripts read, are in package queue. Workers of two
// releases share one Redis during an upgrade, so no name or field may change its meaning.
const (
	// leasesKey scores each lease's token by when its heartbeat runs out.
	leasesKey = "refleet:leases"
	// pulseKey holds the last heartbeat, since when there has been no gap, and who sweeps.
	pulseKey = "refleet:pulse"
	// workersKey scores each worker by its last heartbeat, and workerInfoKey holds what it says of itself.
	workersKey    = "refleet:workers"
	workerInfoKey = "refleet:worker-info"
	// laneWorkersKey is workersKey without those of the first release, which know nothing of a queue's lanes.
	laneWorkersKey = "refleet:lane-workers"
	// browsersKey scores each worker that serves the render queue by when its heartbeat runs out.
	browsersKey = "refleet:browsers"
	// expiringKey scores each job that has ended by when it leaves Redis.
	expiringKey = "refleet:expiring"
	// doubtfulKey is the set of jobs that need reconciliation and have not been retried.
	doubtfulKey = "refleet:doubtful"
	// relistedKey says for which run of Redis its lost jobs have been listed again. It goes when Redis loses writes.
	relistedKey = "refleet:recalled"
	// webhookKey is there while the fleet has a webhook. It says who keeps the outbox, and, as relistedKey does for jobs,
	// whether lost ends have been looked for.
	webhookKey = "refleet:webhook"
	// outboxKey scores each End that has yet to be posted by when it is due, and outboxEndsKey by when it happened.
	outboxKey     = "refleet:outbox"
	outboxEndsKey = "refleet:outbox-ends"
	// probeKey is never there.
	probeKey = "refleet:probe"

	// The indexes hold the Position of each job.
	allIndex      = "refleet:index:all"
	degradedIndex = "refleet:index:degraded"
)

func stateIndex(state evidence.JobState) string { return "refleet:index:state:" + string(state) }
func scopeIndex(scope string) string            { return "refleet:index:scope:" + scope }

// jobKey is a hash of the job's state, run, error, submission and trace.
func jobKey(id string) string { return "refleet:job:" + id }

// stepsKey is a hash of all that the planner reads, with each step's holder, attempt, site and delay.
func stepsKey(id string) string { return "refleet:steps:" + id }

// holderField is the field of stepsKey with the token of a step's lease.
func holderField(step tasks.Step) string { return "claim:" + string(step) }

// foundField is the field of stepsKey with the URL keys of a search's results.
func foundField(search string) string { return "found:" + search }

// resultsKey is a hash of the records of pages and images.
func resultsKey(id string) string { return "refleet:results:" + id }

// checkpointKey holds the job's searches, and is written under WATCH.
func checkpointKey(id string) string { return "refleet:checkpoint:" + id }

// endChannel announces a job's end, as "stopped" or as the collected evidence. It names the database, since channels span
// them all and each may be a fleet with a store of its own.
func (j *Jobs) endChannel(id string) string {
	return "refleet:events:" + strconv.Itoa(j.redis.Options().DB) + ":" + id
}

// progressChannel announces each step, apart from the end, so that those who only wait are not woken for it.
func (j *Jobs) progressChannel(id string) string { return j.endChannel(id) + ":progress" }

// RateKey is the list of a rate limit's latest turns.
func RateKey(name string) string { return "refleet:rate:" + name }

// GateKey is a note that all who search with one key share.
func GateKey(name, fingerprint string) string { return "refleet:gate:" + name + ":" + fingerprint }

// BreakerKey is the hash of a provider's trouble.
func BreakerKey(fingerprint string) string { return "refleet:provider:" + fingerprint }

// luaKeys gives scripts the fleet's keys. A job's own come with each call.
func luaKeys() (source string) {
	for _, key := range [][2]string{
		{"LEASES", leasesKey}, {"PULSE", pulseKey}, {"WORKERS", workersKey}, {"WORKER_INFO", workerInfoKey}, {"LANE_WORKERS", laneWorkersKey},
		{"WEBHOOK", webhookKey}, {"OUTBOX", outboxKey}, {"OUTBOX_ENDS", outboxEndsKey},
		{"EXPIRING", expiringKey}, {"DOUBTFUL", doubtfulKey}, {"RELISTED", relistedKey},
		{"ALL_JOBS", allIndex}, {"DEGRADED_JOBS", degradedIndex}, {"BY_STATE", stateIndex("")}, {"BY_SCOPE", scopeIndex("")},
		{"JOB", jobKey("")}, {"FORGOTTEN", queue.ForgottenPrefix}, {"BROWSERS", browsersKey}, {"RENDER_PAUSED", queue.PausedKey(tasks.Render)},
	} {
		source += fmt.Sprintf("local %s = %q\n", key[0], key[1])
	}
	return source
}
