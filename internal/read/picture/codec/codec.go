// Package codec recognises the ten image formats, reads their headers without decoding, and decodes them.
package codec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"example.com/refleet/internal/read/picture/heif"
	"example.com/refleet/internal/read/picture/pixels"
	"example.com/refleet/internal/read/picture/pngwrite"
	"example.com/refleet/internal/read/picture/svg"
)

// Format is a kind of image file.
type Format struct {
	Name, MediaType string
	// MaxPixels, if not 0, is a limit of this format's own.
	MaxPixels int64

	bounded bool
	matches func(data []byte) bool
	open    func(data []byte) (*File, error)
}

// The formats that can be kept as they are.
var (
	PNG  = &Format{Name: "PNG", MediaType: "image/png", bounded: true, matches: startsWith(pngwrite.Signature), open: openPNG}
	JPEG = &Format{Name: "JPEG", MediaType: "image/jpeg", bounded: true, matches: startsWith("\xff\xd8\xff"), open: openJPEG}
	WebP = &Format{Name: "WebP", MediaType: "image/webp", bounded: true, matches: isWebP, open: openWebP}
)

var gifFormat = &Format{Name: "GIF", MediaType: "image/gif", bounded: true, matches: startsWith("GIF87a", "GIF89a"), open: openGIF}

var formats = []*Format{
	PNG, JPEG, WebP, gifFormat,
	{Name: "AVIF", MediaType: "image/avif", MaxPixels: maxAVIFPixels, matches: heif.IsAVIF, open: openHEIF},
	{Name: "HEIC", MediaType: "image/heic", MaxPixels: maxHEICPixels, matches: heif.IsHEIC, open: openHEIF},
	{Name: "BMP", MediaType: "image/bmp", matches: isBMP, open: openBMP},
	{Name: "TIFF", MediaType: "image/tiff", matches: startsWith("II*\x00", "MM\x00*"), open: openTIFF},
	{Name: "ICO", MediaType: "image/x-icon", matches: isICO, open: openICO},
	{Name: "SVG", MediaType: "image/svg+xml", matches: svg.Is, open: openSVG},
}

// Sniff returns the format that data starts like, or nil.
func Sniff(data []byte) *Format {
	for _, format := range formats {
		if format.matches(data) {
			return format
		}
	}
	return nil
}

func startsWith(prefixes ...string) func([]byte) bool {
	return func(data []byte) bool {
		for _, prefix := range prefixes {
			if bytes.HasPrefix(data, []byte(prefix)) {
				return true
			}
		}
		return false
	}
}

// File is an image whose header has been read.
type File struct {
	// Size is the size as stored, before Orientation.
	Size        image.Point
	Orientation pixels.Orientation
	Animated    bool
	// Vector says that the picture is drawn at the size asked for, so that Size costs nothing.
	Vector bool
	// Bounded says that the header tells the decoder's memory, and that the decoder can be cancelled.
	Bounded bool

	// bytesPerPixel and fixedBytes add up to the most that the decoder allocates.
	bytesPerPixel, fixedBytes int64
	// codedPixels is set where more is decoded than is shown.
	codedPixels int64
	profile     []byte
	decode      func(ctx context.Context, longSide int) (pixels.Source, error)
}

// Open reads the header of data. It allocates nothing for pixels.
func (f *Format) Open(data []byte) (file *File, err error) {
	defer catch(&err)
	if file, err = f.open(data); err != nil {
		return nil, err
	}
	if file.Size.X <= 0 || file.Size.Y <= 0 {
		return nil, errors.New("it declares no size")
	}
	file.Bounded = f.bounded && plainProfile(file.profile)
	return file, nil
}

// Pixels returns the number of pixels that the file declares.
func (f *File) Pixels() int64 {
	const longest = 1 << 31
	return max(min(int64(f.Size.X), longest)*min(int64(f.Size.Y), longest), f.codedPixels)
}

// Memory returns the most that decoding allocates, for a file whose Pixels are within reason.
func (f *File) Memory() int64 {
	// Rows and columns have costs of their own, which outweigh the pixels in a very thin picture.
	const bytesPerLine = 64
	if f.Vector {
		return f.fixedBytes
	}
	return f.fixedBytes + f.Pixels()*f.bytesPerPixel + int64(f.Size.X+f.Size.Y)*bytesPerLine
}

// Decode returns the first frame. Only a vector picture heeds longSide. A decoder's panic is returned as an error.
func (f *File) Decode(ctx context.Context, longSide int) (source pixels.Source, err error) {
	defer catch(&err)
	if source, err = f.decode(ctx, longSide); err != nil {
		return source, err
	}
	if source.Image.Bounds().Empty() {
		return source, errors.New("it has no pixels")
	}
	source.Orientation = f.Orientation
	if f.profile != nil {
		source.Space = pixels.ProfileSpace(f.profile, source.Image)
	}
	return source, nil
}

func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the decoder crashed: %v", cause)
	}
}

// openWith opens a file with a library's two usual functions.
func openWith(data []byte, config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), bytesPerPixel int64) (*File, error) {
	header, err := config(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return &File{
		Size: image.Pt(header.Width, header.Height), bytesPerPixel: bytesPerPixel,
		decode: func(ctx context.Context, _ int) (pixels.Source, error) {
			img, err := decode(cancellable{ctx, bytes.NewReader(data)})
			return pixels.Source{Image: img}, err
		},
	}, nil
}

// cancellable stops a decoder at its next read once ctx has ended.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
