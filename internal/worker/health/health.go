// Package health tells a worker's own network trouble from that of the sites that it reads.
//
// A read that fails short of its host proves nothing by itself. So the worker tries its witnesses, the hosts that
// lately answered any worker of the fleet. If one answers, the failure was the site's, however many dead links a user
// has sent. If none does, the worker is sick until one answers again.
package health

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/web/fetch"
)

const (
	// manySites is how many unrelated sites must fail in a telling way to make a worker without witnesses sick.
	manySites = 3
	// suspicionLife is how long such a failure counts. It outlasts the pauses of the steps that wait on it.
	suspicionLife = 15 * time.Second
)

// Monitor follows one worker's network. It is safe for concurrent use.
type Monitor struct {
	// Probe tests the way to a host.
	Probe func(ctx context.Context, host string) error
	// Fleet lists the live workers.
	Fleet func(context.Context) ([]live.Worker, error)
	// Changed hears of each Condition that a look at the witnesses leads to, one at a time, with the fleet as it was then.
	Changed func(Condition, []live.Worker)

	examiner

	mu        sync.Mutex
	condition Condition
	// lastSick is when the worker was last known to be sick.
	lastSick time.Time
	// suspects has when each site last failed in a telling way with no witness to ask.
	suspects map[string]time.Time
	// telling is held from a change of condition until Changed has heard of it.
	telling sync.Mutex
}

// Condition is the state of a worker's network. It is zero for a sound one.
type Condition struct {
	// Fault is the part that fails.
	Fault fetch.Part
	// Cause is the failure in full, for an operator. It may name private addresses.
	Cause string
	// Confirmed says that witnesses failed too. Otherwise there were none to ask.
	Confirmed bool
}

// Sick reports whether the network is at fault.
func (c Condition) Sick() bool { return c.Fault != "" }

// Condition returns the present state of the network.
func (m *Monitor) Condition() Condition {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.condition
}

// Blame says whose fault a failed read was.
type Blame int

// Who may be to blame.
const (
	// Site is to blame when a witness has answered since.
	Site Blame = iota
	// Worker is to blame when it is sick, or was during the read.
	Worker
	// Unknown is the answer when there is no witness, and too few sites have failed to tell.
	Unknown
)

// Failure is a read that failed short of its host.
type Failure struct {
	fetch.Obstacle
	Cause string
	Began time.Time
}

// Blame tries the witnesses, and says whose fault a failure was. It returns the live workers too.
func (m *Monitor) Blame(ctx context.Context, failure Failure) (Blame, []live.Worker, error) {
	if m.Condition().Confirmed {
		return Worker, nil, nil
	}
	exam, err := m.examine(ctx)
	if err != nil {
		return Unknown, nil, err
	}
	// A host that was the only witness and is now down says no more than that it is down.
	independent := slices.ContainsFunc(exam.failed, func(host string) bool { return siteOf(host) != siteOf(failure.Host) })
	blame := Unknown
	m.update(exam, func() {
		switch {
		case exam.answered:
			m.condition, m.suspects, blame = Condition{}, nil, Site
		case independent, len(exam.failed) > 0 && failure.Telling:
			m.condition = exam.condition()
		case failure.Telling && m.suspect(failure.Host) >= manySites, failure.Own:
			m.condition = Condition{Fault: failure.Part, Cause: failure.Cause}
		}
		if failure.Own || m.lastSick.After(failure.Began) && exam.answered || m.condition.Confirmed || m.condition.Sick() && failure.Telling {
			blame = Worker
		}
	})
	return blame, exam.fleet, nil
}

// Recheck lets a sick worker recover. It does nothing for a sound one.
func (m *Monitor) Recheck(ctx context.Context) error {
	if !m.Condition().Sick() {
		return nil
	}
	exam, err := m.examine(ctx)
	if err != nil {
		return err
	}
	m.update(exam, func() {
		switch {
		case len(exam.failed) > 0:
			m.condition = exam.condition()
		case exam.answered, m.suspected() == 0:
			m.condition, m.suspects = Condition{}, nil
		}
	})
	return nil
}

// update runs change under the lock, and tells Changed unless the worker was and is sound.
func (m *Monitor) update(exam *exam, change func()) {
	m.telling.Lock()
	defer m.telling.Unlock()
	m.mu.Lock()
	wasSick := m.condition.Sick()
	if wasSick {
		m.lastSick = time.Now()
	}
	change()
	condition := m.condition
	m.mu.Unlock()
	if wasSick || condition.Sick() {
		m.Changed(condition, exam.fleet)
	}
}

// suspect notes a host's failure, and returns how many sites have failed lately.
func (m *Monitor) suspect(host string) int {
	if m.suspects == nil {
		m.suspects = map[string]time.Time{}
	}
	m.suspects[siteOf(host)] = time.Now()
	return m.suspected()
}

func (m *Monitor) suspected() int {
	for site, at := range m.suspects {
		if time.Since(at) > suspicionLife {
			delete(m.suspects, site)
		}
	}
	return len(m.suspects)
}
