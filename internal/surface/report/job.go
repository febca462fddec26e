package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// How many characters a page's heading, its tab and a card's title have. The user's card has the whole request.
const (
	headingLength   = 140
	titleLength     = 60
	cardTitleLength = 120
)

// jobPage is all that is known under an id.
type jobPage struct {
	frame
	ID, PlanID string
	// Job is nil if there is evidence and Redis cannot be reached.
	Job *row
	// Doc is the evidence, or else the checkpoint, or else nil.
	Doc *evidence.Evidence
	// Written is the language of the document's fixed wording.
	Written language
	Heading string
	// Versions are the plan's finals. Shown is the one on this page, and Latest the one last submitted. Either may be nil.
	Versions      versions
	Shown, Latest *version

	Input    *card
	Outline  *outline
	Cards    []*card
	Quotes   []*quote
	Facts    *factList
	Timeline *timeline
	// Extends or Rechecks is the evidence that the plan comes of, if any.
	Extends, Rechecks string
	// Sequels are the plan's latest follow-ups and rechecks. Recheck may be nil. Rechecked is empty unless the plan is a recheck.
	Sequels   []evidence.Sequel
	Recheck   *recheckOutcome
	Rechecked []recheckedClaim

	// opened reads what Doc names.
	opened *client.Document
}

// loadJob reads a page's parts. With latest, a plan's id stands for its latest final, if it has any.
func loadJob(ctx context.Context, c *client.Client, id string, latest bool) (*jobPage, error) {
	id, err := document.ParseID(id)
	if err != nil {
		return nil, err
	}
	p := &jobPage{ID: id, PlanID: document.PlanID(id)}
	history, err := c.History(ctx, id)
	if err != nil {
		return nil, err
	}
	if p.Versions, p.Latest = versionsOf(history); latest && id == p.PlanID && p.Latest != nil {
		p.ID = p.Latest.ID
	}
	p.Shown = p.Versions.Of(p.ID)
	if err := p.loadDocument(ctx, c); err != nil {
		return nil, err
	}
	job, doc := evidence.OrZero(p.Job), evidence.OrZero(p.Doc)
	p.Extends, p.Rechecks = cmp.Or(doc.Extends, job.Extends), cmp.Or(doc.Rechecks, job.Rechecks)
	if p.Doc == nil {
		// Without a document the request's locale is not at hand, and its text is the only hint.
		p.Heading, p.Written = p.Job.Text, english
		if strings.ContainsFunc(p.Job.Text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			p.Written = chinese
		}
		return p, nil
	}
	p.Heading, p.Written = p.Doc.Text, language(cmp.Or(p.Doc.Locale, evidence.Chinese))
	p.Input, p.Cards = cardsOf(p.Doc)
	if p.Finished() {
		if err := p.loadResult(ctx, c); err != nil {
			return nil, err
		}
	}
	p.Outline, err = p.outline(ctx)
	return p, err
}

// loadResult reads what only finished evidence has.
func (p *jobPage) loadResult(ctx context.Context, c *client.Client) (err error) {
	pages := archive.NewLoader(ctx, archive.Blobs(p.opened.Blob), p.Doc.Pages)
	for _, card := range p.Cards {
		if card.Page == nil {
			continue
		}
		if card.Links, err = pages.Links(card.Page); err != nil && !lost(err) {
			return err
		}
	}
	var beside errgroup.Group
	beside.Go(func() (err error) {
		p.Facts, err = factsOf(ctx, p.opened, p.Cards)
		return err
	})
	p.Quotes, err = quotesOf(ctx, p.Doc, pages, p.Cards)
	if err := cmp.Or(err, beside.Wait()); err != nil {
		return err
	}
	spans, err := p.opened.Timeline(ctx)
	if err != nil && !lost(err) {
		return err
	}
	for _, card := range p.Cards {
		card.Kept = err == nil && p.Doc.Extends != "" && !slices.ContainsFunc(spans, func(span evidence.Span) bool { return span.ID == card.ID })
	}
	p.Timeline = timelineOf(p.Doc, spans)
	return p.loadSequels(ctx, c)
}

func (p *jobPage) loadDocument(ctx context.Context, c *client.Client) error {
	doc, job, err := c.Look(ctx, p.ID)
	switch {
	case evidence.CodeOf(err) == evidence.CodeReconciliationRequired && p.ID == p.PlanID:
		// The evidence is damaged. The job's page is where an operator reads that, and retries.
		damage := evidence.AsError(err)
		if job, err = c.Job(ctx, p.ID); err != nil {
			return err
		}
		job.State, job.Error = evidence.JobNeedsReconciliation, damage
	case err != nil:
		return err
	case job == nil:
		job, _ = c.Job(ctx, p.ID) // Evidence is shown from the store alone.
	}
	if p.opened, p.Doc = doc, evidence.OrZero(doc).Evidence; job != nil {
		p.Job = &row{Job: *job}
	}
	return nil
}

// show completes the page for a reader.
func (p *jobPage) show(in frame) {
	p.frame = in
	p.Title, p.Heading = document.Shorten(p.Heading, titleLength), document.Shorten(p.Heading, headingLength)
	switch {
	case p.File || p.Finished():
	case p.Job.State.Active():
		p.PollMillis = busyPollMillis
	default:
		p.PollMillis = idlePollMillis
	}
}

// Finished reports whether the page shows a result, which a checkpoint never is.
func (p *jobPage) Finished() bool { return p.Doc != nil && p.Doc.Status != evidence.StatusInProgress }

// Degraded reports whether the evidence lacks something that a retry may bring.
func (p *jobPage) Degraded() bool { return p.Finished() && p.Doc.Degraded() }

// Identity is the judgement's word on which product is meant, or nil.
func (p *jobPage) Identity() *evidence.Identity { return evidence.OrZero(p.Doc.Judged).Identity }

// Chosen is the card of the agent's choice, or nil.
func (p *jobPage) Chosen() *card {
	if len(p.Cards) == 0 || p.Cards[0].Choice == nil {
		return nil
	}
	return p.Cards[0]
}

// InDoubt reports whether a search of the checkpoint has lost its sender.
func (p *jobPage) InDoubt(searchID string) bool {
	return p.Job != nil && slices.ContainsFunc(p.Job.Doubtful, func(search evidence.DoubtfulSearch) bool { return search.ID == searchID })
}
