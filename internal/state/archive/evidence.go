package archive

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Record is a stored document with what is kept beside it.
type Record struct {
	store.Versioned
	StoredAt evidence.Time  `json:"stored_at"`
	Evidence jsontext.Value `json:"evidence"`
	// Judgement is the judgement behind final evidence, as the JSON that judgement_digest is the digest of.
	Judgement jsontext.Value `json:"judgement,omitzero"`
	// Timeline is how collected evidence came about.
	Timeline []evidence.Span `json:"timeline,omitempty"`
}

// SaveRecord stores a document unless its id has one, and returns the record that stands. Evidence never changes.
func (a *Archive) SaveRecord(ctx context.Context, id string, record *Record) (*Record, error) {
	return store.SaveFirst(ctx, a.store, "evidence/"+id, record)
}

// Record returns a stored document unchecked, or a CodeNotFound error.
func (a *Archive) Record(ctx context.Context, id string) (*Record, error) {
	record, err := store.Load[Record](ctx, a.store, "evidence/"+id)
	return record, named(err, "no evidence has the id %s", id)
}

// Evidence returns a stored document that follows the schema, or a CodeNotFound error.
func (a *Archive) Evidence(ctx context.Context, id string) (*evidence.Evidence, error) {
	record, err := a.Record(ctx, id)
	if err != nil {
		return nil, err
	}
	return record.Parse(id)
}

// Parse returns the record's document, if it follows the schema and is a result with the given id.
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
		return nil, store.Damaged("evidence/"+id, err)
	}
	return doc, nil
}
