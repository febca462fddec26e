package planner

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/rules/wording"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// Assembly is a finished job.
type Assembly struct {
	Evidence *evidence.Evidence
	// Snippets are the texts of pages that fell back on their search result. Evidence names them, so they must be
	// stored first.
	Snippets []document.Blob
	// Shapes is the one blob with the pages' shapes, if any page has one. It must be stored first too.
	Shapes []document.Blob
	// Timeline stays out of Evidence, which does not depend on who did what when.
	Timeline []evidence.Span
	Rules    version.Rules
}

// Checkpoint returns the in-progress document of a job that has only searches so far. A follow-up's has its own alone, under
// the ids that they have in the ledger.
func Checkpoint(results Results) *evidence.Evidence {
	plan, brief, digest := results.Request.Plan, BriefOf(results.Request, results.Earlier), results.Request.Digest()
	doc := &evidence.Evidence{
		ID: document.IDOf(digest), Schema: evidence.SchemaName, Status: evidence.StatusInProgress, RequestDigest: digest,
		Extends: plan.Extends, Rechecks: plan.Rechecks,
		Intent: brief.Intent, Keep: brief.Keep, Changeable: brief.Changeable, Depth: brief.Depth,
		Text: brief.Text, Locale: brief.Locale, UserImage: results.Photo,
		Searches: []evidence.Search{}, Pages: []evidence.Page{}, Images: []evidence.Image{}, Unknowns: []string{},
		Budget: evidence.Budget{Queries: len(results.Searches)},
	}
	for _, search := range results.Searches {
		doc.Searches = append(doc.Searches, search.Search)
	}
	doc.Items = Items(doc)
	return doc
}

// Assemble returns the collected evidence. It fails if any step still lacks its result.
func Assemble(results Results) (Assembly, error) {
	state := results.State().Chosen()
	if next := Next(state); !slices.Equal(next, []tasks.Step{AssembleStep}) {
		return Assembly{}, fmt.Errorf("assembly began before the steps %v had results", next)
	}
	whole := results
	whole.Searches = results.AllSearches()
	assembly := Assembly{Evidence: Checkpoint(whole), Rules: results.rules()}
	doc := assembly.Evidence
	for _, search := range doc.Searches {
		if search.ReusedFrom == "" {
			span := evidence.Span{StartedAt: search.SentAt, FinishedAt: evidence.OrZero(search.ReceivedAt)}
			assembly.note(tasks.Search, search.ID, span)
		}
	}
	slots := state.choose()
	pageIDs, err := assembly.addPages(slots, state.Sequel, results)
	if err != nil {
		return Assembly{}, err
	}
	doc.Images = append(doc.Images, results.Earlier.Images...)
	for _, lost := range state.Sequel.LostPictures {
		assembly.setImage(lost.Index, doc.Images[lost.Index].PageID, results.Reads[lost.Step])
	}
	for _, chosen := range state.illustrated(slots) {
		doc.Images = append(doc.Images, evidence.Image{})
		assembly.setImage(len(doc.Images)-1, pageIDs[chosen.step], results.Reads[ImageStep(chosen.step)])
	}
	doc.Status, doc.Items = evidence.StatusCollected, Items(doc)
	doc.Unknowns = unknowns(doc, results.Request.Links, whole.Searches, wording.For(doc.Locale))
	doc.Budget.Pages, doc.Budget.Images = len(doc.Pages), len(doc.Images)
	return assembly, nil
}

// addPages gives the document the earlier pages and those of the slots, and returns the id that each slot's has.
func (a *Assembly) addPages(slots []slot, sequel Sequel, results Results) (map[tasks.Step]string, error) {
	doc, earlier, plan := a.Evidence, results.Earlier, results.Request.Plan
	doc.Pages = append(doc.Pages, earlier.Pages...)
	ids, reads := map[tasks.Step]string{}, make([]Read, len(doc.Pages))
	places, unread := earlier.Places(plan.Queries), earlier.unread(plan.MaxPages)
	for _, chosen := range slots {
		var from lead
		index := len(doc.Pages)
		switch chosen.search {
		case fromLost:
			index = sequel.LostPages[chosen.rank].Index
			from = leadOf(doc, doc.Pages[index])
		case fromLinks:
			from = linkLead(results.Request.Links[chosen.rank], doc.Intent)
		case fromUnread:
			from = unread[chosen.rank]
		default:
			from = resultLead(doc.Searches[places[chosen.search]], chosen.rank)
		}
		if index == len(doc.Pages) {
			doc.Pages, reads = append(doc.Pages, evidence.Page{}), append(reads, Read{})
		}
		reads[index] = results.Reads[chosen.step]
		if err := a.setPage(index, from, reads[index]); err != nil {
			return nil, err
		}
		ids[chosen.step] = doc.Pages[index].ID
	}
	return ids, a.bundleShapes(doc.Pages, reads)
}

func (a *Assembly) setPage(index int, from lead, read Read) error {
	page := *read.Page
	page.ID, page.URL, page.Purpose, page.SearchID = "p"+strconv.Itoa(index+1), from.url, from.purpose, from.searchID
	if page.Status != evidence.Read && strings.TrimSpace(from.snippet) != "" {
		blob, err := SetText(&page, from.snippet)
		if err != nil {
			return err
		}
		page.TextSource = evidence.SearchSnippet
		a.Snippets = append(a.Snippets, blob)
	}
	if page.ImageCandidates = append([]string{}, page.ImageCandidates...); len(page.ImageCandidates) > 0 {
		page.ImageURL = new(page.ImageCandidates[0])
	}
	a.Evidence.Pages[index] = page
	a.note(tasks.Page, page.ID, read.Span)
	return nil
}

func (a *Assembly) setImage(index int, pageID string, read Read) {
	image := *read.Image
	image.ID, image.PageID = "i"+strconv.Itoa(index+1), pageID
	a.Evidence.Images[index] = image
	a.note(tasks.Image, image.ID, read.Span)
}

func (a *Assembly) note(stage tasks.Queue, id string, span evidence.Span) {
	span.Stage, span.ID = string(stage), id
	a.Timeline = append(a.Timeline, span)
}
