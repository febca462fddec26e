package lifecycle

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// parallelSurveys is how many of a list's jobs are looked up in the ledger at once.
const parallelSurveys = 8

// Job returns a job from Redis, or else from the store, or a CodeNotFound error.
func (j *Jobs) Job(ctx context.Context, id string) (*evidence.Job, error) {
	return promptly(ctx, func() (*evidence.Job, error) { return j.job(ctx, id) })
}

func (j *Jobs) job(ctx context.Context, id string) (*evidence.Job, error) {
	owned := j.runner.owns(id)
	view, err := j.live.View(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case view == nil || view.Relisted:
		return j.recall(ctx, id)
	case owned || view.State.Active():
		_ = j.addDoubt(ctx, view) // What Redis knows is still told while the store is down.
		return &view.Job, nil
	}
	// Another process on the same folder may have taken the job further than this one's Redis knows.
	recalled, err := j.recall(ctx, id)
	if isForgotten(err) {
		_ = j.live.Forget(ctx, id) // It is this process's own memory.
	}
	if err != nil || recalled.State != view.State && !interrupted(recalled) {
		return recalled, err
	}
	view.RetriedAs, view.Doubtful = recalled.RetriedAs, recalled.Doubtful
	return &view.Job, nil
}

// List returns a page of jobs, newest first. filter.Limit must be positive.
func (j *Jobs) List(ctx context.Context, filter evidence.JobFilter) (evidence.JobList, error) {
	return promptly(ctx, func() (evidence.JobList, error) {
		var page []live.View
		list := evidence.JobList{Jobs: []evidence.Job{}}
		err := j.runner.walk(ctx, filter, func(job live.View) bool {
			switch {
			case filter.State != "" && job.State != filter.State, filter.Scope != "" && job.Scope != filter.Scope, filter.Degraded && !job.Degraded:
			case len(page) == filter.Limit:
				last := page[len(page)-1]
				list.Next = live.Position(last.SubmittedAt, last.ID)
				return false
			default:
				page = append(page, job)
			}
			return true
		})
		surveys, ctx := errgroup.WithContext(ctx)
		surveys.SetLimit(parallelSurveys)
		for i := range page {
			if page[i].Unsettled {
				surveys.Go(func() error { return j.addDoubt(ctx, &page[i]) })
			}
		}
		_ = surveys.Wait() // The first fault of the store ends them all, and hides no job.
		for _, job := range page {
			list.Jobs = append(list.Jobs, job.Job)
		}
		return list, err
	})
}

// IsCursor reports whether text can be a JobList's Next.
func IsCursor(text string) bool { return live.IsPosition(text) }

// addDoubt finds the doubtful searches that no dispatch has reported, because the job had stopped when their sender
// died or no worker has taken it over. It reads the store only for a job that stands still with a search unsettled.
func (j *Jobs) addDoubt(ctx context.Context, view *live.View) error {
	moving := view.State.Active() && time.Since(view.UpdatedAt.Time) < j.live.Lifetime
	if !view.Unsettled || len(view.Doubtful) > 0 || moving {
		return nil
	}
	submission, err := j.archive.Submission(ctx, view.ID)
	if err == nil {
		var survey Survey
		survey, err = j.Survey(ctx, submission.Request)
		view.Doubtful = survey.Doubtful
	}
	if store.Unreadable(err) || evidence.CodeOf(err) == evidence.CodeNotFound {
		return nil
	}
	return err
}
