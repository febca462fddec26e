package format1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/format1"
)

func TestBeyondNamesWhatFormat1HadNoWordFor(t *testing.T) {
	t.Parallel()
	for submission, want := range map[string]string{
		`{"format":1,"request":{"text":"a","depth":null,"plan":{"queries":[{"purpose":"similar","count":2}]}}}`: "",
		`{"request":{"plan":{"max_pages":1,"extends":"ref-0"}}}`:                                                "/request/plan/extends",
		`{"request":{"plan":{"queries":[{"purpose":"similar"},{"purpose":"price"}]}}}`:                          "/request/plan/queries/1/purpose",
		`{"request":{"locale":"de"}}`:                    "/request/locale",
		`{"photo":{"measurement":{"reason":"blurred"}}}`: "/photo/measurement/reason",
		`{"measuring":2}`:                                "/measuring",
		`{"request":{"`:                                  "/request",
	} {
		assert.Equal(t, want, format1.Submission.Beyond([]byte(submission)), submission)
	}
}

func TestFormatOf(t *testing.T) {
	t.Parallel()
	type search struct {
		ID   string `json:"id"`
		Cost int    `json:"cost,omitzero"`
	}
	assert.Equal(t, 1, format1.FormatOf(search{ID: "s1"}, format1.Search))
	assert.Equal(t, 2, format1.FormatOf(search{ID: "s1", Cost: 3}, format1.Search))
}
