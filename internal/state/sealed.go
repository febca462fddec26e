package state

import (
	"context"
	"iter"
	"net"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/state/store"
)

// Sealed returns a state that is connected to nothing. Every use of its store or its Redis fails with refusal.
func Sealed(refusal error) *State {
	s := State{Store: seal{refusal}}
	s.connect(queue.Direct(redis.Options{
		Limiter: seal{refusal},
		Dialer:  func(context.Context, string, string) (net.Conn, error) { return nil, refusal }, // Pub/sub asks no Limiter.
	}))
	return &s
}

// seal is a store.Store, and a redis.Limiter, that allows nothing.
type seal struct{ refusal error }

func (s seal) Allow() error     { return s.refusal }
func (seal) ReportResult(error) {}

func (s seal) Prepare(context.Context) error                      { return s.refusal }
func (s seal) Ping(context.Context) error                         { return s.refusal }
func (s seal) Get(context.Context, string) ([]byte, error)        { return nil, s.refusal }
func (s seal) Put(context.Context, string, store.Object) error    { return s.refusal }
func (s seal) Create(context.Context, string, store.Object) error { return s.refusal }
func (s seal) Delete(context.Context, string) error               { return s.refusal }
func (s seal) Move(context.Context, string, string) error         { return s.refusal }
func (seal) MovesInOneStep() bool                                 { return false }
func (seal) Close()                                               {}

func (s seal) List(ctx context.Context, folder string) iter.Seq2[store.Listed, error] {
	return s.ListPrefix(ctx, folder, "")
}

func (s seal) ListPrefix(context.Context, string, string) iter.Seq2[store.Listed, error] {
	return func(yield func(store.Listed, error) bool) { yield(store.Listed{}, s.refusal) }
}
