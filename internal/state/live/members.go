package live

import (
	"context"
	"slices"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Worker is what a process says of itself with each heartbeat.
type Worker struct {
	ID        string        `json:"id"`
	Host      string        `json:"host"`
	Queues    []tasks.Queue `json:"queues"`
	StartedAt evidence.Time `json:"started_at"`
	// Provider, Fingerprint and SearchProblem are set by a worker that serves the search queue. SearchProblem is why
	// it can send nothing.
	Provider      string `json:"provider,omitzero"`
	Fingerprint   string `json:"fingerprint,omitzero"`
	SearchProblem string `json:"search_problem,omitzero"`
	// OddPath is a search worker's search.OddPath.
	OddPath string `json:"odd_path,omitzero"`
	// Settings are those that it uses and that the whole fleet should share, by variable. None is a secret.
	Settings map[string]string `json:"settings,omitempty"`
	// NetworkProblem is why it cannot reach the web just now.
	NetworkProblem string `json:"network_problem,omitzero"`
	// Witnesses are the hosts that last answered it, against which any worker may test its own network.
	Witnesses []Witness `json:"witnesses,omitempty"`
}

// Witness is a host that answered, with its port if that is not the usual one.
type Witness struct {
	Host string        `json:"host"`
	At   evidence.Time `json:"at"`
}

// Leave takes workers off the fleet's list.
func (j *Jobs) Leave(ctx context.Context, ids ...string) error {
	pipe := j.redis.Pipeline()
	pipe.ZRem(ctx, workersKey, ids)
	pipe.ZRem(ctx, browsersKey, ids)
	pipe.HDel(ctx, workerInfoKey, ids...)
	return j.fault(exec(ctx, pipe))
}

// Workers returns the workers whose heartbeats are alive.
func (j *Jobs) Workers(ctx context.Context) ([]Worker, error) {
	pipe := j.redis.Pipeline()
	now, seen, infos := pipe.Time(ctx), pipe.ZRangeWithScores(ctx, workersKey, 0, -1), pipe.HGetAll(ctx, workerInfoKey)
	if err := exec(ctx, pipe); err != nil {
		return nil, j.fault(err)
	}
	var workers []Worker
	for _, beat := range seen.Val() {
		var worker Worker
		id, _ := beat.Member.(string)
		if int64(beat.Score) > now.Val().Add(-j.Lifetime).UnixMilli() && decodeField(infos.Val()[id], &worker) == nil {
			workers = append(workers, worker)
		}
	}
	return workers, nil
}

// Unserved returns the queues that no live worker serves.
func (j *Jobs) Unserved(ctx context.Context) ([]tasks.Queue, error) {
	workers, err := j.Workers(ctx)
	return slices.DeleteFunc(tasks.Queues(), func(queue tasks.Queue) bool {
		return slices.ContainsFunc(workers, func(worker Worker) bool { return slices.Contains(worker.Queues, queue) })
	}), err
}
