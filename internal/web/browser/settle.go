package browser

import "time"

const (
	// quiet is how long a page that waits for nothing must keep still.
	quiet = 100 * time.Millisecond
	// patience is how long timers and polling may go on without bringing anything new. watch.js has it too.
	patience = 3 * time.Second
	// requestPatience is how long one request is waited for. A longer one is likely a stream.
	requestPatience = 10 * time.Second
)

// glance is what watch.js sees.
type glance struct {
	// Loading is true until the markup is parsed and its scripts have run.
	Loading bool `json:"loading"`
	// Busy says that a timer is due, a worker is at work, or the page had no idle moment.
	Busy bool `json:"busy"`
	// Text is a hash of the text, and Words one without its digits, which a clock or a countdown does not change.
	Text  uint32 `json:"text"`
	Words uint32 `json:"words"`
}

// rest is how far a page has come to rest.
type rest int

const (
	moving rest = iota
	// still: it waits for nothing that can be seen.
	still
	// spent: whatever it does, it has long brought nothing new.
	spent
)

// settling judges a page from one glance after another.
type settling struct {
	last glance
	// seen holds the page's wordings. A carousel comes back to one.
	seen              map[uint32]bool
	stirred, advanced time.Time
}

func (s *settling) judge(now time.Time, page glance, network traffic) rest {
	if s.seen == nil {
		s.seen = map[uint32]bool{}
	}
	if !s.seen[page.Words] || page.Loading {
		s.seen[page.Words], s.advanced = true, now
	}
	if page != s.last || page.Busy || page.Loading || s.stirred.IsZero() {
		s.last, s.stirred = page, now
	}
	isWaiting := !network.waitingSince.IsZero()
	end := later(s.advanced, network.advanced).Add(patience)
	isCalm := now.Sub(network.stirred) >= quiet
	switch {
	case isWaiting && network.waitingSince.Before(end):
		return moving
	case now.After(end) && (isCalm || isWaiting || now.After(end.Add(requestPatience))):
		return spent
	case !isWaiting && isCalm && now.Sub(s.stirred) >= quiet:
		return still
	}
	return moving
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
