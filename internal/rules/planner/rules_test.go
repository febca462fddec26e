package planner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/version"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

func TestAJobNamesTodaysMeasuringOnlyIfThatMeasuredAllOfIt(t *testing.T) {
	t.Parallel()
	measuring := func(photo, image int) int {
		read := Read{Image: &evidence.Image{Measurement: &evidence.Measurement{}}, Measuring: image}
		return Results{Photo: &evidence.Photo{}, PhotoMeasuring: photo, Reads: map[tasks.Step]Read{"image-1": read}}.rules().Measuring
	}
	assert.Equal(t, version.Measuring, measuring(version.Measuring, version.Measuring))
	assert.Zero(t, measuring(0, version.Measuring))
	assert.Zero(t, measuring(version.Measuring, version.Measuring+1))
}
