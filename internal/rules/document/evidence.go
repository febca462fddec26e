package document

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"example.com/refleet/tasks/evidence"
)

// ParseEvidence returns the evidence in data. It reads leniently: what a later Refleet may add is not damage.
func ParseEvidence(data []byte) (*evidence.Evidence, error) {
	var root tree
	if err := json.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	if err := errorOf(check(evidenceSchema(), root, leniently)); err != nil {
		return nil, err
	}
	var parsed evidence.Evidence
	return &parsed, json.Unmarshal(data, &parsed)
}

// leniently lets pass a new field, a higher limit, and a new word such as a reason. A status is the exception: readers
// act on it.
func leniently(b breach) string {
	switch b.rule.(type) {
	case *kind.AdditionalProperties, *kind.MaxItems, *kind.MaxLength:
		return ""
	case *kind.Enum, *kind.Const:
		if b.at.LastToken() != "status" && b.at != "/schema" {
			return ""
		}
	}
	return plainly(b)
}

// MarshalEvidence returns a document's JSON, if it follows the schema strictly.
func MarshalEvidence(doc *evidence.Evidence) ([]byte, error) {
	data, err := marshal(doc)
	if err != nil {
		return nil, err
	}
	return data, CheckEvidence(data)
}

// MarshalFinal is MarshalEvidence for a final, which may repeat words of its collected evidence that this build does
// not know.
func MarshalFinal(final, collected *evidence.Evidence) ([]byte, error) {
	data, err := MarshalEvidence(final)
	if data == nil || err == nil {
		return data, err
	}
	own, ownErr := into[tree](final)
	inherited, inheritedErr := into[tree](collected)
	excused := check(evidenceSchema(), inherited, plainly)
	failures := slices.DeleteFunc(check(evidenceSchema(), own, plainly), func(f evidence.Failure) bool { return slices.Contains(excused, f) })
	return data, errors.Join(ownErr, inheritedErr, errorOf(failures))
}

// CheckEvidence reports how data breaks the evidence schema.
func CheckEvidence(data []byte) error {
	var root tree
	if err := json.Unmarshal(data, &root); err != nil {
		return err
	}
	return errorOf(check(evidenceSchema(), root, plainly))
}

// errorOf returns an error without a code: whose fault it is depends on where the document came from.
func errorOf(failures []evidence.Failure) error {
	if len(failures) == 0 {
		return nil
	}
	return errors.New(evidence.Invalid(failures...).Message)
}
