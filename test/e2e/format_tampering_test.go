package e2e_test

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
)

// verifyWith returns the fields that differ in id while key holds text.
func verifyWith(t *testing.T, opened archived, id, key, text string) (fields []string) {
	t.Helper()
	put := func(text string) {
		require.NoError(t, opened.store.Put(t.Context(), key, store.Object{Data: []byte(text), MediaType: store.JSON}))
	}
	put(text)
	defer put(readFile(t, format1, key))
	verification, err := opened.Client.Verify(t.Context(), id)
	require.NoError(t, err)
	for _, difference := range verification.Differences {
		fields = append(fields, difference.Field)
	}
	return fields
}

func TestTamperingWithFormat1IsFound(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		opened, was := upgraded(t, f)
		doc, err := opened.Client.Evidence(t.Context(), kettle)
		require.NoError(t, err)
		text := "blobs/" + strings.TrimPrefix(*doc.Pages[0].TextBlobRef, "sha256:")
		// Each case replaces every occurrence, in the final's record unless it has a key.
		for _, c := range []struct{ final, key, old, replacement, want string }{
			{"whole", text, "240", "290", "collected.pages[0].text_blob_ref"},
			{"whole", "ledger/outcomes/" + kettle + ".s1", "Brio Tall", "Brio Wide", "collected.searches[0].results[2].title"},
			{"whole", "requests/" + kettle, "the spout", "the lid", "collected.request"},
			{"whole", "evidence/" + kettle, `"text_source":"search_snippet",`, "", "collected.pages[5].text_source"},
			{"empty", "evidence/" + kettle, `"unknowns":[]`, `"unknowns":["planted"]`, "collected.unknowns"},
			{"whole", "", `"height":320`, `"height":240`, "judgement"},
			{"whole", "", `"ratio_mismatch"`, `"closest"`, "items[6].verdict.code"},
			{"whole", "", `"mismatch"`, `"consistent"`, "identity.candidates[1].ratio_check.status"},
			{"whole", "", `"tolerance":0.1`, `"tolerance":0.2`, "identity.candidates[0].ratio_check.tolerance"},
			{"whole", "", "25%", "5%", "items[6].verdict.basis"},
			{"whole", "", `"budget"`, `"approved":true,"budget"`, "record"},
			{"whole", "", `"unknowns":[`, `"unknowns":["planted"`, "unknowns"},
			{"whole", "", `"format":1`, `"format":2`, "digest"},
			{"whole", "", `"format":1`, `"format":1,"rules":{"judging":7}`, "record"},
			{"mismatch", "", `"conflict":"`, `"conflict":null,"was":"`, "identity.conflict"},
			{"package size", "", `"dimensions_mm":{"width":200`, `"dimensions_mm":{"width":160`, "identity.candidates[0].dimensions_mm.width"},
		} {
			id := was.Finals[c.final].ID
			if c.key == "" {
				c.key = "evidence/" + id
			}
			original := readFile(t, format1, c.key)
			require.Contains(t, original, c.old)
			assert.Contains(t, verifyWith(t, opened, id, c.key, strings.ReplaceAll(original, c.old, c.replacement)), c.want, c.old)
		}
	})
}

// Format 1 has no digest, so a change is found only where a record says the same twice.
func TestEveryFieldOfFormat1IsGuardedButThese(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	opened, was := upgraded(t, fleet.Embedded(t))
	for id, unguarded := range map[string][]string{
		was.Finals["whole"].ID: nil,
		kettle: {
			// Only the fetch knew these.
			"evidence.pages[].raw_sha256", "evidence.images[].source_media_type",
			// Rules made these, so a change is a note.
			"evidence.items[].role", "evidence.images[].measurement.background.rgb[]",
			"evidence.images[].measurement.bbox.x", "evidence.images[].measurement.bbox.y",
		},
	} {
		var missed []string
		for field, altered := range alterations(t, readFile(t, format1, "evidence/"+id)) {
			if len(verifyWith(t, opened, id, "evidence/"+id, altered)) == 0 {
				missed = append(missed, field)
			}
		}
		assert.ElementsMatch(t, unguarded, missed, id)
	}
}

var index = regexp.MustCompile(`\[\d+]`)

// alterations returns a record with one value changed, for each field of its evidence and its judgement.
func alterations(t *testing.T, record string) map[string]string {
	t.Helper()
	altered := map[string]string{}
	for decoder := jsontext.NewDecoder(bytes.NewBufferString(record)); ; {
		within, length := decoder.StackIndex(decoder.StackDepth())
		isName := within == '{' && length%2 == 0
		if isName || !slices.Contains([]jsontext.Kind{'"', '0', 't', 'f'}, decoder.PeekKind()) {
			if _, err := decoder.ReadToken(); err != nil {
				return altered
			}
			continue
		}
		value, err := decoder.ReadValue()
		require.NoError(t, err)
		end := int(decoder.InputOffset())
		field := index.ReplaceAllString(document.FieldPath(decoder.StackPointer()), "[]")
		if part, _, _ := strings.Cut(field, "."); slices.Contains([]string{"evidence", "judgement"}, part) {
			altered[field] = record[:end-len(value)] + another(string(value)) + record[end:]
		}
	}
}

// another returns a JSON value of the same type, and of the same form if that is a digest or a number.
func another(value string) string {
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(number+1, 'f', -1, 64)
	}
	if truth, err := strconv.ParseBool(value); err == nil {
		return strconv.FormatBool(!truth)
	}
	if cut, isSeven := strings.CutSuffix(value, `7"`); isSeven {
		return cut + `8"`
	}
	runes := []rune(value)
	return string(runes[:max(1, len(runes)-2)]) + `7"`
}
