package report_test

import (
	"bytes"
	"html"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestTheAgentsWordOnThePhotoIsMarked(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	request := fleet.Request("a lamp")
	request.Locale = evidence.English
	claim := evidence.PhotoClaim{Box: &evidence.Box{X: 5, Y: 6, Width: 20, Height: 50}, View: evidence.ViewAngled}
	_, err := s.Finalize(t.Context(), evidence.Judgement{EvidenceID: s.collect(t, request).ID, Photo: claim})
	require.ErrorContains(t, err, "photo: is about the user's photo, and this evidence has none")

	var blank bytes.Buffer
	require.NoError(t, png.Encode(&blank, image.NewGray(image.Rect(0, 0, 60, 80))))
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: blank.Bytes()}
	id := s.collect(t, request).ID
	assert.NotContains(t, html.UnescapeString(s.report(t, id)), "agent's word")
	page := html.UnescapeString(s.report(t, s.finalize(t, evidence.Judgement{EvidenceID: id, Photo: claim})))
	for _, shown := range []string{
		`viewBox="0 0 60 80"`, `<rect x="5" y="6" width="20" height="50"/>`, "<strong>2.5</strong>",
		"The agent's word: it drew this box itself.", "The agent's word: the view is angled",
		"is the agent's word, not a measurement", "The agent says that the photo is an angled view",
	} {
		assert.Contains(t, page, shown)
	}
}
