package mcpserver

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestALongPageIsReadInPartsThatLoseNothing(t *testing.T) {
	t.Parallel()
	a, f := working(t)
	whole := strings.Repeat("外形尺寸 118 × 215 mm\n", 1000) + "Weight 860 g"
	link := f.Web.File("/long", "text/plain; charset=utf-8", []byte(whole))
	id := ask[summary](t, a, "research", object{"intent": "restore", "text": "a lamp", "links": []string{link}}).ID
	from := func(offset int) object { return object{"id": id, "page_id": "p1", "offset": offset} }

	part := ask[pagePart](t, a, "page_text", from(0))
	joined := part.Text
	for part.NextOffset != 0 {
		assert.LessOrEqual(t, utf8.RuneCountInString(part.Text), partLength)
		assert.True(t, strings.HasSuffix(part.Text, "mm\n"))
		part = ask[pagePart](t, a, "page_text", from(part.NextOffset))
		joined += part.Text
	}
	assert.Equal(t, whole, joined)
	assert.Empty(t, ask[pagePart](t, a, "page_text", from(part.Length)).Text)
	assert.Equal(t, evidence.CodeValidation, a.refused(t, "page_text", from(part.Length+1)).Code)
	assert.Equal(t, evidence.CodeValidation, a.refused(t, "page_text", from(-1)).Code)
	assert.Equal(t, evidence.CodeNotFound, a.refused(t, "page_text", object{"id": id, "page_id": "p2"}).Code)

	assert.NotEmpty(t, ask[pageLinks](t, a, "page_links", object{"id": id, "page_id": "p1"}).Next)
	assert.Equal(t, evidence.CodeNotFound, a.refused(t, "page_links", object{"id": id, "page_id": "p2"}).Code)

	passage := ask[pagePassages](t, a, "page_text", object{"id": id, "page_id": "p1", "find": "weight"}).Passages[0]
	assert.Equal(t, passage.Text, ask[pagePart](t, a, "page_text", from(passage.Offset)).Text)
	assert.NotEmpty(t, ask[pagePassages](t, a, "page_text", object{"id": id, "page_id": "p1", "find": "battery"}).Next)
}

func TestAnExcerptNeverEndsInsideANumber(t *testing.T) {
	t.Parallel()
	lead := strings.Repeat("字", maxExcerpt-5)
	assert.Equal(t, lead+"215mm", shorten(lead+"215mm", maxExcerpt))
	assert.Equal(t, lead+"高…", shorten(lead+"高211.6mm", maxExcerpt))
	assert.Equal(t, lead+" × …", shorten(lead+" × 215 mm", maxExcerpt))
}

func TestTheUsersPhotoIsShownAtASizeThatModelsTake(t *testing.T) {
	t.Parallel()
	a, _ := working(t)
	for given, shown := range map[image.Point]image.Point{{1280, 320}: {1024, 256}, {40, 60}: {40, 60}} {
		var photo bytes.Buffer
		require.NoError(t, png.Encode(&photo, image.NewGray(image.Rectangle{Max: given})))
		found := ask[summary](t, a, "research", evidence.Request{
			Intent: evidence.IntentRestore, Text: "a lamp", UserImage: &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: photo.Bytes()},
		})
		assert.Equal(t, evidence.NoSubject, found.Items[0].Image.Unmeasured)
		size, err := png.DecodeConfig(bytes.NewReader(a.picture(t, found.ID, "u1")))
		require.NoError(t, err)
		assert.Equal(t, shown, image.Pt(size.Width, size.Height))
	}
}
