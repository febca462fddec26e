package live

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks/evidence"
)

var (
	stopScript    = script("job", "post", "stop")
	collectScript = script("job", "post", "collect")
	expireScript  = script("job", "expire")
)

// ErrSettled says that a search thought doubtful has an outcome after all, so its job was not stopped.
var ErrSettled = errors.New("the search has an outcome after all")

// stopCause is a stopped job's error as Redis keeps it: with its private cause, for an operator in another process.
type stopCause struct {
	*evidence.Error
	Private string `json:"private,omitzero"`
}

func (c stopCause) restored() *evidence.Error {
	if c.Private == "" {
		return c.Error
	}
	return c.Because(errors.New(c.Private))
}

// Stop gives an active job the State, Error and Doubtful of job, and reports whether it did. With a token, it does so
// only while that lease holds its step.
func (j *Jobs) Stop(ctx context.Context, job *evidence.Job, token string) (stopped bool, err error) {
	_, step := ParseToken(token)
	args := []string{string(job.State), encode(stopCause{job.Error, evidence.PrivateCause(job.Error)}), encode(job.Doubtful), string(step), token}
	for _, search := range job.Doubtful {
		args = append(args, search.ID)
	}
	reply, err := j.run(ctx, stopScript, job.ID, args...)
	if reply["answer"] == "settled" {
		return false, ErrSettled
	}
	return reply["answer"] == "stopped", err
}

// Collect ends a job whose evidence is stored, with job's Progress and Degraded. data is the evidence's JSON, which goes
// to those who wait and is not kept.
func (j *Jobs) Collect(ctx context.Context, job *evidence.Job, data []byte) error {
	_, err := j.run(ctx, collectScript, job.ID, encode(job.Progress), flag(job.Degraded), string(data))
	return err
}

// Drop removes a job from Redis now.
func (j *Jobs) Drop(ctx context.Context, id string) error {
	if err := j.redis.ZAdd(ctx, expiringKey, redis.Z{Member: id}).Err(); err != nil {
		return j.fault(err)
	}
	_, err := j.run(ctx, expireScript, id)
	return err
}
