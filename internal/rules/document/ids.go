package document

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// IDPrefix may stand before any id, and changes nothing.
const IDPrefix = "reference-evidence:"

// PlanIDLength is that of every plan's id, and of the part of a final's id that names its plan.
const PlanIDLength = len("ref-") + 16

const refPrefix = "sha256:"

var (
	idPattern  = regexp.MustCompile(`^ref-[0-9a-f]{16}(-f[0-9a-f]{8})?$`)
	refPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

// ParseID returns a plan's or a final's id without its prefix. What it returns is safe in a key or a path.
func ParseID(text string) (string, error) {
	id := strings.TrimPrefix(trim(text), IDPrefix)
	if !idPattern.MatchString(id) {
		return "", evidence.Invalid(evidence.Failure{
			Field: "id", Message: fmt.Sprintf("%q is not an id such as ref-c26edd6284aed5b5", Clip(text, 80)),
		})
	}
	return id, nil
}

// IDOf returns the plan id of a request digest.
func IDOf(digest string) string { return ("ref-" + digest)[:PlanIDLength] }

// PlanID returns the plan behind a parsed id: itself, or the plan that a final was made from.
func PlanID(id string) string { return id[:PlanIDLength] }

// ParseRef returns the digest in a blob's ref. What it returns is safe in a key or a path.
func ParseRef(text string) (string, error) {
	ref := trim(text)
	if !refPattern.MatchString(ref) {
		return "", evidence.Invalid(evidence.Failure{
			Field: "ref", Message: fmt.Sprintf("%q is not sha256: and 64 hex digits", Clip(text, 80)),
		})
	}
	return ref[len(refPrefix):], nil
}
