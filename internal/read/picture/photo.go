package picture

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// MaxPhotoBytes is the largest file that Photo takes.
const MaxPhotoBytes = 64 << 20

const (
	// maxPhotoPNGBytes is what a request's user_image may hold.
	maxPhotoPNGBytes = document.MaxUserImageBytes
	// maxPhotoSide keeps a 12-megapixel photo whole, if its PNG fits.
	maxPhotoSide = 4096
)

// Photo returns a user's photo, in any format and of any size, as an upright PNG that a request can carry. The same
// file always gives the same bytes, and a sound, upright PNG that fits comes back unchanged. A file that cannot be
// used is a VALIDATION error.
func Photo(ctx context.Context, data []byte) ([]byte, error) {
	format := codec.Sniff(data)
	switch {
	case len(data) == 0:
		return nil, invalidPhoto("the file is empty")
	case len(data) > MaxPhotoBytes:
		return nil, invalidPhoto(fmt.Sprintf("the file is larger than %d MB", MaxPhotoBytes>>20))
	case format == nil:
		return nil, invalidPhoto("the file is not a PNG, JPEG, GIF, WebP, AVIF, HEIC, BMP, TIFF, ICO or SVG image")
	}
	png, err := photoPNG(ctx, format, data)
	if cause, refused := errors.AsType[refusal](err); refused {
		return nil, invalidPhoto(fmt.Sprintf("this %s file cannot be read: %s", format.Name, printable(cause.Error())))
	}
	return png, err
}

func photoPNG(ctx context.Context, format *codec.Format, data []byte) ([]byte, error) {
	file, err := open(format, data)
	if err != nil {
		return nil, err
	}
	keep := format == codec.PNG && len(data) <= maxPhotoPNGBytes && file.Orientation.Upright()
	done, err := task{Keep: keep, LongSide: maxPhotoSide, MaxBytes: maxPhotoPNGBytes, Pinned: true}.run(ctx, format, file, data, timeLimit)
	if keep && err == nil {
		return data, nil
	}
	return done.PNG, err
}

func invalidPhoto(message string) error {
	return evidence.Invalid(evidence.Failure{Field: "user_image", Message: message})
}

// printable makes a decoder's message, which may quote the file, short and safe for a terminal.
func printable(message string) string {
	return fmt.Sprintf("%.200s", strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, message))
}
