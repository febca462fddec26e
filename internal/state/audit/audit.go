// Package audit recomputes stored evidence from the store alone, and names whatever differs. It writes nothing.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Verify recomputes the evidence with a parsed id. What is missing or altered is a result; it fails only if the id has
// no record, with CodeNotFound, or if the store cannot be read.
func Verify(ctx context.Context, s store.Store, id string) (*evidence.Verification, error) {
	a := &auditor{
		archive: archive.New(s), ledger: ledger.New(s), blobs: map[string]*blob{},
		result: &evidence.Verification{ID: id, Differences: []evidence.Difference{}},
	}
	record, err := a.archive.Record(ctx, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound {
		return nil, err
	}
	if a.usable("record", err) {
		if id == document.PlanID(id) {
			a.collected(ctx, id, record)
		} else {
			a.final(ctx, id, record)
		}
	}
	if a.fault != nil {
		return nil, a.fault
	}
	a.result.Verified, a.result.Checked.Blobs = len(a.result.Differences) == 0, len(a.blobs)
	return a.result, nil
}

type auditor struct {
	archive *archive.Archive
	ledger  *ledger.Ledger
	// blobs holds each blob that was asked for, by ref, so that it is read and measured once.
	blobs  map[string]*blob
	result *evidence.Verification
	// prefix stands before the fields of a final's collected document.
	prefix string
	// fault is the first failure of the store itself. It voids the result: an outage is not tampering.
	fault error
}

// differs notes a difference, unless its field has one already.
func (a *auditor) differs(field, format string, args ...any) {
	difference := evidence.Difference{Field: a.prefix + field, Message: fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(a.result.Differences, func(d evidence.Difference) bool { return d.Field == difference.Field }) {
		a.result.Differences = append(a.result.Differences, difference)
	}
}

// usable reports whether something was read. If it is missing, altered or damaged, that is a difference of field.
func (a *auditor) usable(field string, err error) bool {
	switch code := evidence.CodeOf(err); {
	case err == nil:
		return true
	case code == evidence.CodeNotFound:
		a.differs(field, "is missing: %s", evidence.AsError(err).Message)
	case code == evidence.CodeValidation, errors.Is(err, store.ErrDamaged), errors.Is(err, archive.ErrAltered):
		a.differs(field, "%s", evidence.AsError(err).Message)
	case a.fault == nil:
		a.fault = err
	}
	return false
}

// parse returns a record's document even if it breaks the schema, as long as it can be read at all; else nil.
func (a *auditor) parse(id string, record *archive.Record) *evidence.Evidence {
	doc, err := record.Parse(id)
	if a.usable("record", err) {
		return doc
	}
	if json.Unmarshal(record.Evidence, &doc) != nil {
		return nil
	}
	return doc
}
