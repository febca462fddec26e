package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"example.com/refleet/internal/state/queue"
)

// These report a Redis that is down or frozen within 5 s, both tries together, unless the URL's own options say otherwise.
const (
	redisTimeout = 2 * time.Second
	// redisRetries is enough for a connection that went stale. Every script is safe to run twice.
	redisRetries = 1
)

// The library's own messages may quote a password.
var (
	errRedisURL    = errors.New("REDIS_URL must be a URL such as redis://127.0.0.1:6379 or rediss://:password@host:6380/0")
	errSentinelURL = errors.New("REDIS_URL with master_name must be a URL such as " +
		"redis://sentinel-1:26379/0?master_name=refleet&addr=sentinel-2:26379&password=secret, with its values percent-encoded")
)

// parseRedisURL reads the address of one Redis or, if it has master_name, of the Sentinels that know the primary.
func parseRedisURL(address string) (queue.Connect, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, errRedisURL
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	switch {
	case !query.Has("master_name"):
		return direct(address)
	case err != nil: // The library would go on without the value that it cannot read.
		return nil, errSentinelURL
	}
	return throughSentinels(address)
}

func direct(address string) (queue.Connect, error) {
	o, err := redis.ParseURL(address)
	if err != nil {
		return nil, errRedisURL
	}
	o.DialTimeout, o.ReadTimeout, o.MaxRetries = cmp.Or(o.DialTimeout, redisTimeout), cmp.Or(o.ReadTimeout, redisTimeout), cmp.Or(o.MaxRetries, redisRetries)
	o.DialerRetries, o.ContextTimeoutEnabled, o.Protocol, o.DisableIdentity = 1, true, 2, true
	smallUnlessSet(&o.ReadBufferSize, &o.WriteBufferSize, &o.PipelineReadBufferSize, &o.PipelineWriteBufferSize)
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return queue.Direct(*o), nil
}

func throughSentinels(address string) (queue.Connect, error) {
	o, err := redis.ParseFailoverURL(address)
	switch {
	case err != nil || o.MasterName == "":
		return nil, errSentinelURL
	case o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly:
		return nil, errors.New("REDIS_URL must not have replica_only, route_by_latency or route_randomly: only the primary is used")
	}
	o.DialTimeout, o.ReadTimeout, o.MaxRetries = cmp.Or(o.DialTimeout, redisTimeout), cmp.Or(o.ReadTimeout, redisTimeout), cmp.Or(o.MaxRetries, redisRetries)
	o.DialerRetries, o.ContextTimeoutEnabled, o.Protocol, o.DisableIdentity = 1, true, 2, true
	smallUnlessSet(&o.ReadBufferSize, &o.WriteBufferSize, &o.PipelineReadBufferSize, &o.PipelineWriteBufferSize)
	return func(poolSize int) *redis.Client {
		own := *o
		own.PoolSize = cmp.Or(poolSize, own.PoolSize)
		client := redis.NewFailoverClient(&own)
		client.AddHook(unknownPrimary(o.MasterName))
		return client
	}, nil
}

// smallUnlessSet sizes buffers for nearly any command or reply. The library's own sizes make up a third of a worker's heap.
func smallUnlessSet(buffers ...*int) {
	for _, size := range buffers {
		*size = cmp.Or(*size, 8<<10)
	}
}

// unknownPrimary is a hook for Sentinels that do not know this name. The library fails the command with their answer,
// redis.Nil, which its caller would take for a key that does not exist.
type unknownPrimary string

func (name unknownPrimary) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := next(ctx, network, addr)
		if errors.Is(err, redis.Nil) {
			return nil, fmt.Errorf("no Sentinel that answers knows the master_name %q", string(name))
		}
		return conn, err
	}
}

func (unknownPrimary) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (unknownPrimary) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
