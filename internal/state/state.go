// Package state connects to what holds a job: Redis for work in flight, and a store for what must last. It knows
// nothing of the web.
package state

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Mode is how processes share their state.
type Mode int

// The modes.
const (
	// Fleet is one Redis and one bucket for all processes.
	Fleet Mode = iota
	// Folder is the embedded mode: one directory for all processes, and a Redis in each.
	Folder
)

// Config says where the state is.
type Config struct {
	Mode     Mode
	RedisURL string
	// S3 is a Fleet's store, and Dir a Folder's.
	S3  store.S3Config
	Dir string
}

// State is the open connections, and the records behind them.
type State struct {
	Mode  Mode
	Redis *redis.Client
	Store store.Store
	// Dir is Store when that is a directory, and nil in a fleet.
	Dir     *store.Dir
	Archive *archive.Archive
	Ledger  *ledger.Ledger
	Queues  *queue.Queues
	Live    *live.Jobs
}

// Validate reports every bad value, under the name of its setting.
func (c Config) Validate() error {
	_, err := parseRedisURL(c.RedisURL)
	if c.Mode == Fleet {
		err = errors.Join(err, c.S3.Validate())
	}
	return err
}

// Open returns the state that config names. It connects on first use.
func Open(config Config) (*State, error) {
	if err := config.Validate(); err != nil {
		return nil, evidence.Errorf(evidence.CodeConfig, "%w", err)
	}
	s := State{Mode: config.Mode}
	if config.Mode == Folder {
		s.Dir = store.NewDir(config.Dir)
		s.Store = s.Dir
	} else {
		bucket, err := store.NewS3(config.S3)
		if err != nil {
			return nil, evidence.Errorf(evidence.CodeConfig, "S3_ENDPOINT: %w", err)
		}
		s.Store = bucket
	}
	connect, _ := parseRedisURL(config.RedisURL)
	s.connect(connect)
	return &s, nil
}

// connect gives a state that has its store all the rest.
func (s *State) connect(connect queue.Connect) {
	s.Redis = connect(0)
	s.Archive, s.Ledger, s.Queues = archive.New(s.Store), ledger.New(s.Store), queue.New(s.Redis, connect)
	s.Live = live.New(s.Redis, s.Queues)
}

// PingRedis reports whether Redis answers.
func (s *State) PingRedis(ctx context.Context) error {
	return queue.Fault(s.Redis, s.Redis.Ping(ctx).Err())
}

// Close ends the connections.
func (s *State) Close() {
	s.Live.Close()
	_ = s.Redis.Close()
	s.Store.Close()
}
