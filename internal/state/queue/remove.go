package queue

import (
	"context"
	"strings"

	"example.com/refleet/tasks"
)

// keysPerScan is how many keys one step of a walk over Redis looks at.
const keysPerScan = 1000

var removeScript = script("lanes", "site", "remove")

// Remove deletes the tasks of the chosen jobs, from any run. It walks Redis's keys once, whatever the number of jobs.
func (q *Queues) Remove(ctx context.Context, chosen func(job string) bool) error {
	keys := q.redis.Scan(ctx, 0, key("*", "t:*"), keysPerScan).Iterator()
	for name := range keys.Vals(ctx) {
		_, id, _ := strings.Cut(name, "}:t:")
		if task, ok := tasks.ParseID(id); ok && chosen(task.Job) {
			// The script has no use for a site's limits.
			if err := removeScript.Run(ctx, q.redis, nil, 0, 0, string(task.Step.Queue()), id).Err(); err != nil {
				return Fault(q.redis, err)
			}
		}
	}
	return Fault(q.redis, keys.Err())
}
