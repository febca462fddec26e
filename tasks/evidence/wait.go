package evidence

// Wait is what holds an active job up. It is zero if nothing does.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Queue is the queue of the step that is held up.
	Queue string `json:"queue,omitzero"`
	// Site is the host, for WaitSite.
	Site string `json:"site,omitzero"`
}

// WaitReason is a kind of Wait. Later releases may add more.
type WaitReason string

// The reasons for a wait. The first two need an operator; the others pass by themselves.
const (
	// WaitNoWorker says that no live worker serves the queue.
	WaitNoWorker WaitReason = "no_worker"
	// WaitPaused says that an operator has paused the queue.
	WaitPaused WaitReason = "paused"
	// WaitTurn says that other steps have the queue's slots.
	WaitTurn WaitReason = "turn"
	// WaitRate says that other jobs have the search rate.
	WaitRate WaitReason = "search_rate"
	// WaitProvider says that the search provider is busy or failing, so that nothing is sent for now.
	WaitProvider WaitReason = "provider"
	// WaitDailyRoom says that the last room under a daily limit is set aside by other workers, who may give it back.
	WaitDailyRoom WaitReason = "daily_limit"
	// WaitRelated says that the plan which this one retries, or a retry of it, may be buying the same search.
	WaitRelated WaitReason = "related_job"
	// WaitSite says that a site has all the requests that it may have at once, or has asked to be left alone.
	WaitSite WaitReason = "site"
	// WaitEngine says that other PDFs or slow pictures are being read.
	WaitEngine WaitReason = "engine"
	// WaitNetwork says that the worker which had the step could not reach the web.
	WaitNetwork WaitReason = "network"
	// WaitNewerWorker says that the job has records which only a later release can read.
	WaitNewerWorker WaitReason = "newer_worker"
)

// NeedsOperator reports whether the wait lasts until somebody acts.
func (w Wait) NeedsOperator() bool { return w.Reason == WaitNoWorker || w.Reason == WaitPaused }

// String returns the wait as words that follow "waiting for".
func (w Wait) String() string {
	switch w.Reason {
	case WaitNoWorker:
		return "a worker on the " + w.Queue + " queue"
	case WaitPaused:
		return "the " + w.Queue + " queue, which is paused"
	case WaitTurn:
		return "its turn on the " + w.Queue + " queue"
	case WaitRate:
		return "its turn at the search rate"
	case WaitProvider:
		return "the search provider, which is busy"
	case WaitDailyRoom:
		return "the day's last searches, which another worker has set aside"
	case WaitRelated:
		return "a related job that may be buying the same search"
	case WaitSite:
		return "the site " + w.Site + ", which is busy"
	case WaitEngine:
		return "its turn among PDFs and slow pictures"
	case WaitNetwork:
		return "a worker that can reach the web"
	case WaitNewerWorker:
		return "a worker of a later release"
	default:
		return string(w.Reason)
	}
}
