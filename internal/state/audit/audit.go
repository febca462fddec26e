// Package audit checks stored evidence against the store alone. It writes nothing.
//
// It first checks integrity, which needs none of the rules that make evidence and so holds for good: digests, the
// request, the ledger, a final's claims and quotes, and arithmetic. It then assembles, measures and judges again. What
// that changes is tampering if this build's rules made the record, and only a note if earlier ones did.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Verify checks the evidence with a parsed id. What is missing or altered is a result. It fails only if the id has no
// record, with CodeNotFound; if the store cannot be read; or if it takes a newer Refleet to tell.
func Verify(ctx context.Context, s store.Store, id string) (*evidence.Verification, error) {
	a := &auditor{
		archive: archive.New(s), ledger: ledger.New(s), blobs: map[string]*blob{},
		result: &evidence.Verification{ID: id, Differences: []evidence.Difference{}, Notes: []evidence.Note{}},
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
	a.result.Verified, a.result.Checked.Blobs = len(a.result.Differences) == 0, len(a.blobs)
	if a.fault != nil || a.result.Verified && a.undecided != nil {
		return nil, cmp.Or(a.fault, a.undecided)
	}
	return a.result, nil
}

type auditor struct {
	archive *archive.Archive
	ledger  *ledger.Ledger
	// blobs holds what is known of each blob, by ref, so that it is read and measured once.
	blobs  map[string]*blob
	result *evidence.Verification
	// prefix stands before the fields of a final's collected document.
	prefix string
	// fault is the first failure of the store itself. It voids the result: an outage is not tampering.
	fault error
	// undecided is set when a record names later rules than this build's, and these give something else.
	undecided error
}

// report takes one finding.
type report func(field, format string, args ...any)

// differs reports a difference, unless its field has one already.
func (a *auditor) differs(field, format string, args ...any) {
	if field = a.prefix + field; !a.hasDifference(field) {
		a.result.Differences = append(a.result.Differences, evidence.Difference{Field: field, Message: fmt.Sprintf(format, args...)})
	}
}

func (a *auditor) hasDifference(field string) bool {
	return slices.ContainsFunc(a.result.Differences, func(d evidence.Difference) bool { return d.Field == field })
}

// recomputed returns where the findings of today's rules go, for a record that was made by the given ones. A build
// never vouches for rules that it has not heard of, or naming such rules would excuse any change.
func (a *auditor) recomputed(made, today int) report {
	if made == today {
		return a.differs
	}
	return func(field, format string, args ...any) {
		switch field = a.prefix + field; {
		case made > today:
			a.undecided = evidence.Errorf(evidence.CodeHost, "%s cannot be verified, since later rules made it: %w", a.result.ID, store.ErrNewerFormat)
		case !a.hasDifference(field):
			a.result.Notes = append(a.result.Notes, evidence.Note{Field: field, Message: fmt.Sprintf(format, args...)})
		}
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
