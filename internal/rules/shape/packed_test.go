package shape_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/shape"
)

const (
	text = "Jug\nMaße\nW\t9\n\t8"
	// stored must stay readable for good.
	stored = `{"language":"de","headings":[4,5,2],"tables":[{"at":[4,12],"caption":[4,5],"cells":[6,1,5,0,0,2,1,2,1,0,3,1,4,1,1,1,1]}],` +
		`"marks":{"struck":[12,1,3,1]},"links":[{"url":"https://a.example/m","text":"Manual"}]}`
)

func at(start, end int) shape.Span { return shape.Span{Start: start, End: end} }

func unpack(t *testing.T, stored string) (shape.Page, error) {
	t.Helper()
	var packed shape.Packed
	require.NoError(t, json.Unmarshal([]byte(stored), &packed))
	return packed.Unpack(text, "Jug")
}

func TestTheStoredForm(t *testing.T) {
	t.Parallel()
	want := shape.Shape{
		Language: "de",
		Headings: []shape.Heading{{Span: at(0, 3)}, {Span: at(4, 9), Level: 2}},
		Tables: []shape.Table{{Span: at(4, 16), Caption: at(4, 9), Cells: []shape.Cell{
			{Span: at(10, 11), Rows: 2, Columns: 1, Header: true},
			{Span: at(12, 13), Column: 1, Rows: 1, Columns: 1},
			{Span: at(15, 16), Row: 1, Column: 1, Rows: 1, Columns: 1},
		}}},
		Marks: []shape.Mark{{Span: at(12, 13), Kind: shape.Struck}, {Span: at(15, 16), Kind: shape.Struck}},
		Links: []shape.Link{{URL: "https://a.example/m", Text: "Manual"}},
	}
	data, err := json.Marshal(want.Pack())
	require.NoError(t, err)
	assert.JSONEq(t, stored, string(data))
	page, err := unpack(t, stored)
	require.NoError(t, err)
	assert.Equal(t, want, page.Shape)
}

func TestATitleAloneNeedsNoStoring(t *testing.T) {
	t.Parallel()
	page, err := unpack(t, `{"added_later":1}`)
	require.NoError(t, err)
	assert.Equal(t, shape.Shape{Headings: []shape.Heading{{Span: at(0, 3)}}}, page.Shape)
	assert.True(t, page.Shape.Pack().IsEmpty())
}

func TestAShapeThatIsNotTheTextsIsRefused(t *testing.T) {
	t.Parallel()
	for name, stored := range map[string]string{
		"past the end":         `{"headings":[4,13,1]}`,
		"within a character":   `{"marks":{"aside":[4,3]}}`,
		"a negative length":    `{"marks":{"aside":[4,-1]}}`,
		"out of order":         `{"headings":[10,1,1,-6,1,1]}`,
		"cut short":            `{"headings":[4,5]}`,
		"a cell outside":       `{"tables":[{"at":[10,1],"cells":[2,1,0]}]}`,
		"cells that overlap":   `{"tables":[{"at":[10,6],"cells":[0,3,0,2,1,0]}]}`,
		"a cell with no place": `{"tables":[{"at":[10,6],"cells":[0,1,4,0,0,0,1]}]}`,
	} {
		_, err := unpack(t, stored)
		assert.Error(t, err, name)
	}
}
