// Package archive keeps what must outlive Redis: requests, evidence with its judgement, blobs, and why a job stopped.
//
//	requests/<plan id>    the request in normal form    written once
//	evidence/<id>         collected or final evidence   written once
//	blobs/<digest>        texts, receipts and images    named by content
//	stops/<plan id>       why the job last stopped
//	retries/<plan id>     the plan that retried it
//	sequels/<id>.<id>     a plan's follow-up, or a final's recheck
//	repeats/<final id>    when its judgement was last submitted again
//	forgotten/<plan id>   its tombstone; its request and evidence are then fences
//	revoked/<digest>      until when a scope's tokens are void
//	posted/<outbox>       before when every end of a job has had its webhook
//	trash/<digest>.<run>  a blob that a prune has set aside
package archive

import (
	"context"
	"errors"
	"iter"
	"time"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/format1"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// The folders whose names alone say which plans there are, which have evidence, and which are forgotten.
const (
	RequestsFolder  = "requests"
	EvidenceFolder  = "evidence"
	ForgottenFolder = "forgotten"
)

func requestKey(plan string) string   { return RequestsFolder + "/" + plan }
func evidenceKey(id string) string    { return EvidenceFolder + "/" + id }
func tombstoneKey(plan string) string { return ForgottenFolder + "/" + plan }

// Archive reads and writes records in a store. The ids given to it must come from document.ParseID or a Request.
type Archive struct {
	// NamingTime is DefaultNamingTime outside tests. It must be the same in all of a fleet.
	NamingTime time.Duration
	store      store.Store
}

// New returns the archive in s.
func New(s store.Store) *Archive { return &Archive{NamingTime: DefaultNamingTime, store: s} }

// Submission is a request as it was accepted.
type Submission struct {
	store.Versioned
	SubmittedAt evidence.Time     `json:"submitted_at"`
	Request     *document.Request `json:"request"`
	Photo       *evidence.Photo   `json:"photo,omitzero"`
	// Measuring is the version of the rules that measured the photo.
	Measuring int `json:"measuring,omitzero"`
	// Earlier is what a follow-up keeps of the evidence that it extends.
	Earlier planner.Earlier `json:"earlier,omitzero"`
}

// Results returns what the job begins with.
func (s *Submission) Results() planner.Results {
	return planner.Results{Request: s.Request, Earlier: s.Earlier, Photo: s.Photo, PhotoMeasuring: s.Measuring}
}

// MayReuse reports whether a plan that has never run may find one of its searches already sent by another.
func (s *Submission) MayReuse() bool {
	return s.Request.Plan.RetryOf != "" || len(s.Earlier.Searches) > 0
}

// Newest implements store.Record. Format 2 is for a submission that holds anything that format 1 had no word for.
func (Submission) Newest() store.Version { return 2 }

// SaveSubmission stores a request unless it was submitted before, and returns the first submission.
func (a *Archive) SaveSubmission(ctx context.Context, id string, submission *Submission) (*Submission, error) {
	submission.Format = store.Version(format1.FormatOf(submission, format1.Submission))
	first, err := store.SaveFirst(ctx, a.store, requestKey(id), submission)
	if err != nil || first == submission {
		return first, err
	}
	return first, first.Check(id)
}

// Submission returns the request behind a plan id, or a CodeNotFound error.
func (a *Archive) Submission(ctx context.Context, id string) (*Submission, error) {
	submission, err := store.Load[Submission](ctx, a.store, requestKey(id))
	if err != nil {
		return nil, named(err, "no request has the id %s", id)
	}
	return submission, submission.Check(id)
}

// Check reports a submission that is not the one with the given id.
func (s *Submission) Check(id string) error {
	if s.Request == nil || s.Request.ID() != id {
		return store.Damaged("the stored request "+id, errors.New("its digest is another request's"))
	}
	return nil
}

// Submitted yields the id of every plan whose request is not erased, in order of id.
func (a *Archive) Submitted(ctx context.Context) iter.Seq2[string, error] {
	return a.plansIn(ctx, RequestsFolder)
}

// Unfinished yields the id of every plan that has no evidence. It walks two sorted listings side by side, so its
// memory does not grow with the archive.
func (a *Archive) Unfinished(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		nextCollected, stop := iter.Pull2(a.store.List(ctx, EvidenceFolder))
		defer stop()
		collected, more := store.Listed{}, true
		for id, err := range a.Submitted(ctx) {
			for err == nil && more && collected.Name < id {
				collected, err, more = nextCollected()
			}
			if (err != nil || collected.Name != id) && (!yield(id, err) || err != nil) {
				return
			}
		}
	}
}

// named turns store.ErrNotFound into a CodeNotFound error that says what was looked for.
func named(err error, format, name string) error {
	if errors.Is(err, store.ErrNotFound) {
		return evidence.Errorf(evidence.CodeNotFound, format, name)
	}
	return err
}
