package queue

import (
	"cmp"

	"github.com/redis/go-redis/v9"
)

// Connect makes a client that shares nothing with any other, so that each follows a failover by itself. A poolSize of
// 0 is the configured one.
type Connect func(poolSize int) *redis.Client

// Direct connects to the one server that options name.
func Direct(options redis.Options) Connect {
	return func(poolSize int) *redis.Client {
		own := options
		own.PoolSize = cmp.Or(poolSize, own.PoolSize)
		return redis.NewClient(&own)
	}
}

// Server tells an operator where a client leads. It holds no password.
func Server(client *redis.Client) string {
	if addr := client.Options().Addr; addr != "FailoverClient" { // The library's word for an address that may change.
		return addr
	}
	return "the Sentinels' primary"
}
