// Package silhouette finds the box around a picture's subject: by its colour where the background is one colour or
// transparent, and in the user's photo also by its edges. It uses whole numbers only, so the same pixels give the
// same box on every machine.
package silhouette

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"

	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/tasks/evidence"
)

// MaxPixels is the largest size that a picture may declare.
const MaxPixels = 64_000_000

// MaxOriginalPixels is the largest picture that a worker decodes and measures when it converts nothing.
const MaxOriginalPixels = 4_194_304

// The errors of image/png that mean something more exact than a corrupt file.
const (
	errPixelsMissing = png.FormatError("not enough pixel data")
	errPixelsInflate = png.FormatError("too much pixel data")
	errEndMissing    = png.FormatError("unexpected EOF")
	errSizeOverflows = png.UnsupportedError("dimension overflow")
)

// MeasurePNG measures a PNG file. It never fails: a file that cannot be read gets the reason why. Memory is bounded
// by the size that the file declares.
func MeasurePNG(data []byte) evidence.Measurement { return measureFile(data, Measure) }

func measureFile(data []byte, measure func(raster.Rows) evidence.Measurement) evidence.Measurement {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Unknown(reasonFor(err))
	}
	if int64(config.Width)*int64(config.Height) > MaxPixels {
		return Unknown(evidence.PNGTooLarge)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return Unknown(reasonFor(err))
	}
	return measure(raster.Of(img))
}

func reasonFor(err error) evidence.MeasurementReason {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, errPixelsMissing), errors.Is(err, errEndMissing):
		return evidence.PNGTruncated
	case errors.Is(err, errPixelsInflate), errors.Is(err, errSizeOverflows):
		return evidence.PNGTooLarge
	}
	return evidence.PNGCorrupt
}

// Measure is the quick way, for pages' pictures: it needs a background of one colour. It gives what MeasurePNG gives for
// a PNG of those pixels.
func Measure(picture raster.Rows) evidence.Measurement {
	ground, plain := backgroundOf(picture)
	return measureOn(picture, ground, plain)
}

func measureOn(picture raster.Rows, ground *background, plain bool) evidence.Measurement {
	if !plain {
		return Unknown(evidence.BusyBackground)
	}
	contrasts := contrastOf(picture, ground)
	defer contrasts.release()
	box, reason := contrasts.subject()
	if reason != "" {
		return Unknown(reason)
	}
	return measured(picture, box, ground)
}

func measured(picture raster.Rows, box image.Rectangle, ground *background) evidence.Measurement {
	found := evidence.Box{X: box.Min.X, Y: box.Min.Y, Width: box.Dx(), Height: box.Dy()}
	return evidence.Measurement{
		Status:       evidence.Measured,
		Method:       evidence.MeasurementMethod,
		Image:        evidence.Size{Width: picture.Width, Height: picture.Height},
		BBox:         found,
		AspectHOverW: Aspect(found),
		Background:   ground.document(),
	}
}

// Unknown returns the measurement of a picture that has no box, for the given reason.
func Unknown(reason evidence.MeasurementReason) evidence.Measurement {
	return evidence.Measurement{Status: evidence.Unmeasured, Method: evidence.MeasurementMethod, Reason: reason}
}

// SizeOf returns the size that a PNG file declares, or zero if its header is damaged.
func SizeOf(data []byte) evidence.Size {
	config, _ := png.DecodeConfig(bytes.NewReader(data))
	return evidence.Size{Width: config.Width, Height: config.Height}
}

// Aspect returns a box's height over its width, rounded half up to 4 places.
func Aspect(box evidence.Box) float64 {
	const places = 10_000
	height, width := int64(box.Height), int64(max(box.Width, 1))
	return float64((2*height*places+width)/(2*width)) / places
}
