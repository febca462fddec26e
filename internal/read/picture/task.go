package picture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"math"
	"sync"
	"time"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/read/picture/pixels"
	"example.com/refleet/internal/read/picture/pngwrite"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/tasks/evidence"
)

// task is what to do with one image.
type task struct {
	// Keep says that the file stays as it is, so that decoding only proves it sound.
	Keep bool
	// LongSide and MaxBytes bound the PNG that is made otherwise.
	LongSide, MaxBytes int
	// Pinned says that the PNG must have the bytes that it has always had.
	Pinned  bool
	Measure bool
}

type result struct {
	PNG         []byte
	Measurement *evidence.Measurement
}

// run waits for a turn and for memory, and then performs the task within limit, here or in a child.
func (t task) run(ctx context.Context, format *codec.Format, file *codec.File, data []byte, limit time.Duration) (result, error) {
	if format.MaxPixels != 0 {
		if err := checkPixels(file, format.MaxPixels); err != nil {
			return result{}, err
		}
	}
	room := t.memory(file)
	if file.Bounded && room <= maxInProcessMemory {
		return withTurn(ctx, inProcess, room, limit, func(ctx context.Context) (result, error) { return t.perform(ctx, file) })
	}
	room += childMemory + int64(len(data))
	return withTurn(ctx, inChild, room, limit, func(ctx context.Context) (result, error) {
		defer memory.Lend(room)()
		return t.performInChild(ctx, data, room)
	})
}

// memory returns the most that the task allocates.
func (t task) memory(file *codec.File) int64 {
	if t.Keep {
		return file.Memory() + file.Pixels()
	}
	// The canvas, its turned copy, the growing file, and the measurement's plane.
	const bytesPerPixel = 4 + 4 + 2*4 + 1
	size := pixels.Fit(file.Size, t.LongSide)
	return file.Memory() + int64(size.X)*int64(size.Y)*bytesPerPixel
}

// workbench holds the buffers of one conversion. Reusing them keeps the collector from running after every picture.
type workbench struct {
	canvas pixels.Canvas
	writer pngwrite.Writer
}

var workbenches = sync.Pool{New: func() any { return new(workbench) }}

func (t task) perform(ctx context.Context, file *codec.File) (done result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = refusal(fmt.Sprint("its pixels contradict its header: ", cause))
		}
	}()
	source, err := file.Decode(ctx, t.LongSide)
	if err != nil {
		return done, refusal(err.Error())
	}
	var picture raster.Rows
	switch {
	case !t.Keep:
		bench := workbenches.Get().(*workbench)
		defer workbenches.Put(bench)
		picture, done.PNG = t.fit(bench, source)
	case t.Measure:
		picture = raster.Of(source.Image)
	}
	if t.Measure {
		done.Measurement = new(silhouette.Measure(picture))
	}
	return done, nil
}

// fit draws and encodes the picture, smaller each time, until the file is within MaxBytes.
func (t task) fit(bench *workbench, source pixels.Source) (raster.Rows, []byte) {
	// Bytes go with area. Aiming a little low makes a third attempt rare.
	const margin = 0.96
	effort := pngwrite.Everywhere
	if _, isPhotograph := source.Image.(*image.YCbCr); isPhotograph && !t.Pinned {
		effort = pngwrite.WhereFlat
	}
	for side := min(source.LongSide(), t.LongSide); ; {
		picture := bench.canvas.Draw(source, side)
		file := bench.writer.Encode(picture, effort)
		if len(file) > t.MaxBytes && effort != pngwrite.Everywhere { // Haste must cost no pixels.
			effort = pngwrite.Everywhere
			file = bench.writer.Encode(picture, effort)
		}
		if len(file) <= t.MaxBytes {
			return picture, bytes.Clone(file)
		}
		side = int(float64(side) * math.Sqrt(float64(t.MaxBytes)/float64(len(file))) * margin)
	}
}
