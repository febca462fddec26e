package httpapi

import (
	"fmt"
	"net/http"
	"time"

	"example.com/refleet/tasks/evidence"
)

const (
	// keepAlive is shorter than the time after which proxies drop a quiet connection.
	keepAlive = 15 * time.Second
	// lastEventID marks the event of a job that has ended. An EventSource that comes back with it is told to stop.
	lastEventID = "end"
)

// events streams a job as it is now and after each change, until it has ended or the worker drains.
func (a *api) events(w http.ResponseWriter, r *http.Request) error {
	job, err := a.Client.Job(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if r.Header.Get("Last-Event-ID") == lastEventID && !job.State.Active() {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // For nginx.
	if send(w, jobEvent(*job)) != nil || !job.State.Active() || r.Method == http.MethodHead {
		return nil
	}

	ctx, cancel := a.untilDrain(r)
	defer cancel()
	events := make(chan string)
	go func() {
		defer close(events)
		sent := jobEvent(*job)
		err := a.Client.Follow(ctx, job.ID, func(job evidence.Job) {
			if event := jobEvent(job); event != sent {
				sent = event
				events <- event
			}
		})
		if err != nil && ctx.Err() == nil {
			data, _ := encode(evidence.ErrorBody{Error: evidence.AsError(err)})
			events <- fmt.Sprintf("event: error\ndata: %s\n", data)
		}
	}()
	for {
		event, open := ": still here\n\n", true
		select {
		case event, open = <-events:
		case <-time.After(keepAlive):
		}
		if !open {
			return nil
		}
		if send(w, event) != nil {
			cancel()
		}
	}
}

func jobEvent(job evidence.Job) string {
	data, _ := encode(job)
	if job.State.Active() {
		return fmt.Sprintf("data: %s\n", data)
	}
	return fmt.Sprintf("id: %s\ndata: %s\n", lastEventID, data)
}

func send(w http.ResponseWriter, event string) error {
	stream := http.NewResponseController(w)
	_ = stream.SetWriteDeadline(time.Now().Add(transferTimeout))
	_, _ = w.Write([]byte(event))
	return stream.Flush()
}
