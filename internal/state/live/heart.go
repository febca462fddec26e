package live

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"

	"example.com/refleet/tasks"
)

var beatScript = script("beat")

// Heart vouches for the leases that a process is really running. One that it stops vouching for, for any reason, runs
// out and is redone.
type Heart struct {
	jobs *Jobs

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
	// Mixed says that a worker of the first release is alive.
	Mixed bool
}

// NewHeart returns a heart that has not yet beaten.
func (j *Jobs) NewHeart() *Heart { return &Heart{jobs: j, running: map[string]bool{}} }

// Hold vouches for a token from now on. Call it before Jobs.Take, whose reply may be lost.
func (h *Heart) Hold(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.running[token] = true
}

// Release stops vouching for a token. A lease that is not finished runs out, and the sweeper redoes its step.
func (h *Heart) Release(token string, finished bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.running, token)
	if finished {
		h.finished = append(h.finished, token)
	}
}

// Beat renews the leases, and tells the queues whether the fleet is mixed. It must not be called concurrently.
func (h *Heart) Beat(ctx context.Context, worker Worker) (Pulse, error) {
	h.mu.Lock()
	args := []string{
		worker.ID, encode(worker), strconv.FormatInt(h.lastBeat, 10), millis(h.jobs.Lifetime),
		flag(slices.Contains(worker.Queues, tasks.Render)), strconv.Itoa(len(h.running)),
	}
	args = append(slices.AppendSeq(args, maps.Keys(h.running)), h.finished...)
	reported := len(h.finished)
	h.mu.Unlock()

	reply, err := beatScript.Run(ctx, h.jobs.redis, nil, args).Int64Slice()
	if err != nil {
		return Pulse{}, h.jobs.fault(err)
	}
	pulse := Pulse{Sweeper: reply[1] == 1, LostWrites: reply[2] == 1, Steady: reply[3] == 1, Mixed: reply[4] == 1}
	h.jobs.queues.SetMixed(pulse.Mixed)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastBeat, h.finished = reply[0], slices.Delete(h.finished, 0, reported)
	return pulse, nil
}
