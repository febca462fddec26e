package fetch

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// courseTicks is the number of ticks over which a body's present rate is taken.
	courseTicks = 4
	// leastRate, in bytes a second, tells a large file from a dripping one. A body of unknown length needs
	// leastOpenRate, since nothing says that it will end.
	leastRate     = 16 << 10
	leastOpenRate = 64 << 10
)

// Round is the time that sites take over one or more reads, made one after another, and how much of it their job can spare.
// It runs like a countdown, and only while a site is waited for.
type Round struct {
	// Allowance is the time after which a read is cut off with the reason round_budget, if Closing says so and it is not
	// a large body that is on course.
	Allowance time.Duration
	// Closing reports whether the job waits only for stragglers. It is asked at each tick past the Allowance. If it is nil,
	// no read is cut off.
	Closing func(context.Context) bool

	mu     sync.Mutex
	spent  time.Duration
	pauses int
}

// Spent returns the time that sites have taken so far.
func (r *Round) Spent() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.spent
}

// Pause stops the round's clock until resume is called, for a wait that is not a site's doing. Pauses may overlap.
func (r *Round) Pause() (resume func()) {
	add := func(pauses int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pauses += pauses
	}
	add(1)
	return func() { add(-1) }
}

// Time runs a read that is made elsewhere on the round's clock. It reports whether that was cut off as a straggler.
func (r *Round) Time(ctx context.Context, read func(context.Context)) (cutOff bool) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer r.begin(ctx, cancel, 0).stop()
	read(ctx)
	return errors.Is(context.Cause(ctx), errRoundBudget)
}

// stint is one wait for a site within a Round, whose lock guards it.
type stint struct {
	round *Round
	timer *time.Timer
	// since is when the present tick began, and length how long it is.
	since   time.Time
	length  time.Duration
	stopped bool
	// left is the time that the visit's own limit gives it.
	left time.Duration

	body *wireBody
	// total is the body's announced length, or negative. sizes has its size when it began, and at each tick since.
	total int64
	sizes []int
}

// begin runs the round's clock until stop, and cancels ctx with errRoundBudget when the read is to be cut off.
func (r *Round) begin(ctx context.Context, cancel context.CancelCauseFunc, left time.Duration) *stint {
	s := &stint{round: r, left: left}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.timer = time.AfterFunc(s.nextTick(), func() {
		if s.overdue() && r.Closing(ctx) {
			cancel(errRoundBudget)
		}
	})
	return s
}

// nextTick ends early where the allowance does.
func (s *stint) nextTick() time.Duration {
	s.since, s.length = time.Now(), tick
	if rest := s.round.Allowance - s.round.spent; rest > 0 {
		s.length = min(rest, tick)
	}
	return s.length
}

// overdue counts a tick, and reports whether the read has become a straggler.
func (s *stint) overdue() bool {
	r := s.round
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.stopped {
		return false
	}
	if r.pauses > 0 {
		s.timer.Reset(s.nextTick())
		return false
	}
	r.spent, s.left = r.spent+s.length, s.left-s.length
	s.timer.Reset(s.nextTick())
	if s.body != nil {
		s.sizes = append(s.sizes, s.body.arrived())
	}
	return r.Closing != nil && r.spent >= r.Allowance && !s.onCourse()
}

// follow says that a body has begun to arrive.
func (s *stint) follow(body *wireBody, total int64) {
	s.round.mu.Lock()
	defer s.round.mu.Unlock()
	s.body, s.total, s.sizes = body, total, []int{0}
}

// onCourse reports whether the body still arrives briskly, and at its rate so far will be whole within the visit's limit.
func (s *stint) onCourse() bool {
	ticks := len(s.sizes) - 1
	if ticks < 1 {
		return false
	}
	rateOver := func(last int) float64 {
		return float64(s.sizes[ticks]-s.sizes[ticks-last]) / (time.Duration(last) * tick).Seconds()
	}
	present := rateOver(min(ticks, courseTicks))
	if s.total < 0 {
		return present >= leastOpenRate
	}
	return present >= leastRate && float64(s.total-int64(s.sizes[ticks])) <= max(present, rateOver(ticks))*s.left.Seconds()
}

func (s *stint) stop() {
	s.round.mu.Lock()
	defer s.round.mu.Unlock()
	s.stopped = true
	s.timer.Stop()
	s.round.spent += min(time.Since(s.since), s.length)
}

// outOfTime returns the limit that ended ctx in place of err, which then says only that something was cancelled.
func outOfTime(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); err != nil && (errors.Is(cause, errTimeout) || errors.Is(cause, errRoundBudget)) {
		return cause
	}
	return err
}
