package job

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// Watch hears of one job's changes. Pub/sub can lose a message, so its owner must also poll.
type Watch struct {
	// Changed has a value whenever the job is worth another look, which includes each time the subscription begins.
	Changed chan struct{}

	events    *events
	channel   string
	progress  bool
	collected atomic.Pointer[string]
}

// events shares one pub/sub connection among a process's watches.
type events struct {
	redis *redis.Client
	// subscribing keeps SUBSCRIBE and UNSUBSCRIBE in the order of the changes to watches.
	subscribing sync.Mutex
	pubsub      *redis.PubSub

	mu      sync.Mutex
	watches map[string][]*Watch
}

// channel names a job's channel. A message is empty for progress, "stopped", or the collected evidence. Channels span
// a server's databases, and each database may be a fleet with a store of its own.
func (e *events) channel(id string) string {
	return "refleet:events:" + strconv.Itoa(e.redis.Options().DB) + ":" + id
}

// Watch starts listening to a job: to its end, and with progress also to each step.
func (b *Board) Watch(ctx context.Context, id string, progress bool) *Watch {
	e := &b.events
	watch := &Watch{Changed: make(chan struct{}, 1), events: e, channel: e.channel(id), progress: progress}
	e.subscribing.Lock()
	defer e.subscribing.Unlock()
	if e.pubsub == nil {
		e.pubsub = e.redis.Subscribe(ctx)
		go e.deliver(e.pubsub.ChannelWithSubscriptions())
	}
	e.update(watch.channel, func(watches []*Watch) []*Watch { return append(watches, watch) })
	_ = e.pubsub.Subscribe(context.WithoutCancel(ctx), watch.channel) // The library subscribes again when it reconnects.
	return watch
}

// Collected returns the job's evidence if its announcement was heard, which saves reading it from the store.
func (w *Watch) Collected() (string, bool) {
	data := w.collected.Load()
	if data == nil {
		return "", false
	}
	return *data, true
}

// PollInterval is how long to wait for Changed before looking anyway. It grows with the number of jobs watched, so
// that a large batch polls Redis no harder than a small one.
func (w *Watch) PollInterval() time.Duration {
	w.events.mu.Lock()
	defer w.events.mu.Unlock()
	return max(time.Second, time.Duration(len(w.events.watches))*10*time.Millisecond)
}

// Close stops listening.
func (w *Watch) Close() {
	e := w.events
	e.subscribing.Lock()
	defer e.subscribing.Unlock()
	left := e.update(w.channel, func(watches []*Watch) []*Watch {
		return slices.DeleteFunc(watches, func(other *Watch) bool { return other == w })
	})
	if left == 0 {
		_ = e.pubsub.Unsubscribe(context.Background(), w.channel)
	}
}

func (e *events) update(channel string, change func([]*Watch) []*Watch) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.watches == nil {
		e.watches = map[string][]*Watch{}
	}
	watches := change(e.watches[channel])
	if e.watches[channel] = watches; len(watches) == 0 {
		delete(e.watches, channel)
	}
	return len(watches)
}

// deliver runs until close.
func (e *events) deliver(received <-chan any) {
	for event := range received {
		switch event := event.(type) {
		case *redis.Subscription:
			e.wake(event.Channel, event.Kind)
		case *redis.Message:
			e.wake(event.Channel, event.Payload)
		}
	}
}

func (e *events) wake(channel, message string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, watch := range e.watches[channel] {
		if strings.HasPrefix(message, "{") {
			watch.collected.Store(&message)
		}
		if message != "" || watch.progress {
			select {
			case watch.Changed <- struct{}{}:
			default:
			}
		}
	}
}

func (e *events) close() {
	e.subscribing.Lock()
	defer e.subscribing.Unlock()
	if e.pubsub != nil {
		_ = e.pubsub.Close()
	}
}
