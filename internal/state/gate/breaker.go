package gate

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const (
	// connectFailures is how many searches in a row must fail to connect before jobs are held back.
	connectFailures = 5
	// coolDown is how long jobs are held back before one is let through to try.
	coolDown = time.Minute
	// trialTime is how long other jobs wait for that one's answer.
	trialTime = 35 * time.Second
	// trialPoll is how often they ask whether it has come.
	trialPoll = 200 * time.Millisecond
)

// Breaker keeps a dead key or an unreachable provider from turning a backlog into empty evidence. While it is open,
// jobs that have sent nothing fail in a way that can be resumed.
type Breaker struct {
	redis *redis.Client
	store store.Store
	// fingerprint stands for the provider, endpoint and key, so that another key starts afresh.
	fingerprint string
	coolDown    time.Duration
}

// Trouble is a breaker's state. A copy in the store carries it from one embedded process to the next.
type Trouble struct {
	store.Versioned `redis:"-"`
	// Code is set while the breaker is open.
	Code evidence.Code `json:"code,omitzero" redis:"code"`
	// Until is when the next job may try, in Unix ms.
	Until    int64 `json:"until,omitzero"    redis:"until"`
	Failures int   `json:"failures,omitzero" redis:"failures"`
}

// NewBreaker returns the breaker of one provider, endpoint and key.
func NewBreaker(client *redis.Client, s store.Store, fingerprint string) *Breaker {
	return &Breaker{redis: client, store: s, fingerprint: fingerprint, coolDown: coolDown}
}

func (b *Breaker) key() string { return live.BreakerKey(b.fingerprint) }

// admit decides on the job ARGV[1]. It returns "clear", "shaky" (go, and report success), "wait" (another job's trial
// is under way) or the code to fail with. A job that is given the trial keeps it when it asks again.
var admit = redis.NewScript(`
local code, open_until, trial, trial_until, failures = unpack(redis.call('HMGET', KEYS[1], 'code', 'until', 'trial', 'trial_until', 'failures'))
if not code then return failures and 'shaky' or 'clear' end
if trial == ARGV[1] then return 'shaky' end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if trial and now < tonumber(trial_until) then return 'wait' end
if now < tonumber(open_until) then return code end
redis.call('HSET', KEYS[1], 'until', now + ARGV[2], 'trial', ARGV[1], 'trial_until', now + ARGV[3])
return 'shaky'`)

// Admit returns Held, or the error to stop a job with, if the job must not send its first search. shaky says that the
// breaker remembers trouble, which a good reply should Clear.
func (b *Breaker) Admit(ctx context.Context, job string) (shaky bool, err error) {
	answer, err := admit.Run(ctx, b.redis, []string{b.key()}, job, b.coolDown.Milliseconds(), trialTime.Milliseconds()).Text()
	switch {
	case err != nil:
		return false, queue.Fault(b.redis, err)
	case answer == "clear" || answer == "shaky":
		return answer == "shaky", nil
	case answer == "wait":
		return false, Held{Until: time.Now().Add(trialPoll)}
	}
	return false, evidence.Errorf(evidence.Code(answer),
		"other jobs' searches have just failed with %s, so this job sent nothing; one job a minute is let through to try", answer)
}

// trip counts ARGV[2] failures, and opens the breaker with the code ARGV[1] for ARGV[4] ms once there are ARGV[3].
var trip = redis.NewScript(`
if redis.call('HINCRBY', KEYS[1], 'failures', ARGV[2]) >= tonumber(ARGV[3]) then
  local time = redis.call('TIME')
  redis.call('HSET', KEYS[1], 'code', ARGV[1], 'until', time[1] * 1000 + math.floor(time[2] / 1000) + ARGV[4])
  redis.call('HDEL', KEYS[1], 'trial')
end
return 0`)

// Refused opens the breaker, after the provider refused the key or its quota.
func (b *Breaker) Refused(ctx context.Context, code evidence.Code) error {
	return b.count(ctx, code, connectFailures)
}

// Unreachable counts a search that made no connection.
func (b *Breaker) Unreachable(ctx context.Context, code evidence.Code) error {
	return b.count(ctx, code, 1)
}

func (b *Breaker) count(ctx context.Context, code evidence.Code, failures int) error {
	if err := trip.Run(ctx, b.redis, []string{b.key()}, string(code), failures, connectFailures, b.coolDown.Milliseconds()).Err(); err != nil {
		return queue.Fault(b.redis, err)
	}
	trouble, err := b.Trouble(ctx)
	if err != nil {
		return err
	}
	return store.Save(ctx, b.store, "providers/"+b.fingerprint, &trouble)
}

// Clear forgets all trouble.
func (b *Breaker) Clear(ctx context.Context) error {
	return errors.Join(queue.Fault(b.redis, b.redis.Del(ctx, b.key()).Err()), store.Save(ctx, b.store, "providers/"+b.fingerprint, &Trouble{}))
}

// Trouble returns the breaker's state.
func (b *Breaker) Trouble(ctx context.Context) (Trouble, error) {
	var trouble Trouble
	err := b.redis.HGetAll(ctx, b.key()).Scan(&trouble)
	return trouble, queue.Fault(b.redis, err)
}

// Recall gives a Redis that knows of no trouble what the store remembers.
func (b *Breaker) Recall(ctx context.Context) error {
	trouble, err := store.LoadOptional[Trouble](ctx, b.store, "providers/"+b.fingerprint)
	if err != nil || trouble == nil || trouble.Failures == 0 {
		return err
	}
	_, err = b.redis.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.HSetNX(ctx, b.key(), "failures", trouble.Failures)
		if trouble.Code != "" {
			pipe.HSetNX(ctx, b.key(), "code", string(trouble.Code))
			pipe.HSetNX(ctx, b.key(), "until", trouble.Until)
		}
		return nil
	})
	return queue.Fault(b.redis, err)
}
