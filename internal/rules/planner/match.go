package planner

import (
	"errors"
	"fmt"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// Answers reports how a checkpoint or a document differs from the request whose id it is stored under.
func Answers(doc *evidence.Evidence, request *document.Request) error {
	switch {
	case doc.RequestDigest != request.Digest():
		return errors.New("its request_digest is another request's")
	case doc.Intent != request.Intent || doc.Text != request.Text || doc.Locale != request.Locale ||
		evidence.OrZero(doc.Depth) != evidence.OrZero(request.Depth) ||
		!slices.Equal(doc.Keep, request.Keep) || !slices.Equal(doc.Changeable, request.Changeable):
		return errors.New("its intent, text, locale, depth, keep or changeable is not the request's")
	case evidence.OrZero(doc.UserImage).SHA256 != evidence.OrZero(request.UserImage):
		return errors.New("its user_image is not the request's")
	case doc.Status != evidence.StatusInProgress && len(doc.Searches) != len(request.Plan.Queries):
		return fmt.Errorf("it has %d searches, and the plan %d", len(doc.Searches), len(request.Plan.Queries))
	}
	for _, search := range doc.Searches {
		if !Planned(search, request) {
			return fmt.Errorf("its search %s is not the plan's", search.ID)
		}
	}
	return nil
}

// Planned reports whether search is the one that the request's plan has under that id.
func Planned(search evidence.Search, request *document.Request) bool {
	for i, query := range request.Plan.Queries {
		if SearchID(i) == search.ID {
			return query == search.Asked()
		}
	}
	return false
}
