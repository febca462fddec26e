package dispatch

import "time"

// Interval returns the time that each search takes of the fleet's rate. The search queue is paced by it.
func (r *Dispatcher) Interval() time.Duration { return r.gates.admit.Interval() }
