package doctor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
)

// agreement compares the settings that a fleet must share.
func (e examination) agreement(members []live.Worker) []Finding {
	users := map[string]usersByValue{}
	for _, member := range members {
		for setting, value := range member.Settings {
			if users[setting] == nil {
				users[setting] = usersByValue{}
			}
			users[setting][value] = append(users[setting][value], member)
		}
	}
	var findings []Finding
	for _, setting := range slices.Sorted(maps.Keys(users)) {
		if len(users[setting]) > 1 {
			findings = append(findings, disagreement(setting, users[setting]))
		}
	}
	own, buckets := cmp.Or(e.Client.S3.Bucket, store.DefaultBucket), users["S3_BUCKET"]
	if e.Client.S3.Endpoint != "" && len(buckets) > 0 && buckets[own] == nil {
		findings = append(findings, found("workers.same_bucket", Problem, "this host's S3_BUCKET is %s, which no worker uses: %s", own, buckets).mend(
			"Give this host the workers' S3_BUCKET, or the REDIS_URL of the fleet that uses its own."))
	}
	if len(findings) == 0 && len(users) > 0 {
		return []Finding{found("workers.settings", OK, "the workers that state their bucket and limits agree on them")}
	}
	return findings
}

// usersByValue groups workers by their value of one setting.
type usersByValue map[string][]live.Worker

// String names each value with its workers.
func (u usersByValue) String() string {
	var groups []string
	for _, value := range slices.Sorted(maps.Keys(u)) {
		groups = append(groups, value+" on "+name(u[value]))
	}
	return strings.Join(groups, "; ")
}

func disagreement(setting string, users usersByValue) Finding {
	const differ = "workers differ in %s: %s"
	switch setting {
	case "S3_BUCKET":
		return found("workers.same_bucket", Problem, differ, setting, users).mend(
			"Stop the workers that have the wrong one: they cannot see the others' evidence, nor which searches were paid for. Keep both buckets.")
	case "S3_ENDPOINT":
		return found("workers.same_store", Warning, differ, setting, users).mend(
			"Unless these are addresses of one store, stop the workers that have the wrong one: they cannot see which searches were paid for.")
	}
	return found("workers.same_limits", Warning, differ, setting, users).mend(
		"Each worker holds the fleet to its own value. Unless a change is being rolled out, give them all the same and restart them.")
}
