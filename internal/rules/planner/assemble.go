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

// Checkpoint returns the in-progress document of a job that has only searches so far.
func Checkpoint(results Results) *evidence.Evidence {
	request, digest := results.Request, results.Request.Digest()
	doc := &evidence.Evidence{
		ID: document.IDOf(digest), Schema: evidence.SchemaName, Status: evidence.StatusInProgress, RequestDigest: digest,
		Intent: request.Intent, Keep: request.Keep, Changeable: request.Changeable, Depth: request.Depth,
		Text: request.Text, Locale: request.Locale, UserImage: results.Photo,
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
	state := results.State()
	if next := Next(state); !slices.Equal(next, []tasks.Step{AssembleStep}) {
		return Assembly{}, fmt.Errorf("assembly began before the steps %v had results", next)
	}
	assembly := Assembly{Evidence: Checkpoint(results), Rules: results.rules()}
	doc := assembly.Evidence
	for _, search := range doc.Searches {
		if search.ReusedFrom == "" {
			span := evidence.Span{StartedAt: search.SentAt, FinishedAt: evidence.OrZero(search.ReceivedAt)}
			assembly.note(tasks.Search, search.ID, span)
		}
	}
	slots := state.choose()
	pageIDs := map[tasks.Step]string{}
	var reads []Read
	for i, chosen := range slots {
		pageIDs[chosen.step] = "p" + strconv.Itoa(i+1)
		if err := assembly.addPage(pageIDs[chosen.step], chosen, results); err != nil {
			return Assembly{}, err
		}
		reads = append(reads, results.Reads[chosen.step])
	}
	if err := assembly.bundleShapes(doc.Pages, reads); err != nil {
		return Assembly{}, err
	}
	for i, chosen := range state.illustrated(slots) {
		read := results.Reads[ImageStep(chosen.step)]
		image := *read.Image
		image.ID, image.PageID = "i"+strconv.Itoa(i+1), pageIDs[chosen.step]
		doc.Images = append(doc.Images, image)
		assembly.note(tasks.Image, image.ID, read.Span)
	}
	doc.Status, doc.Items, doc.Unknowns = evidence.StatusCollected, Items(doc), unknowns(doc, results, wording.For(doc.Locale))
	doc.Budget.Pages, doc.Budget.Images = len(doc.Pages), len(doc.Images)
	return assembly, nil
}

func (a *Assembly) addPage(id string, chosen slot, results Results) error {
	read := results.Reads[chosen.step]
	page := *read.Page
	page.ID = id
	snippet := ""
	if chosen.search == fromLinks {
		page.URL, page.Purpose = results.Request.Links[chosen.rank], evidence.PurposeIdentify
		if results.Request.Intent == evidence.IntentCreate {
			page.Purpose = evidence.PurposeSimilar
		}
	} else {
		search := results.Searches[chosen.search]
		page.URL, page.Purpose, page.SearchID = search.Results[chosen.rank].URL, search.Purpose, new(search.ID)
		snippet = search.Results[chosen.rank].Snippet
	}
	if page.Status != evidence.Read && strings.TrimSpace(snippet) != "" {
		blob, err := SetText(&page, snippet)
		if err != nil {
			return err
		}
		page.TextSource = evidence.SearchSnippet
		a.Snippets = append(a.Snippets, blob)
	}
	if page.ImageCandidates = append([]string{}, page.ImageCandidates...); len(page.ImageCandidates) > 0 {
		page.ImageURL = new(page.ImageCandidates[0])
	}
	a.Evidence.Pages = append(a.Evidence.Pages, page)
	a.note(tasks.Page, id, read.Span)
	return nil
}

func (a *Assembly) note(stage tasks.Queue, id string, span evidence.Span) {
	span.Stage, span.ID = string(stage), id
	a.Timeline = append(a.Timeline, span)
}
