package main

import (
	"context"
	"fmt"
	"time"

	"example.com/refleet/internal/app"
	"example.com/refleet/tasks/evidence"
)

const (
	// A terminal's line is redrawn this often. Elsewhere the job is looked at only to say what it waits for.
	drawInterval = 150 * time.Millisecond
	lookInterval = time.Second
)

// showProgress reports on the first job that is still awaited, until ctx ends.
func (b *batch) showProgress(ctx context.Context) {
	onTerminal, interval := app.IsTerminal(b.stderr), lookInterval
	if onTerminal {
		interval = drawInterval
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	said := map[string]bool{"": true}
	for first := 0; ; {
		select {
		case <-ctx.Done():
			b.writing.Lock()
			defer b.writing.Unlock()
			b.clearStatus()
			return
		case <-ticker.C:
		}
		for first < b.size-1 && b.entries[first].ended() {
			first++
		}
		ticket := b.entries[first].ticket.Load()
		if ticket == nil {
			continue
		}
		job, err := b.client.Job(ctx, ticket.ID)
		switch {
		case ctx.Err() != nil:
		case err != nil && !said["outage"]:
			said["outage"] = true
			b.say("%s. Still waiting.", evidence.Detail(err))
		case err != nil:
		case !said[kindOf(job.Wait)]:
			said[kindOf(job.Wait)] = true
			b.say("Waiting for %s%s", job.WaitingFor, remedy(job.Wait))
		case onTerminal && b.size > 1:
			b.showStatus(fmt.Sprintf("%d of %d requests done", b.ended.Load(), b.size))
		case onTerminal:
			b.showStatus(progressLine(job))
		}
	}
}

// kindOf leaves out the site, of which a batch may wait for hundreds.
func kindOf(wait evidence.Wait) string { return string(wait.Reason) + wait.Queue }

// remedy ends the sentence that names a wait.
func remedy(wait evidence.Wait) string {
	switch wait.Reason {
	case evidence.WaitNoWorker:
		return `: no worker serves it. Start one with "worker".`
	case evidence.WaitPaused:
		return ". Resume it at /queues/ on any worker."
	default:
		return "."
	}
}

func (e *entry) ended() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

func progressLine(job *evidence.Job) string {
	p := job.Progress
	return fmt.Sprintf("%s %s: searches %d/%d, pages %d/%d, images %d/%d", job.ID, job.State,
		p.Searches.Done, p.Searches.Total, p.Pages.Done, p.Pages.Total, p.Images.Done, p.Images.Total)
}
