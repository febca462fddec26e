package demo

import (
	"bytes"
	_ "embed"
	"slices"

	"example.com/refleet/tasks/evidence"
)

// photo shows the Halo. The demo's plan id depends on its bytes.
//
//go:embed photo.png
var photo []byte

// The sizes of the two candidates.
var (
	halo  = evidence.Dimensions{Width: 104, Depth: 104, Height: 172}
	spire = evidence.Dimensions{Width: 84, Depth: 84, Height: 198}
)

// Request returns the demo's request: a photo of a speaker to identify and rebuild, and a search of each purpose.
func Request() evidence.Request {
	return evidence.Request{
		Intent:     evidence.IntentModify,
		Text:       "Rebuild the speaker in my photo for a bedside table, with a volume dial that I can find in the dark.",
		Keep:       []string{"size and proportions", "cloth sleeve"},
		Changeable: []string{"controls"},
		Depth:      evidence.DepthAssembly,
		UserImage:  &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: bytes.Clone(photo)},
		Plan: evidence.Plan{Queries: []evidence.Query{
			{Purpose: evidence.PurposeIdentify, Query: "grey cloth smart speaker light ring dimensions", Count: 3},
			{Purpose: evidence.PurposeTeardown, Query: "Ondrelle Halo teardown", Count: 2},
			{Purpose: evidence.PurposeSimilar, Query: "bedside speaker with a volume dial", Count: 2},
		}},
		Locale: evidence.English,
		Scope:  evidence.DemoScope,
	}
}

// FollowUp returns a request that adds one search to the evidence that was collected for Request.
func FollowUp(id string) evidence.Request {
	return evidence.Request{
		Plan:  evidence.Plan{Extends: id, Queries: []evidence.Query{{Purpose: evidence.PurposeIdentify, Query: "Ondrelle Halo manual", Count: 1}}},
		Scope: evidence.DemoScope,
	}
}

// Judgement returns an honest reading of the evidence that was collected for Request. The Halo fits the photo and is
// chosen; the Spire is too slender. Claims about pages that the evidence does not hold are left out.
func Judgement(collected *evidence.Evidence) evidence.Judgement {
	judgement := evidence.Judgement{EvidenceID: collected.ID}
	if id := readPage(collected, haloURL); id != "" {
		judgement.Identity = &evidence.IdentityClaim{
			Candidates:   []evidence.Candidate{candidate(id, "Ondrelle Halo", halo, "Ondrelle Halo Size (W × D × H) 104 × 104 × 172 mm")},
			ChosenItemID: &id,
		}
		if other := readPage(collected, spireURL); other != "" {
			judgement.Identity.Candidates = append(judgement.Identity.Candidates,
				candidate(other, "Ondrelle Spire", spire, "Ondrelle Spire measures 8.4 x 8.4 x 19.8 cm"))
		}
	}
	if id := readPage(collected, bedsideURL); id != "" {
		judgement.Similar = []evidence.Similar{{
			ItemID: id, Decision: evidence.Borrow, Borrowed: "the ridged dial on top", Why: "it can be found by touch",
		}}
	}
	if id := readPage(collected, teardownURL); id != "" {
		judgement.Specs = []evidence.Spec{{
			Title: "Driver", Value: "57 mm", Quote: evidence.Quote{PageID: id, Text: "a 57 mm full-range driver"},
		}}
	}
	return judgement
}

func candidate(id, name string, size evidence.Dimensions, quote string) evidence.Candidate {
	return evidence.Candidate{
		ItemID:       id,
		Name:         name,
		DimensionsMM: &size,
		Quote:        evidence.Quote{PageID: id, Text: quote},
	}
}

// readPage returns the id of the page at url if its own text was saved, or "".
func readPage(collected *evidence.Evidence, url string) string {
	i := slices.IndexFunc(collected.Pages, func(page evidence.Page) bool {
		return page.URL == url && page.Status == evidence.Read && page.TextSource == ""
	})
	if i < 0 {
		return ""
	}
	return collected.Pages[i].ID
}
