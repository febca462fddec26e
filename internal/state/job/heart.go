package job

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

var beatScript = script("beat")

const (
	workersKey    = "refleet:workers"
	workerInfoKey = "refleet:worker-info"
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
}

// Heart vouches for the claims that a process is really running. One that it stops vouching for, for any reason, runs
// out and is redone.
type Heart struct {
	board *Board

	mu       sync.Mutex
	running  map[string]bool
	finished []string
	lastBeat int64
}

// Pulse is what a heartbeat learns.
type Pulse struct {
	// Sweeper says that this worker is the fleet's sweeper until a little after its next beat.
	Sweeper bool
	// LostWrites says that Redis was wiped or rolled back since this worker's last beat.
	LostWrites bool
	// Steady says that Redis has been up and whole for long enough to judge a worker dead.
	Steady bool
}

// NewHeart returns a heart that has not yet beaten.
func (b *Board) NewHeart() *Heart { return &Heart{board: b, running: map[string]bool{}} }

// Hold vouches for a token from now on. Call it before Board.Claim, whose reply may be lost.
func (h *Heart) Hold(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.running[token] = true
}

// Release stops vouching for a token. A claim that is not finished runs out, and the sweeper redoes its step.
func (h *Heart) Release(token string, finished bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.running, token)
	if finished {
		h.finished = append(h.finished, token)
	}
}

// Beat renews the claims. It must not be called concurrently.
func (h *Heart) Beat(ctx context.Context, worker Worker) (Pulse, error) {
	h.mu.Lock()
	args := []string{worker.ID, encode(worker), strconv.FormatInt(h.lastBeat, 10), millis(h.board.Lifetime), strconv.Itoa(len(h.running))}
	args = append(slices.AppendSeq(args, maps.Keys(h.running)), h.finished...)
	reported := len(h.finished)
	h.mu.Unlock()

	reply, err := beatScript.Run(ctx, h.board.redis, nil, args).Int64Slice()
	if err != nil {
		return Pulse{}, h.board.fault(err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastBeat, h.finished = reply[0], slices.Delete(h.finished, 0, reported)
	return Pulse{Sweeper: reply[1] == 1, LostWrites: reply[2] == 1, Steady: reply[3] == 1}, nil
}

// Leave takes workers off the fleet's list.
func (b *Board) Leave(ctx context.Context, ids ...string) error {
	pipe := b.redis.Pipeline()
	pipe.ZRem(ctx, workersKey, ids)
	pipe.HDel(ctx, workerInfoKey, ids...)
	return b.fault(exec(ctx, pipe))
}

// Workers returns the workers whose heartbeats are alive.
func (b *Board) Workers(ctx context.Context) ([]Worker, error) {
	pipe := b.redis.Pipeline()
	now, seen, infos := pipe.Time(ctx), pipe.ZRangeWithScores(ctx, workersKey, 0, -1), pipe.HGetAll(ctx, workerInfoKey)
	if err := exec(ctx, pipe); err != nil {
		return nil, b.fault(err)
	}
	var workers []Worker
	for _, beat := range seen.Val() {
		var worker Worker
		id, _ := beat.Member.(string)
		if int64(beat.Score) > now.Val().Add(-b.Lifetime).UnixMilli() && decodeField(infos.Val()[id], &worker) == nil {
			workers = append(workers, worker)
		}
	}
	return workers, nil
}

// Unserved returns the queues that no live worker serves.
func (b *Board) Unserved(ctx context.Context) ([]tasks.Queue, error) {
	workers, err := b.Workers(ctx)
	return slices.DeleteFunc(tasks.Queues(), func(queue tasks.Queue) bool {
		return slices.ContainsFunc(workers, func(worker Worker) bool { return slices.Contains(worker.Queues, queue) })
	}), err
}
