package document

import (
	"fmt"
	"unicode/utf8"

	"example.com/refleet/tasks/evidence"
)

// ParseScope returns a scope as a request would hold it.
func ParseScope(text string) (string, error) {
	scope, longest := trim(text), *requestSchema().Properties["scope"].MaxLength
	if scope == "" || !utf8.ValidString(scope) || utf8.RuneCountInString(scope) > longest {
		return "", evidence.Invalid(evidence.Failure{Field: "scope", Message: fmt.Sprintf("must be text of 1 to %d characters", longest)})
	}
	return scope, nil
}
