package client_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// shelf is a directory store with the records of one collected job, and a client whose Redis is never dialled.
type shelf struct {
	*client.Client
	dir     string
	store   store.Store
	archive *archive.Archive
	doc     *evidence.Evidence
	// photo is the user's, in what is collected next.
	photo []byte
}

const shelfProText = "Speaker Pro\nSize 118 × 118 × 215 mm\nWeight 1187 g"

// newShelf collects p1 (with a picture) and p2 as given, p3 from its snippet, and p4 not at all.
func newShelf(tb testing.TB) *shelf {
	tb.Helper()
	s := &shelf{dir: tb.TempDir(), photo: boxPNG(tb, 22, 40)}
	s.store = store.NewDir(s.dir)
	s.archive = archive.New(s.store)
	var err error
	s.Client, err = client.New(client.Config{RedisURL: "unix://" + filepath.ToSlash(filepath.Join(s.dir, "none")), Embedded: &client.Embedded{Dir: s.dir}})
	require.NoError(tb, err)
	tb.Cleanup(s.Close)
	s.doc = s.collect(tb, "", shelfProText, "Speaker Mini\nSize 88 × 88 × 211.6 mm")
	return s
}

// collect stores what a job would whose search found a page for each text, and two more that could not be read.
func (s *shelf) collect(tb testing.TB, retryOf string, texts ...string) *evidence.Evidence {
	tb.Helper()
	ctx, now := tb.Context(), evidence.At(time.Now())
	save := func(blob document.Blob, err error) document.Blob {
		require.NoError(tb, err)
		require.NoError(tb, s.archive.SaveBlob(ctx, blob, store.JSON))
		return blob
	}
	picture := func(file []byte) *evidence.Photo {
		blob := save(document.RawBlob(file), nil)
		return &evidence.Photo{
			ImageRef:    evidence.ImageRef{BlobRef: blob.Ref, SHA256: blob.SHA256, MediaType: evidence.MediaTypePNG},
			Measurement: silhouette.MeasurePNG(blob.Bytes),
		}
	}
	photo, query := picture(s.photo), evidence.Query{Purpose: evidence.PurposeIdentify, Query: "speaker size", Count: 5}
	request := &document.Request{
		Intent: evidence.IntentRestore, Text: "Restore it", Keep: []string{}, Changeable: []string{}, Links: []string{}, UserImage: &photo.SHA256,
		Plan: document.Plan{Queries: []evidence.Query{query}, MaxPages: 8, MaxImages: 6, RetryOf: retryOf},
	}
	_, err := s.archive.SaveSubmission(ctx, request.ID(), &archive.Submission{SubmittedAt: now, Request: request, Photo: photo})
	require.NoError(tb, err)

	receipt := save(document.TextBlob(`{"results":"…"}`))
	search := planner.Search{Search: evidence.Search{
		ID: "s1", Purpose: query.Purpose, Query: query.Query, Count: query.Count, Status: evidence.SearchCompleted,
		Request: []byte(`{"q":"speaker size"}`), DispatchState: evidence.DispatchSent, SentAt: now, ReceivedAt: &now,
		Outcome: new(evidence.OutcomeReceived), ReceiptBlobRef: &receipt.Ref, ReceiptSHA256: &receipt.SHA256,
	}}
	reads := map[tasks.Step]planner.Read{}
	for i, text := range append(texts, "", "") {
		result := evidence.Result{Rank: i + 1, URL: "https://shop.example/" + strings.Repeat("a", i+1), Title: "Result"}
		step, page := planner.PageStep(urlpolicy.Key(result.URL)), &evidence.Page{Status: evidence.Unavailable, Reason: new(evidence.ReasonTimeout)}
		if text != "" {
			page.Reason = nil
			save(planner.SetText(page, text))
		} else if i == len(texts) {
			result.Snippet = "Speaker Max, 300 mm tall"
		}
		if i == 0 {
			saved := picture(boxPNG(tb, 30, 30))
			page.ImageCandidates = []string{"https://shop.example/a.png"}
			reads[planner.ImageStep(step)] = planner.Read{Measuring: version.Measuring, Image: &evidence.Image{
				URL: page.ImageCandidates[0], Status: evidence.Read, BlobRef: &saved.BlobRef, SHA256: &saved.SHA256,
				MediaType: &saved.MediaType, SourceMediaType: &saved.MediaType, Measurement: &saved.Measurement,
			}}
		}
		search.Results, reads[step] = append(search.Results, result), planner.Read{Page: page}
	}
	if paid := ledger.New(s.store); retryOf == "" {
		require.NoError(tb, paid.Settle(ctx, &ledger.Entry{Plan: request.ID(), Search: search}))
	} else {
		reusable, err := paid.Reusable(ctx, request)
		require.NoError(tb, err)
		search = *reusable[0]
	}

	assembly, err := planner.Assemble(planner.Results{
		Request: request, Photo: photo, PhotoMeasuring: version.Measuring, Searches: []planner.Search{search}, Reads: reads,
	})
	require.NoError(tb, err)
	save(assembly.Snippets[0], nil)
	data, err := document.MarshalEvidence(assembly.Evidence)
	require.NoError(tb, err)
	_, err = s.archive.SaveRecord(ctx, request.ID(), &archive.Record{StoredAt: now, Rules: assembly.Rules, Evidence: data})
	require.NoError(tb, err)
	return assembly.Evidence
}

// boxPNG draws a black box on white.
func boxPNG(tb testing.TB, width, height int) []byte {
	picture := image.NewGray(image.Rect(0, 0, 60, 60))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(10, 10, 10+width, 10+height), image.NewUniform(color.Black), image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(tb, png.Encode(&file, picture))
	return file.Bytes()
}

func (s *shelf) judgement() evidence.Judgement {
	candidate := func(id, name, quote string, width, height float64) evidence.Candidate {
		return evidence.Candidate{
			ItemID: id, Name: name, DimensionsMM: &evidence.Dimensions{Width: width, Height: height}, Quote: evidence.Quote{PageID: id, Text: quote},
		}
	}
	return evidence.Judgement{
		EvidenceID: s.doc.ID,
		Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{
			candidate("p1", "Speaker Pro", "Speaker Pro Size 118 × 118 × 215 mm", 118, 215),
			candidate("p2", "Speaker Mini", "88 × 88 × 211.6 mm", 88, 211.6),
		}},
		Specs: []evidence.Spec{{Title: "Height", Value: "30 cm", Quote: evidence.Quote{PageID: "p3", Text: "300 mm tall"}}},
	}
}

// path returns the file of a key or of a blob's ref.
func (s *shelf) path(key string) string {
	return filepath.Join(s.dir, filepath.FromSlash(strings.Replace(key, "sha256:", "blobs/", 1)))
}

func (s *shelf) read(tb testing.TB, key string) string {
	tb.Helper()
	data, err := os.ReadFile(s.path(key))
	require.NoError(tb, err)
	return string(data)
}

// alter replaces the first occurrence of old in a stored object.
func (s *shelf) alter(tb testing.TB, key, old, replacement string) {
	tb.Helper()
	text := s.read(tb, key)
	require.Contains(tb, text, old)
	require.NoError(tb, os.WriteFile(s.path(key), []byte(strings.Replace(text, old, replacement, 1)), 0o600))
}

func (s *shelf) remove(tb testing.TB, key string) {
	tb.Helper()
	require.NoError(tb, os.Remove(s.path(key)))
}
