package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// stock is a store that is filled with made-up jobs, as a release that keeps no index would leave them.
type stock struct {
	*Jobs
	tb     testing.TB
	config state.Config
	writer store.Store
}

// unsynced fills a folder far sooner than its store would.
type unsynced struct {
	store.Store
	root string
}

func (u unsynced) Put(_ context.Context, key string, object store.Object) error {
	path := filepath.Join(u.root, key)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, object.Data, 0o600))
}

func (u unsynced) Create(ctx context.Context, key string, object store.Object) error {
	return u.Put(ctx, key, object)
}

func inFolder(tb testing.TB) *stock {
	s := stock{tb: tb, config: state.Config{Mode: state.Folder, Dir: tb.TempDir()}}.anotherProcess()
	s.writer = unsynced{s.state.Store, s.config.Dir}
	return s
}

func inBucket(tb testing.TB) *stock {
	env := testkit.Bucket(tb)
	s := stock{tb: tb, config: state.Config{S3: store.S3Config{
		Endpoint: env["S3_ENDPOINT"], Bucket: env["S3_BUCKET"], AccessKey: env["AWS_ACCESS_KEY_ID"], SecretKey: env["AWS_SECRET_ACCESS_KEY"],
	}}}.anotherProcess()
	s.writer = s.state.Store
	require.NoError(tb, s.writer.Prepare(tb.Context()))
	return s
}

// anotherProcess has the same store, and a Redis of its own. It waits for no writers.
func (s stock) anotherProcess() *stock {
	if s.config.Mode == state.Folder {
		s.config.RedisURL = "redis://" + miniredis.RunT(s.tb).Addr()
	} else {
		s.config.RedisURL = "redis://" + testkit.Redis(s.tb).Addr
	}
	opened, err := state.Open(s.config)
	require.NoError(s.tb, err)
	s.tb.Cleanup(opened.Close)
	opened.Archive.NamingTime = time.Nanosecond
	s.Jobs = New(opened, Options{})
	s.tb.Cleanup(s.Close)
	return &s
}

// nth returns a request with two searches, which was submitted n seconds into 2020. One in ten has the same scope.
func nth(n int) *archive.Submission {
	request, _, _ := document.ParseRequest(fmt.Appendf(nil, `{"intent":"restore","text":"job %d","scope":"scope %d","plan":{"queries":[
		{"purpose":"identify","query":"one %[1]d","count":4},{"purpose":"identify","query":"two %[1]d","count":4}]}}`, n, n%10), nil)
	return &archive.Submission{Request: request, SubmittedAt: evidence.At(time.Date(2020, 1, 1, 0, 0, n, 0, time.UTC))}
}

// fill stores the collected jobs from 0 to count-1.
func (s *stock) fill(count int) {
	var group errgroup.Group
	group.SetLimit(8)
	for n := range count {
		group.Go(func() error { return s.collect(nth(n), false) })
	}
	require.NoError(s.tb, group.Wait())
}

// collect stores a job whose eight pages could not be read: for good, or for now, which makes it degraded.
func (s *stock) collect(submission *archive.Submission, degraded bool) error {
	ctx, records, paid, id := s.tb.Context(), archive.New(s.writer), ledger.New(s.writer), submission.Request.ID()
	_, err := records.SaveSubmission(ctx, id, submission)
	results, now := submission.Results(), submission.SubmittedAt
	results.Reads = map[tasks.Step]planner.Read{}
	for i, query := range submission.Request.Plan.Queries {
		receipt, _ := document.TextBlob("the reply to " + query.Query)
		entry := &ledger.Entry{Plan: id, Scope: submission.Request.Scope, Provider: "volc", Search: planner.Search{Search: evidence.Search{
			ID: planner.SearchID(i), Purpose: query.Purpose, Query: query.Query, Count: query.Count, Status: evidence.SearchCompleted,
			Request: []byte("{}"), DispatchState: evidence.DispatchSent, SentAt: now, ReceivedAt: &now,
			Outcome: new(evidence.OutcomeReceived), ReceiptBlobRef: &receipt.Ref, ReceiptSHA256: &receipt.SHA256,
		}}}
		for rank := range query.Count {
			url := fmt.Sprintf("https://shop.example/%d/%d", i, rank)
			entry.Search.Results = append(entry.Search.Results, evidence.Result{Rank: rank + 1, URL: url, Title: "A speaker"})
			page := &evidence.Page{Status: evidence.Unavailable, Reason: new(evidence.ReasonHTTPStatus), Transient: degraded}
			results.Reads[planner.PageStep(urlpolicy.Key(url))] = planner.Read{Page: page}
		}
		_, opening := paid.Open(ctx, entry, ledger.Claim{})
		err = errors.Join(err, opening, records.SaveBlob(ctx, receipt, store.JSON), paid.Settle(ctx, entry))
		results.Searches = append(results.Searches, entry.Search)
	}
	assembly, assembling := planner.Assemble(results)
	if err = errors.Join(err, assembling); err != nil {
		return err
	}
	record := &archive.Record{StoredAt: now, Rules: assembly.Rules}
	if record.Evidence, err = document.MarshalEvidence(assembly.Evidence); err == nil {
		_, err = records.SaveRecord(ctx, id, record)
	}
	return err
}

// texts returns those of a page of jobs.
func (s *stock) texts(filter evidence.JobFilter) (texts []string, next string) {
	s.tb.Helper()
	list, err := s.List(s.tb.Context(), filter)
	require.NoError(s.tb, err)
	for _, job := range list.Jobs {
		texts = append(texts, job.Text)
	}
	return texts, list.Next
}

func errorOf[T any](_ T, err error) error { return err }
