package planner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/tasks"
)

// roundOf has a link and three results, of which two may have a picture.
func roundOf() (State, []tasks.Step) {
	keys := []string{"https://link.example/", "https://a.example/", "https://b.example/", "https://c.example/"}
	state := State{
		Outline: Outline{Links: keys[:1], Counts: []int{4}, MaxPages: 8, MaxImages: 2}, Cleared: true,
		Found: map[string][]string{"s1": keys}, Done: map[tasks.Step]bool{}, Efforts: map[tasks.Step]Effort{},
	}
	var pages []tasks.Step
	for _, key := range keys {
		pages = append(pages, PageStep(key))
	}
	return state, pages
}

func TestOnlyResultsAndTheirPicturesAreDispensable(t *testing.T) {
	t.Parallel()
	state, pages := roundOf()
	for i, page := range pages {
		assert.Equal(t, i > 0, state.Dispensable(page), "a link stays one when a search finds it too")
		assert.Equal(t, i > 0, state.Dispensable(ImageStep(page)))
	}
}

func TestWhatAFollowUpReadsAgainIsDispensableAsItWas(t *testing.T) {
	t.Parallel()
	state, pages := roundOf()
	state.Done[pages[0]], state.Efforts[pages[0]] = true, Effort{Took: 5}
	picture := ImageStep(PageStep("https://shown.example/"))
	for _, result := range []bool{false, true} {
		state.Sequel = Sequel{
			LostPages: []LostPage{{Key: "https://lost.example/", Result: result}}, LostPictures: []LostPicture{{Step: picture, Result: result}},
		}
		assert.Equal(t, result, state.Dispensable(PageStep("https://lost.example/")))
		assert.Equal(t, result, state.Dispensable(picture))
		assert.Zero(t, state.HeadStart(picture))
	}
}

func TestAJobClosesWithHalfItsPagesReadAndNoSearchOut(t *testing.T) {
	t.Parallel()
	state, pages := roundOf()
	state.Efforts[pages[0]], state.Efforts[pages[1]] = Effort{Read: true}, Effort{}
	assert.False(t, state.Closing(), "a page that failed is not read")
	state.Efforts[pages[2]] = Effort{Read: true}
	assert.True(t, state.Closing())
	state.Counts, state.MaxPages = []int{4, 1}, 4
	assert.False(t, state.Closing())
}

func TestAPicturesHeadStartIsThatOfThePagesThatItWaitedFor(t *testing.T) {
	t.Parallel()
	state, pages := roundOf()
	for i, took := range []Millis{1, 7, 2, 3} {
		state.Done[pages[i]], state.Efforts[pages[i]] = i > 1, Effort{Took: took}
	}
	assert.Zero(t, state.HeadStart(pages[2]))
	assert.Equal(t, Millis(2), state.HeadStart(ImageStep(pages[2])), "sure of a picture once the link had none")
	assert.Equal(t, Millis(7), state.HeadStart(ImageStep(pages[3])), "sure only when the slow page had none either")
	assert.Len(t, state.Done, len(pages))
}
