package studio

import (
	"crypto/sha256"
	"fmt"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The demo's plan id depends on these pixels, so they must not vary with the processor. Building with GOAMD64=v3
// fuses multiplications and additions as arm64 does.
func TestPixelsAreTheSameEverywhere(t *testing.T) {
	t.Parallel()
	speaker := Column{Width: 104, Height: 172, Cloth: 0x8f979c, Trim: 0x33373c, Glow: 0x4fc8e8}
	for name, shot := range map[string]struct {
		draw   func() image.Image
		digest string
	}{
		"front":     {speaker.Front, "16d9cc1963e48777"},
		"catalogue": {speaker.Catalogue, "468afff38159ad45"},
		"parts":     {speaker.Parts, "b9b38fc07fb0df69"},
		"bedside":   {Bedside, "a1700ada3d693b18"},
		"radio":     {Radio, "66ddc8bbe7ef9d08"},
	} {
		sum := sha256.Sum256(shot.draw().(*image.RGBA).Pix)
		assert.Equal(t, shot.digest, fmt.Sprintf("%x", sum[:8]), name)
	}
}
