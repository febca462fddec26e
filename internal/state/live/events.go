package live

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// leaveTogether is how many channels that nobody listens to may wait for the next word to Redis. Hearing them does no harm.
const leaveTogether = 32

// Subscription hears of one job's changes. Pub/sub can lose a message, so its owner must also poll.
type Subscription struct {
	// Changed has a value whenever the job is worth another look, which includes each time Redis confirms the
	// subscription.
	Changed chan struct{}

	events    *events
	channels  []string
	collected atomic.Pointer[string]
}

// events shares one pub/sub connection among a process's subscriptions. Only its own goroutine talks to Redis, so no
// subscriber ever waits for a Redis that does not answer.
type events struct {
	redis    *redis.Client
	starting sync.Once
	open     context.Context
	close    context.CancelFunc
	// hasUntold has a value while untold has channels.
	hasUntold chan struct{}

	mu            sync.Mutex
	subscriptions map[string][]*Subscription
	// untold are the channels that Redis has yet to be asked to subscribe to (true) or to leave (false).
	untold map[string]bool
}

func newEvents(client *redis.Client) *events {
	e := &events{redis: client, hasUntold: make(chan struct{}, 1), subscriptions: map[string][]*Subscription{}, untold: map[string]bool{}}
	e.open, e.close = context.WithCancel(context.Background())
	return e
}

// Subscribe starts listening to a job: to its end, and with progress also to each step. It does not block.
func (j *Jobs) Subscribe(id string, progress bool) *Subscription {
	e := j.events
	e.starting.Do(func() { go e.converse() })
	s := &Subscription{Changed: make(chan struct{}, 1), events: e, channels: []string{j.endChannel(id)}}
	if progress {
		s.channels = append(s.channels, j.progressChannel(id))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, channel := range s.channels {
		e.subscriptions[channel], e.untold[channel] = append(e.subscriptions[channel], s), true
	}
	signal(e.hasUntold)
	return s
}

// Collected returns the job's evidence if its announcement was heard, which saves reading it from the store.
func (s *Subscription) Collected() (string, bool) {
	data := s.collected.Load()
	if data == nil {
		return "", false
	}
	return *data, true
}

// PollInterval is how long to wait for Changed before looking anyway. It grows with the number of jobs listened to, so
// that a large batch polls Redis no harder than a small one.
func (s *Subscription) PollInterval() time.Duration {
	s.events.mu.Lock()
	defer s.events.mu.Unlock()
	return max(time.Second, time.Duration(len(s.events.subscriptions))*10*time.Millisecond)
}

// Close stops listening. It does not block.
func (s *Subscription) Close() {
	e := s.events
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, channel := range s.channels {
		left := slices.DeleteFunc(e.subscriptions[channel], func(other *Subscription) bool { return other == s })
		if e.subscriptions[channel] = left; len(left) == 0 {
			delete(e.subscriptions, channel)
			e.untold[channel] = false
		}
	}
	if len(e.untold) >= leaveTogether || len(e.subscriptions) == 0 {
		signal(e.hasUntold)
	}
}

// converse tells Redis what to send, until close. The library subscribes again when it reconnects, so a call that
// fails needs no second try.
func (e *events) converse() {
	pubsub := e.redis.Subscribe(e.open)
	defer pubsub.Close()
	go e.deliver(pubsub.ChannelWithSubscriptions())
	for {
		select {
		case <-e.open.Done():
			return
		case <-e.hasUntold:
		}
		joined, left := e.takeUntold()
		if len(joined) > 0 {
			_ = pubsub.Subscribe(e.open, joined...)
		}
		if len(left) > 0 {
			_ = pubsub.Unsubscribe(e.open, left...)
		}
	}
}

func (e *events) takeUntold() (joined, left []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for channel, wanted := range e.untold {
		if wanted {
			joined = append(joined, channel)
		} else {
			left = append(left, channel)
		}
	}
	clear(e.untold)
	return joined, left
}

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
	for _, s := range e.subscriptions[channel] {
		if strings.HasPrefix(message, "{") {
			s.collected.Store(&message)
		}
		signal(s.Changed)
	}
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}
