// Package picture turns downloaded bytes into a saved picture with its measurement, and a user's photo into a PNG.
//
// Conversions share a few turns and the process's memory budget. A large picture, or one whose decoder cannot be
// cancelled, is converted in a child of the same binary: see ServeChild.
package picture

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

// The limits of a saved picture.
const (
	MinShortSide = 200
	MaxLongSide  = 1024
	MaxBytes     = 2 << 20
)

const (
	// timeLimit is what one conversion may take, from when it has its turn.
	timeLimit = 20 * time.Second
	// settingNone keeps originals.
	settingNone = "none"
)

// Picture is the outcome of a conversion.
type Picture struct {
	// Reason is empty when there is a picture to save.
	Reason evidence.Reason
	// Cause says more than Reason does, for an operator.
	Cause     string
	Bytes     []byte
	MediaType string
	// SourceMediaType is what the bytes were. It is set whenever they were an image, saved or not.
	SourceMediaType string
	// Measurement is set for a PNG. It is what silhouette.MeasurePNG gives for Bytes, except that an original too
	// large to be measured has png_too_large.
	Measurement *evidence.Measurement
}

// Converter converts images in the way that its setting names. Any number of goroutines may use it.
type Converter struct {
	convert func(ctx context.Context, format *codec.Format, data []byte) (Picture, error)
	// program is the outside converter, if there is one.
	program   string
	timeLimit time.Duration

	closed context.Context
	close  context.CancelFunc
	// running is read-locked by each conversion, so that Close can wait for them.
	running sync.RWMutex
}

// New returns the converter for a value of ABELIEN_REFERENCE_IMAGE_CONVERTER.
func New(setting string) (*Converter, error) {
	c := &Converter{timeLimit: timeLimit}
	switch setting {
	case "":
		c.convert = c.builtIn
	case settingNone:
		c.convert = c.original
	default:
		if err := checkProgram(setting); err != nil {
			return nil, fmt.Errorf("must be unset, %q or the absolute path of a program: %w", settingNone, err)
		}
		c.convert, c.program = c.outside, setting
	}
	c.closed, c.close = context.WithCancel(context.Background())
	return c, nil
}

// Close stops the conversions in progress, and waits until they and their processes have ended.
func (c *Converter) Close() {
	c.close()
	c.running.Lock()
	defer c.running.Unlock()
}

// Convert returns the picture to save for data, or the reason why there is none. An error is never the image's fault:
// ctx has ended, the converter is closed, or the machine failed.
func (c *Converter) Convert(ctx context.Context, data []byte) (Picture, error) {
	c.running.RLock()
	defer c.running.RUnlock()
	if err := errors.Join(ctx.Err(), c.closed.Err()); err != nil {
		return Picture{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.closed, cancel)()

	format := codec.Sniff(data)
	if format == nil {
		return Picture{Reason: evidence.ReasonNotImage}, nil
	}
	picture, err := c.convert(ctx, format, data)
	if _, refused := errors.AsType[refusal](err); refused {
		picture, err = Picture{Reason: evidence.ReasonConvertFailed, Cause: err.Error()}, nil
	}
	if err != nil {
		return Picture{}, err
	}
	picture.SourceMediaType = format.MediaType
	return picture, nil
}

func (c *Converter) builtIn(ctx context.Context, format *codec.Format, data []byte) (Picture, error) {
	file, err := open(format, data)
	if err != nil || tooSmall(file) {
		return Picture{Reason: evidence.ReasonTooSmall}, err
	}
	work := task{Keep: fitsAsItIs(format, file, data), LongSide: MaxLongSide, MaxBytes: MaxBytes, Measure: true}
	return c.saved(ctx, work, format, file, data)
}

func (c *Converter) original(ctx context.Context, format *codec.Format, data []byte) (Picture, error) {
	if format != codec.PNG && format != codec.JPEG && format != codec.WebP || len(data) > MaxBytes {
		return Picture{Reason: evidence.ReasonNeedsConverter}, nil
	}
	file, err := open(format, data)
	if err != nil || tooSmall(file) {
		return Picture{Reason: evidence.ReasonTooSmall}, err
	}
	if file.Pixels() <= silhouette.MaxOriginalPixels {
		return c.saved(ctx, task{Keep: true, Measure: format == codec.PNG}, format, file, data)
	}
	picture := Picture{Bytes: data, MediaType: format.MediaType}
	if format == codec.PNG {
		picture.Measurement = new(silhouette.Unknown(evidence.PNGTooLarge))
	}
	return picture, nil
}

// saved returns the picture that a task makes of a file.
func (c *Converter) saved(ctx context.Context, work task, format *codec.Format, file *codec.File, data []byte) (Picture, error) {
	result, err := work.run(ctx, format, file, data, c.timeLimit)
	if work.Keep {
		return Picture{Bytes: data, MediaType: format.MediaType, Measurement: result.Measurement}, err
	}
	return Picture{Bytes: result.PNG, MediaType: evidence.MediaTypePNG, Measurement: result.Measurement}, err
}

// open reads a file's header, and refuses it if it declares too many pixels.
func open(format *codec.Format, data []byte) (*codec.File, error) {
	file, err := format.Open(data)
	if err != nil {
		return nil, refusal(err.Error())
	}
	return file, checkPixels(file, silhouette.MaxPixels)
}

func checkPixels(file *codec.File, limit int64) error {
	if file.Pixels() > limit && !file.Vector {
		return refusal(fmt.Sprintf("it has %d x %d pixels, and the limit is %d million", file.Size.X, file.Size.Y, limit/1e6))
	}
	return nil
}

func tooSmall(file *codec.File) bool { return min(file.Size.X, file.Size.Y) < MinShortSide }

func withinLimits(file *codec.File, data []byte) bool {
	return len(data) <= MaxBytes && max(file.Size.X, file.Size.Y) <= MaxLongSide
}

func fitsAsItIs(format *codec.Format, file *codec.File, data []byte) bool {
	return format == codec.PNG && withinLimits(file, data) && file.Orientation.Upright() && !file.Animated
}

// refusal says what is wrong with an image. Every other error is the caller's or the machine's.
type refusal string

func (r refusal) Error() string { return string(r) }
