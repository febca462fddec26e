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
	plan, brief := request.Plan, BriefOf(request, Earlier{Brief: completed(request, doc)})
	switch {
	case doc.RequestDigest != request.Digest():
		return errors.New("its request_digest is another request's")
	case doc.Extends != plan.Extends || doc.Rechecks != plan.Rechecks:
		return errors.New("what it extends or rechecks is not what the request does")
	case doc.Intent != brief.Intent || doc.Text != brief.Text || doc.Locale != brief.Locale ||
		evidence.OrZero(doc.Depth) != evidence.OrZero(brief.Depth) ||
		!slices.Equal(doc.Keep, brief.Keep) || !slices.Equal(doc.Changeable, brief.Changeable):
		return errors.New("its intent, text, locale, depth, keep or changeable is not the request's")
	case evidence.OrZero(doc.UserImage).SHA256 != evidence.OrZero(request.UserImage) && (plan.Extends == "" || request.UserImage != nil):
		return errors.New("its user_image is not the request's")
	case doc.Status != evidence.StatusInProgress && plan.Extends != "":
		return coversAll(doc.Searches, plan.Queries)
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

// coversAll is all that a follow-up's request says of its searches, without its Earlier.
func coversAll(searches []evidence.Search, queries []evidence.Query) error {
	for i, query := range queries {
		if !slices.ContainsFunc(searches, func(search evidence.Search) bool { return covers(search, query) }) {
			return fmt.Errorf("it has no search for plan.queries[%d]", i)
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
