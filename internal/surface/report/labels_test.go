package report

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// declaredCodes returns the string constants of package evidence by their type. It reads the source, so that nobody
// has to remember a list.
func declaredCodes(t *testing.T) map[string][]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testkit.Root(), "tasks", "evidence", "*.go"))
	require.NoError(t, err)
	codes := map[string][]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				kind, named := spec.Type.(*ast.Ident)
				if literal, ok := spec.Values[0].(*ast.BasicLit); ok && named {
					code, _ := strconv.Unquote(literal.Value)
					codes[kind.Name] = append(codes[kind.Name], code)
				}
			}
		}
	}
	return codes
}

func TestEveryCodeHasPlainWords(t *testing.T) {
	t.Parallel()
	wordings := map[string]func(code string) []phrase{
		"Code": func(code string) []phrase { return []phrase{faults[evidence.Code(code)].what} },
		"Reason": func(code string) []phrase {
			return []phrase{reasons[evidence.Reason(code)].what, reasons[evidence.Reason(code)].next}
		},
		"WaitReason": func(code string) []phrase {
			return []phrase{waits[evidence.WaitReason(code)].what, waits[evidence.WaitReason(code)].next}
		},
	}
	for _, kind := range []string{"JobState", "Intent", "Depth", "Purpose", "Outcome", "VerdictCode", "RatioReason", "MeasurementReason", "Of"} {
		wordings[kind] = func(code string) []phrase { return []phrase{labels[code]} }
	}
	for _, kind := range []string{"ClaimStatus", "Change"} {
		wordings[kind] = func(code string) []phrase { return []phrase{claimWords[code]} }
	}
	declared := declaredCodes(t)
	for kind, wording := range wordings {
		require.NotEmpty(t, declared[kind], kind)
		for _, code := range declared[kind] {
			for _, words := range wording(code) {
				assert.NotEmpty(t, words.english, "the %s %q has no English words", kind, code)
				assert.Regexp(t, `\p{Han}`, words.chinese, "the %s %q has no Chinese words", kind, code)
			}
		}
	}
}

func TestAStatusSaysWhetherToTryAgain(t *testing.T) {
	t.Parallel()
	said := map[string]bool{}
	for status, next := range map[int]phrase{401: keptOut, 403: keptOut, 404: willStay, 410: willStay, 418: keptOut, 429: mayPass, 500: mayPass, 503: mayPass, 504: mayPass, 999: keptOut} {
		e := english.missed(evidence.ReasonHTTPStatus, status, false)
		assert.Equal(t, explanation{What: e.What, Cost: "Reading costs nothing.", Next: next.english, Code: "http_status · HTTP " + strconv.Itoa(status)}, e)
		assert.False(t, said[e.What], "%d reads like another status", status)
		said[e.What] = true
	}
	assert.Equal(t, "the site answered with an error", english.missed(evidence.ReasonHTTPStatus, 0, false).What, "older evidence has no status")
	assert.NotEmpty(t, chinese.missed("of_a_later_release", 0, false).What)
	assert.Equal(t, mayPass.english, english.missed(evidence.ReasonRobots, 0, true).Next, "the record knows best")
}
