package gate

import (
	"context"
	"math"
	"time"
)

const (
	// failuresInARow is how many searches must fail, with no Retry-After, before the provider counts as down.
	failuresInARow = 3
	// A hold lasts firstHold, and twice as long after each trial that fails, up to longestBackoff. A Retry-After is
	// honoured up to longestHold.
	firstHold      = 2 * time.Second
	longestBackoff = 2 * time.Minute
	longestHold    = time.Hour

	// A provider that throttles again within relapse of its last hold allows less than the configured rate. Searches are
	// then kept at least smallestGap apart, twice as far each time up to largestGap, and half as far after each gapHalfLife.
	relapse     = 10 * time.Second
	smallestGap = 50 * time.Millisecond
	largestGap  = 10 * time.Second
	gapHalfLife = 5 * time.Minute
)

// Held is a gate's answer to a job that must wait, and may ask again at Until.
type Held struct{ Until time.Time }

func (h Held) Error() string { return "searches are held back until " + h.Until.Format(time.RFC3339) }

// Holdback keeps a provider's passing trouble from turning a backlog into empty evidence. A search that fails is lost
// for good, so after a hold one search alone finds out whether the trouble is over.
type Holdback struct {
	note note[strain]
	// interval is the time per search at the configured rate.
	interval time.Duration
}

// strain is what is known of a provider's passing trouble. Times and spans are in ms.
type strain struct {
	Failures int `json:"failures,omitzero"`
	// Holds counts those since the last good trial. Nothing is held back while it is 0.
	Holds int   `json:"holds,omitzero"`
	Until int64 `json:"until,omitzero"`
	// Trial is the job that may send one search, until TrialUntil.
	Trial      string `json:"trial,omitzero"`
	TrialUntil int64  `json:"trial_until,omitzero"`
	// Throttled is when the last hold for the rate ended, and Gap how far apart searches were kept from then on.
	Throttled int64 `json:"throttled,omitzero"`
	Gap       int64 `json:"gap,omitzero"`
}

// NewHoldback returns the holdback of a fleet that sends a search each interval at most.
func NewHoldback(shared Shared, interval time.Duration) *Holdback {
	return &Holdback{note: note[strain]{Shared: shared, name: "strain"}, interval: interval}
}

// Leave is a job's permission to search.
type Leave struct {
	// Trial says that it may send one search only. The others wait until that is reported, or the job calls Forgo.
	Trial bool
	// Shaky says that a good reply should be reported.
	Shaky bool
	// Gap is how far apart the fleet's searches must be, if it has had to slow down.
	Gap time.Duration
}

// Admit returns a job's leave, or Held. Only with mayTry is it given a trial that it does not have yet.
func (h *Holdback) Admit(ctx context.Context, job string, mayTry bool) (leave Leave, err error) {
	var wait time.Duration
	err = h.note.change(ctx, func(s *strain, at time.Time) bool {
		now := at.UnixMilli()
		leave, wait = Leave{Trial: s.Holds > 0, Shaky: s.Holds+s.Failures > 0, Gap: s.gap(now)}, 0
		switch {
		case s.Holds == 0:
		case now < s.Until:
			wait = time.Duration(s.Until-now) * time.Millisecond
		case s.Trial == job && now < s.TrialUntil:
		case now < s.TrialUntil || !mayTry:
			wait = trialPoll
		default:
			s.Trial, s.TrialUntil = job, now+trialTime.Milliseconds()
			return true
		}
		return false
	})
	if err == nil && wait > 0 {
		return Leave{}, Held{Until: time.Now().Add(wait)}
	}
	return leave, err
}

func (s *strain) gap(now int64) time.Duration {
	halvings := float64(max(now-s.Throttled, 0)) / float64(gapHalfLife.Milliseconds())
	return time.Duration(float64(s.Gap)*math.Exp2(-halvings)) * time.Millisecond
}

// Holds reports whether searches are held back, or would be until one has been tried.
func (h *Holdback) Holds(ctx context.Context) (holds bool, err error) {
	err = h.note.change(ctx, func(s *strain, _ time.Time) bool {
		holds = s.Holds > 0
		return false
	})
	return holds, err
}

// Setback is a reply that says the provider is in trouble.
type Setback struct {
	// Throttled is a refusal for the rate. Anything else is a fault of the provider.
	Throttled  bool
	RetryAfter time.Duration
	// Trial says that it answers the trial.
	Trial bool
}

// Failed counts a setback, and returns how long searches are now held back for, if they are.
func (h *Holdback) Failed(ctx context.Context, setback Setback) (hold time.Duration, err error) {
	err = h.note.change(ctx, func(s *strain, at time.Time) bool {
		now, begins := at.UnixMilli(), s.Holds == 0
		if s.Failures++; begins && !setback.Throttled && setback.RetryAfter == 0 && s.Failures < failuresInARow {
			hold = 0
			return true
		}
		pause := min(setback.RetryAfter, longestHold)
		if begins || setback.Trial { // Searches that were in flight together count once.
			pause = max(pause, min(firstHold<<min(s.Holds, 16), longestBackoff))
			s.Holds, s.Trial, s.TrialUntil = s.Holds+1, "", 0
		}
		s.Until = max(s.Until, now+pause.Milliseconds())
		if setback.Throttled {
			gap := s.gap(now)
			if begins && now-s.Throttled < relapse.Milliseconds() {
				gap = min(max(2*gap, 2*h.interval, smallestGap), largestGap)
			}
			s.Throttled, s.Gap = s.Until, gap.Milliseconds()
		}
		hold = time.Duration(s.Until-now) * time.Millisecond
		return true
	})
	return hold, err
}

// Served ends a run of failures. A hold ends only with the trial's reply: any other was sent before the trouble was known.
func (h *Holdback) Served(ctx context.Context, trial bool) error {
	return h.note.change(ctx, func(s *strain, now time.Time) bool {
		if s.Holds > 0 && (!trial || now.UnixMilli() < s.Until) {
			return false
		}
		*s = strain{Throttled: s.Throttled, Gap: s.Gap}
		return true
	})
}

// Forgo gives up the trial, if the job still has it.
func (h *Holdback) Forgo(ctx context.Context, job string) error {
	return h.note.change(ctx, func(s *strain, _ time.Time) bool {
		had := s.Trial == job
		s.Trial, s.TrialUntil = "", 0
		return had
	})
}
