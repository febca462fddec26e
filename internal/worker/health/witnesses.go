package health

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/sync/singleflight"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

const (
	// maxWitnesses is how many hosts each worker remembers, and how many of the fleet's it tries.
	maxWitnesses = 8
	witnessLife  = time.Hour
	// examGap is the least time between two exams, so that a batch of dead links is no burden on the witnesses.
	examGap = 250 * time.Millisecond
	// stagger is how long one witness has before the next is tried as well.
	stagger = 200 * time.Millisecond
)

// examiner keeps the witnesses, and shares each exam among all who wait for one.
type examiner struct {
	mu sync.Mutex
	// witnesses are those that answered this worker, latest first. They are spread only now and then, since that is slow.
	witnesses []live.Witness

	// exams runs one at a time, and so guards last and asked.
	exams singleflight.Group
	last  *exam
	asked []live.Witness
}

// exam is one look at the witnesses.
type exam struct {
	began time.Time
	fleet []live.Worker
	// answered says that a witness did. Otherwise failed lists them all, and err is why the first failed.
	answered bool
	failed   []string
	err      error
}

func (e *exam) condition() Condition {
	condition := Condition{Fault: fetch.PartRoute, Cause: e.err.Error(), Confirmed: true}
	if obstacle := fetch.ObstacleOf("", e.err); obstacle != nil {
		condition.Fault = obstacle.Part
	}
	return condition
}

// Answered notes a host that has answered a request.
func (e *examiner) Answered(host string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.witnesses = slices.Insert(e.witnesses, 0, live.Witness{Host: host, At: evidence.At(time.Now())}); len(e.witnesses) > 4*maxWitnesses {
		e.witnesses = spread(e.witnesses)
	}
}

// Witnesses returns hosts that lately answered this worker, for its heartbeat to pass on.
func (e *examiner) Witnesses() []live.Witness {
	e.mu.Lock()
	defer e.mu.Unlock()
	return spread(slices.Clone(e.witnesses))
}

// examine returns an exam that began after the call did.
func (m *Monitor) examine(ctx context.Context) (*exam, error) {
	for asked := time.Now(); ; {
		shared, err, _ := m.exams.Do("", func() (any, error) { return m.holdExam(ctx) })
		if err != nil {
			return nil, err
		} else if e := shared.(*exam); !e.began.Before(asked) {
			return e, nil
		}
	}
}

func (m *Monitor) holdExam(ctx context.Context) (*exam, error) {
	if m.last != nil {
		if err := step.SleepUntil(ctx, m.last.began.Add(examGap)); err != nil {
			return nil, err
		}
	}
	e := &exam{began: time.Now()}
	var err error
	if e.fleet, err = m.Fleet(ctx); err != nil {
		return nil, err
	}
	// Those of the last exam are kept, since the workers that named them may have gone.
	m.asked = choose(append(m.Witnesses(), m.asked...), e.fleet)
	var hosts []string
	for _, witness := range m.asked {
		hosts = append(hosts, witness.Host)
	}
	if e.err = m.probeAny(ctx, hosts); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if e.answered = e.err == nil && len(hosts) > 0; !e.answered {
		e.failed = hosts
	}
	m.last = e
	return e, nil
}

// probeAny returns nil as soon as one host answers, and otherwise the first error.
func (m *Monitor) probeAny(ctx context.Context, hosts []string) (first error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(hosts))
	for started, ended := 0, 0; ended < len(hosts); {
		var next <-chan time.Time
		if started < len(hosts) {
			go func(host string) { results <- m.Probe(ctx, host) }(hosts[started])
			started, next = started+1, time.After(stagger)
		}
		select {
		case <-next:
		case err := <-results:
			if ended++; err == nil {
				return nil
			} else if first == nil {
				first = err
			}
		}
	}
	return first
}

// choose returns the witnesses to try. A bare address says nothing of the resolver, so it serves only if there is no name.
func choose(own []live.Witness, fleet []live.Worker) []live.Witness {
	for _, worker := range fleet {
		own = append(own, worker.Witnesses...)
	}
	if named := spread(slices.DeleteFunc(slices.Clone(own), func(w live.Witness) bool { return isAddress(nameOf(w.Host)) })); len(named) > 0 {
		return named
	}
	return spread(own)
}

// spread keeps one witness for each site that answered lately, latest first. Of too many it keeps the newest and the
// oldest, so that a batch of one user's sites, which may all go down together, does not push out every other.
func spread(witnesses []live.Witness) (kept []live.Witness) {
	slices.SortStableFunc(witnesses, func(a, b live.Witness) int { return b.At.Compare(a.At.Time) })
	var sites []string
	for _, witness := range witnesses {
		if site := siteOf(witness.Host); time.Since(witness.At.Time) <= witnessLife && !slices.Contains(sites, site) {
			kept, sites = append(kept, witness), append(sites, site)
		}
	}
	if len(kept) > maxWitnesses {
		return slices.Delete(kept, maxWitnesses/2, len(kept)-maxWitnesses/2)
	}
	return kept
}

// siteOf is the same for hosts of one owner, which may well fail together.
func siteOf(host string) string {
	name := nameOf(host)
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && !isAddress(name) {
		return site
	}
	return name
}

func nameOf(host string) string { return (&url.URL{Host: host}).Hostname() }

func isAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}
