package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/minio/minio-go/v7"
)

const probeKey = "probes/create-only"

// CheckCreateOnly's verdicts on a store that cannot hold the ledger.
var (
	ErrOverwrites   = errors.New("the store overwrites an object on a create-only write (If-None-Match: *)")
	ErrNoCreateOnly = errors.New("the store takes a plain write, but refuses a create-only one (If-None-Match: *)")
)

// CheckCreateOnly proves that the store refuses a second create, which paying once rests on.
func CheckCreateOnly(ctx context.Context, s Store) error {
	probe := Object{Data: []byte("{}"), MediaType: JSON}
	if err := createTwice(ctx, s, probe); !refused(err) {
		return err
	}
	// The status does not say whether the header or the writer was refused. A plain write between two refusals does.
	if err := s.Put(ctx, probeKey, probe); err != nil {
		return err
	}
	err := createTwice(ctx, s, probe)
	if answer, _ := errors.AsType[minio.ErrorResponse](err); refused(err) {
		return fault(fmt.Sprintf("HTTP %d", answer.StatusCode), ErrNoCreateOnly)
	}
	return err
}

func createTwice(ctx context.Context, s Store, probe Object) error {
	for range 2 {
		switch err := s.Create(ctx, probeKey, probe); {
		case errors.Is(err, ErrExists):
			return nil
		case err != nil:
			return err
		}
	}
	return ErrOverwrites
}

// refused reports an answer that a store may give to a header that it does not support, and that is no outage.
func refused(err error) bool {
	answer, _ := errors.AsType[minio.ErrorResponse](err)
	return slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotImplemented}, answer.StatusCode)
}
