package planner

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// excerptLength is how many characters of its text a page's record shows.
const excerptLength = 1200

// Results is everything that a job has found.
type Results struct {
	Request *document.Request
	Earlier Earlier
	Photo   *evidence.Photo
	// PhotoMeasuring is the version of the rules that measured the photo.
	PhotoMeasuring int
	// Searches are in plan order.
	Searches []Search
	Reads    map[tasks.Step]Read
}

// Search is a search's record, with what assembly must know of its provider.
type Search struct {
	evidence.Search
	// Overlong says that the query is longer than the provider reads.
	Overlong bool `json:"overlong,omitzero"`
}

// Read is the result of a page or an image step. It holds only what was fetched: ids, the owning search and the
// snippet fallback depend on other steps, and are settled by Assemble.
type Read struct {
	Page  *evidence.Page  `json:"page,omitzero"`
	Image *evidence.Image `json:"image,omitzero"`
	// Shape is the page's, packed, until assembly stores it.
	Shape jsontext.Value `json:"shape,omitzero"`
	Span  evidence.Span  `json:"span"`
	// Measuring is the version of the rules that measured the image.
	Measuring int `json:"measuring,omitzero"`
	// Length is the size of a scripted page's text, which a browser must better.
	Length int `json:"length,omitzero"`
	// Took is a page's Effort.Took. It is kept with the job's steps, and not with the result.
	Took Millis `json:"-"`
}

// HasCandidates is the read's value in State.Done.
func (r Read) HasCandidates() bool { return r.Page != nil && len(r.Page.ImageCandidates) > 0 }

// Effort is a page's value in State.Efforts.
func (r Read) Effort() Effort { return Effort{Read: r.Page.Status == evidence.Read, Took: r.Took} }

// SetText makes text the page's quotable text, and returns the blob that must be stored for it.
func SetText(page *evidence.Page, text string) (document.Blob, error) {
	blob, err := document.TextBlob(text)
	page.Status, page.TextBlobRef, page.TextSHA256 = evidence.Read, new(blob.Ref), new(blob.SHA256)
	page.Excerpt = new(document.Clip(text, excerptLength))
	return blob, err
}

// State returns what planning knows of these results.
func (r Results) State() State {
	state := State{Outline: OutlineOf(r.Request, r.Earlier), Cleared: true, Found: map[string][]string{}, Done: map[tasks.Step]bool{}}
	for _, search := range r.Searches {
		if search.Settled() {
			state.Found[search.ID] = FoundBy(search.Search)
		}
	}
	for step, read := range r.Reads {
		state.Done[step] = read.HasCandidates()
	}
	return state
}

// AllSearches returns the searches of the collected evidence: the earlier ones, then the plan's new ones, numbered on from those.
func (r Results) AllSearches() []Search {
	all := slices.Clone(r.Earlier.Searches)
	for i, place := range r.Earlier.Places(r.Request.Plan.Queries) {
		if place == len(all) {
			all = append(all, r.Searches[i])
			all[place].ID = SearchID(place)
		}
	}
	return all
}

// rules returns the versions that make these results' document. During an upgrade, another build may have measured a
// picture, and then no one version of measuring made it.
func (r Results) rules() version.Rules {
	mixed := r.Photo != nil && r.PhotoMeasuring != version.Measuring
	for _, image := range r.Earlier.Images {
		mixed = mixed || image.Measurement != nil && r.Earlier.Measuring != version.Measuring
	}
	for _, read := range r.Reads {
		mixed = mixed || evidence.OrZero(read.Image).Measurement != nil && read.Measuring != version.Measuring
	}
	if mixed {
		return version.Rules{Assembling: version.Assembling}
	}
	return version.Rules{Assembling: version.Assembling, Measuring: version.Measuring}
}
