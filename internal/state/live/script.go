package live

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Format is a job's from when one of its steps is leased. A worker of the first format would drop what it does not know
// of the step's result, or call it damage. Until then the job has the first format, and any worker may run it.
const Format = 2

//go:embed lua
var lua embed.FS

// script joins the fleet's keys, the prelude and the named files of lua/.
func script(names ...string) *redis.Script {
	source := fmt.Sprintf("local FIRST_FORMAT, FORMAT, RETENTION = %d, %d, %d\n", store.Format, Format, Retention.Milliseconds()) + luaKeys()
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
func (j *Jobs) run(ctx context.Context, script *redis.Script, id string, args ...string) (fields, error) {
	keys := []string{jobKey(id), stepsKey(id), resultsKey(id), checkpointKey(id), j.endChannel(id), j.progressChannel(id)}
	pairs, err := script.Run(ctx, j.redis, keys, append([]string{id}, args...)).StringSlice()
	if err != nil {
		return nil, j.fault(err)
	}
	reply := make(fields, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		reply[pairs[i]] = pairs[i+1]
	}
	switch reply["answer"] {
	case "forgotten":
		return nil, evidence.Forgotten(id)
	case "newer":
		return nil, evidence.Errorf(evidence.CodeHost, "job %s has format %s: %w", id, reply["format"], store.ErrNewerFormat)
	}
	return reply, nil
}

func (j *Jobs) fault(err error) error { return queue.Fault(j.redis, err) }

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
