package facts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/tasks/evidence"
)

// find searches all the pages, and checks that each passage can be quoted and stands at its offset.
func (r *research) find(t *testing.T, words string) []evidence.Passage {
	t.Helper()
	var pages [][]facts.Found
	for _, page := range r.doc.Pages {
		pages = append(pages, facts.Find(&page, r.saved[page.ID], passage.Words(words)))
	}
	found := facts.Best(pages)
	for _, p := range found {
		saved := r.saved[p.PageID].Text
		assert.True(t, passage.NewPage(saved).Contains(p.Text), p.Text)
		assert.True(t, strings.HasPrefix(string([]rune(saved)[p.Offset:]), p.Text), p.Text)
	}
	return found
}

var filler = strings.Repeat("<p>文字 and more words", 30)

func TestMoreOfTheWordsComeFirst(t *testing.T) {
	t.Parallel()
	r := collect("<p>Battery care" + filler + "<p>ＢＡＴＴＥＲＹ capacity<p>2000 mAh" + filler + "<p>Capacity matters")
	found := r.find(t, "battery, CAPACITY")
	require.Len(t, found, 3)
	assert.Contains(t, found[0].Text, "ＢＡＴＴＥＲＹ capacity\n2000 mAh")
	assert.True(t, strings.HasPrefix(found[1].Text, "Battery care"))
	assert.True(t, strings.HasSuffix(found[2].Text, "Capacity matters"))
	assert.Empty(t, r.find(t, "weight"))
}

func TestThePagesOwnProductComesFirst(t *testing.T) {
	t.Parallel()
	r := collect(
		titled("Rail", "<main><h1>Rail</h1>"+filler+"<p>Package dimensions: 70 x 9 cm"+filler+"<h2>You may also like</h2><p>Desk dimensions 105 x 50 cm</main>"),
		titled("Rail", filler+"<p>Size: 60 x 4 cm"+filler),
	)
	found := r.find(t, "dimensions cm")
	require.Len(t, found, 3)
	assert.Equal(t, "p2", found[0].PageID, found)
	assert.Contains(t, r.find(t, "package dimensions")[0].Text, "70 x 9 cm")
}

func TestAPassageKeepsItsRowsAndHeadings(t *testing.T) {
	t.Parallel()
	found := collect(titled("Panels", "<h2>Range</h2>"+manySizes(40))).find(t, "KX 31")[0]
	assert.Equal(t, "Range", found.Heading)
	assert.Equal(t, "Model\tSize (W × H × D)", found.Columns)
	assert.Contains(t, found.Text, "KX 31\t130 × 200 × 30 mm\n")
	for line := range strings.SplitSeq(found.Text, "\n") {
		assert.Regexp(t, `^KX \d+\t.* mm$`, line)
	}
}

func TestASearchIsBoundedAndPagesTakeTurns(t *testing.T) {
	t.Parallel()
	row := "<p>size " + strings.Repeat("x ", 200)
	assert.Len(t, collect(strings.Repeat(row, facts.MaxPassages-1)).find(t, "size"), facts.MaxPassages-1)
	found := collect(strings.Repeat(row, facts.MaxPassages+1), row).find(t, "size")
	require.Len(t, found, facts.MaxPassages)
	assert.Equal(t, "p2", found[1].PageID)
}
