package archive

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Record is a stored document with what is kept beside it.
type Record struct {
	store.Versioned
	StoredAt evidence.Time `json:"stored_at"`
	// Rules made the document. A final has only Judging: the rest are its collected record's. Format 1 has none.
	Rules version.Rules `json:"rules,omitzero"`
	// Digest is what Sum gave when the record was stored. Format 1 has none.
	Digest   string         `json:"digest,omitzero"`
	Evidence jsontext.Value `json:"evidence"`
	// Judgement is the judgement behind final evidence, as the JSON that judgement_digest is the digest of.
	Judgement jsontext.Value `json:"judgement,omitzero"`
	// Timeline is how collected evidence came about.
	Timeline []evidence.Span `json:"timeline,omitempty"`
}

// Newest implements store.Record. Every record is written in format 2: a reader of format 1 takes an added field for
// damage, and the work of other rules for tampering.
func (Record) Newest() store.Version { return 2 }

// Sum returns the digest of the canonical JSON of the record's rules, evidence and judgement. The rules are in it so
// that changing them cannot pass an altered document off as the work of others.
func (r *Record) Sum() (string, error) {
	canonical, err := document.Canonical(struct {
		Rules     version.Rules  `json:"rules"`
		Evidence  jsontext.Value `json:"evidence"`
		Judgement jsontext.Value `json:"judgement,omitzero"`
	}{r.Rules, r.Evidence, r.Judgement})
	return document.Digest(canonical), err
}

// SaveRecord gives a record its format and digest, and stores it unless its id has one. It returns the record that
// stands. Evidence never changes.
func (a *Archive) SaveRecord(ctx context.Context, id string, record *Record) (*Record, error) {
	digest, err := record.Sum()
	if err != nil {
		return nil, err
	}
	record.Format, record.Digest = record.Newest(), digest
	return store.SaveFirst(ctx, a.store, evidenceKey(id), record)
}

// Record returns a stored document unchecked, or a CodeNotFound or CodeForgotten error.
func (a *Archive) Record(ctx context.Context, id string) (*Record, error) {
	if id != document.PlanID(id) { // A final has no fence.
		if err := a.Remembered(ctx, id); err != nil {
			return nil, err
		}
	}
	record, err := store.Load[Record](ctx, a.store, evidenceKey(id))
	return record, named(err, "no evidence has the id %s", id)
}

// Evidence returns a stored document, or a CodeNotFound error.
func (a *Archive) Evidence(ctx context.Context, id string) (*evidence.Evidence, error) {
	record, err := a.Record(ctx, id)
	if err != nil {
		return nil, err
	}
	return record.Parse(id)
}

// Intact is Parse for a document that is to be copied. It checks the digest, since the copy's own would vouch for any alteration.
func (r *Record) Intact(id string) (*evidence.Evidence, error) {
	if err := r.checkDigest(id); err != nil {
		return nil, err
	}
	return r.Parse(id)
}

func (r *Record) checkDigest(id string) error {
	if r.Format <= store.Format {
		return nil
	}
	if sum, _ := r.Sum(); sum != r.Digest {
		return store.Damaged(evidenceKey(id), errors.New("it does not have the digest that it was stored with"))
	}
	return nil
}

// check is Intact for a walk over all records. Where a digest vouches for the document, the schema is left out: it costs five
// times as much.
func (r *Record) check(id string) error {
	var named struct {
		ID string `json:"id"`
	}
	if r.Format > store.Format && json.Unmarshal(r.Evidence, &named) == nil && named.ID == id {
		return r.checkDigest(id)
	}
	_, err := r.Intact(id)
	return err
}

// Parse returns the record's document, if it can be read and is a result with the given id.
func (r *Record) Parse(id string) (*evidence.Evidence, error) {
	want := evidence.StatusFinal
	if id == document.PlanID(id) {
		want = evidence.StatusCollected
	}
	doc, err := document.ParseEvidence(r.Evidence)
	if err == nil && (doc.ID != id || doc.Status != want) {
		err = fmt.Errorf("it holds %s evidence with the id %s", doc.Status, doc.ID)
	}
	if err != nil {
		return nil, store.Damaged(evidenceKey(id), err)
	}
	return doc, nil
}
