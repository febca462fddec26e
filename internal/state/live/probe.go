package live

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// Probe tries what jobs need of Redis beyond an answer, and changes nothing. A Redis that is full or a replica refuses
// the write, although its key is never there. A user with no right to channels is refused the message.
func (j *Jobs) Probe(ctx context.Context) (writing, publishing error) {
	pipe := j.redis.Pipeline()
	write, publish := pipe.SetXX(ctx, probeKey, "", 0), pipe.Publish(ctx, j.endChannel("probe"), "")
	_, err := pipe.Exec(ctx)
	if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
		return j.fault(err), nil
	}
	return j.fault(write.Err()), j.fault(publish.Err())
}
