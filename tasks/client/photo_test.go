package client_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

// newShelfWithBlankPhoto has a photo of 60 by 80 pixels that cannot be measured.
func newShelfWithBlankPhoto(t *testing.T) *shelf {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 60, 80))))
	s := newShelf(t)
	s.photo = file.Bytes()
	s.doc = s.collect(t, "", shelfProText, "Speaker Mini\nSize 88 × 88 × 211.6 mm")
	return s
}

func (s *shelf) finalizeWith(t *testing.T, claim evidence.PhotoClaim) (*evidence.Evidence, error) {
	t.Helper()
	judgement := s.judgement()
	judgement.Photo = claim
	return s.Finalize(t.Context(), judgement)
}

func TestAnAgentsBoxStandsInForAMeasurement(t *testing.T) {
	t.Parallel()
	s, claim := newShelfWithBlankPhoto(t), evidence.PhotoClaim{Box: &evidence.Box{X: 16, Width: 44, Height: 80}}
	final, err := s.finalizeWith(t, claim)
	require.NoError(t, err)
	assert.Equal(t, claim, final.Photo)
	assert.Equal(t, evidence.RatioCheck{
		Status: evidence.RatioConsistent, Measured: new(1.8182), Spec: new(1.822), RelativeError: new(0.0021), Tolerance: 0.1, FromBox: true,
	}, final.Identity.Candidates[0].RatioCheck)
	assert.Equal(t, evidence.Verdict{Code: evidence.VerdictRatioMismatch, Basis: "智能体框选的高宽比 1.8182，规格 2.4045，相差 24.4%"}, *final.Items[2].Verdict)
	assert.Equal(t, []string{"参考图无法测量（no_subject）", "参考图中产品的范围由智能体框选，并非实测"}, final.Unknowns)
	assert.Empty(t, s.differences(t, final.ID))

	record, check := "evidence/"+final.ID, "identity.candidates[0].ratio_check."
	s.tryTampering(t, final.ID, map[string]tampering{
		"box":      {record, `"x":16`, `"x":15`, "photo.box.x"},
		"unmarked": {record, `,"from_box":true`, "", check + "from_box"},
	})
}

func TestAnAngledViewComparesNothing(t *testing.T) {
	t.Parallel()
	for s, box := range map[*shelf]*evidence.Box{newShelf(t): nil, newShelfWithBlankPhoto(t): {Width: 22, Height: 40}} {
		final, err := s.finalizeWith(t, evidence.PhotoClaim{View: evidence.ViewAngled, Box: box})
		require.NoError(t, err)
		for _, candidate := range final.Identity.Candidates {
			assert.Equal(t, evidence.RatioCheck{Status: evidence.RatioUnknown, Reason: evidence.AngledView}, candidate.RatioCheck)
		}
		assert.Equal(t, evidence.VerdictClosest, final.Items[1].Verdict.Code)
		assert.Nil(t, final.Items[2].Verdict)
		assert.Nil(t, final.Identity.Conflict)
		assert.Contains(t, final.Unknowns, "据智能体判断，参考图并非正对拍摄，因此未用它核对比例")
		assert.Empty(t, s.differences(t, final.ID))
	}
}

func TestABoxIsRefusedWhereItCannotBe(t *testing.T) {
	t.Parallel()
	measured, blank := newShelf(t), newShelfWithBlankPhoto(t)
	for _, c := range []struct {
		on   *shelf
		box  evidence.Box
		want string
	}{
		{measured, evidence.Box{Width: 10, Height: 10}, "photo.box: is only for a photo that could not be measured"},
		{blank, evidence.Box{X: 17, Width: 44, Height: 80}, "photo.box: does not lie within the stored photo, which is 60 wide and 80 high"},
		{blank, evidence.Box{Y: 1, Width: 44, Height: 80}, "photo.box: does not lie within"},
		{blank, evidence.Box{X: -1, Width: 44, Height: 80}, "photo.box.x: "},
		{blank, evidence.Box{Height: 80}, "photo.box.width: "},
	} {
		_, err := c.on.finalizeWith(t, evidence.PhotoClaim{Box: &c.box})
		require.ErrorContains(t, err, c.want)
		assert.Len(t, evidence.AsError(err).Failures, 1)
	}
	blank.remove(t, blank.doc.UserImage.BlobRef)
	_, err := blank.finalizeWith(t, evidence.PhotoClaim{Box: &evidence.Box{Width: 1, Height: 1}})
	assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err))
}
