// Package job keeps jobs in flight in Redis: their records, claims, step results and checkpoints. Nothing here is
// needed to pay at most once or to serve evidence; Recall rebuilds a job from the store when Redis has lost it.
//
//	refleet:job:<id>           hash: state, run, error, and the submission
//	refleet:steps:<id>         hash: all that the planner reads, with each step's claim and attempt
//	refleet:results:<id>       hash: the records of pages and images, read only at assembly
//	refleet:checkpoint:<id>    the searches, written under WATCH
//	refleet:index:*            job lists, ordered by time of submission
//	refleet:leases             the tokens of claims, scored by when their heartbeat runs out
package job

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	// DefaultLifetime is how long a worker may be silent before it counts as dead. It beats four times in that span.
	DefaultLifetime = 8 * time.Second
	// retention is how long a job that has ended stays in Redis. A doubtful one stays until it is retried.
	retention = 7 * 24 * time.Hour
)

// Board holds the jobs of one fleet.
type Board struct {
	// Lifetime is DefaultLifetime outside tests. It must be the same in all of a fleet, and set before first use.
	Lifetime time.Duration

	redis   *redis.Client
	queues  *queue.Queues
	archive *archive.Archive
	ledger  *ledger.Ledger
	// dir is set in the embedded mode, where processes share a directory and no Redis.
	dir    *store.Dir
	events events
	owners owners
}

// NewBoard returns the board in client's Redis, backed by s.
func NewBoard(client *redis.Client, queues *queue.Queues, s store.Store) *Board {
	dir, _ := s.(*store.Dir)
	board := &Board{
		Lifetime: DefaultLifetime,
		redis:    client, queues: queues, archive: archive.New(s), ledger: ledger.New(s), dir: dir, events: events{redis: client},
	}
	board.owners.ctx, board.owners.release = context.WithCancel(context.Background())
	return board
}

// Close ends the board's subscriptions and lets go of its locks.
func (b *Board) Close() {
	b.owners.close()
	b.events.close()
}

func jobKey(id string) string        { return "refleet:job:" + id }
func stepsKey(id string) string      { return "refleet:steps:" + id }
func checkpointKey(id string) string { return "refleet:checkpoint:" + id }

//go:embed lua
var lua embed.FS

// script joins the prelude and the named files of lua/.
func script(names ...string) *redis.Script {
	source := fmt.Sprintf("local FORMAT, RETENTION = %d, %d\n", store.Format, retention.Milliseconds())
	for _, name := range append([]string{"prelude"}, names...) {
		text, err := lua.ReadFile("lua/" + name + ".lua")
		if err != nil {
			panic(err)
		}
		source += string(text)
	}
	return redis.NewScript(source)
}

// fields is a hash, or a script's answer in the same form.
type fields map[string]string

func (f fields) number(name string) int64 {
	number, _ := strconv.ParseInt(f[name], 10, 64)
	return number
}

// each visits the fields named "kind:…".
func (f fields) each(kind string, visit func(name, value string)) {
	for field, value := range f {
		if name, ok := strings.CutPrefix(field, kind+":"); ok {
			visit(name, value)
		}
	}
}

// zip pairs the names given to HMGET with its answer.
func zip(names []string, reply *redis.SliceCmd) fields {
	zipped := make(fields, len(names))
	for i, value := range reply.Val() {
		zipped[names[i]], _ = value.(string)
	}
	return zipped
}

// exec sends a pipeline in which a missing key is no fault.
func exec(ctx context.Context, pipe redis.Pipeliner) error {
	commands, _ := pipe.Exec(ctx)
	for _, command := range commands {
		if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
	}
	return nil
}

// run runs a script about one job.
func (b *Board) run(ctx context.Context, script *redis.Script, id string, args ...string) (fields, error) {
	keys := []string{jobKey(id), stepsKey(id), "refleet:results:" + id, checkpointKey(id), b.events.channel(id)}
	pairs, err := script.Run(ctx, b.redis, keys, append([]string{id}, args...)).StringSlice()
	if err != nil {
		return nil, b.fault(err)
	}
	reply := make(fields, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		reply[pairs[i]] = pairs[i+1]
	}
	if reply["verdict"] == "newer" {
		return nil, evidence.Errorf(evidence.CodeHost, "job %s has format %s: %w", id, reply["format"], store.ErrNewerFormat)
	}
	return reply, nil
}

func (b *Board) fault(err error) error { return queue.Fault(b.redis, err) }

// encode is for Refleet's own types, which always have a JSON form once stray bytes in messages are replaced.
func encode[T any](value T) string {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}

func millis(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}
