package heif

import (
	"bytes"
	"errors"
	"image"
	"slices"
	"sync"
	_ "unsafe" // for go:linkname

	"github.com/gen2brain/avif"
	"github.com/gen2brain/heic"
)

// In a build from another module, which goes without nodlopen, both libraries prefer a system library to the decoder that they
// bundle, and have no option against it. Then the same file would give other pixels, and another digest, from one host to the next.
var (
	//go:linkname avifUsesSystem github.com/gen2brain/avif.dynamic
	avifUsesSystem bool
	//go:linkname heicUsesSystem github.com/gen2brain/heic.dynamic
	heicUsesSystem bool

	useBundledDecoders = sync.OnceFunc(func() { avifUsesSystem, heicUsesSystem = false, false })
)

// narrowestHEVC is the least width at which the HEIC library and its decoder agree on the length of a row.
const narrowestHEVC = 64

// BytesPerPixel returns the most memory that Decode takes for each pixel. The figures are measured peaks with a margin.
// They are over twice what the decoders hold, because a decoder's memory is copied each time it grows.
func (p *Picture) BytesPerPixel() int64 {
	extra := func(applies bool, bytes int64) int64 {
		if applies {
			return bytes
		}
		return 0
	}
	alpha := p.hasAlpha()
	if p.coded.kind == kindHEVC {
		const chromaAt, depthAt, chroma420 = 16, 17, 1
		config := (&reader{data: p.coded.property("hvcC", "")}).take(depthAt + 1)
		return 28 + extra(alpha, 12) + extra(config[chromaAt]&3 > chroma420, 12) + extra(config[depthAt]&7 != 0, 4)
	}
	const flagsAt, highDepth, chroma420 = 2, 0x40, 0x0c
	flags := (&reader{data: p.coded.property("av1C", "")}).take(flagsAt + 1)[flagsAt]
	bytes := 46 + extra(alpha, 20) + extra(flags&chroma420 != chroma420, 20)
	return bytes + extra(flags&highDepth != 0, bytes/2)
}

// Decode returns the picture's pixels, neither cropped nor turned. It cannot be cancelled.
func (p *Picture) Decode() (img image.Image, err error) {
	useBundledDecoders()
	switch {
	case p.coded.kind == kindAV1:
		img, err = avif.Decode(bytes.NewReader(p.plainFile("avif")))
	case p.primary.size().X < narrowestHEVC:
		err = errors.New("it is under 64 pixels wide")
	default:
		img, err = heic.Decode(bytes.NewReader(p.asRGBGrid().plainFile("heic")))
	}
	if err != nil {
		return nil, err
	}
	if !p.View.In(img.Bounds()) || !p.mend(img) {
		return nil, errors.New("its pixels are damaged")
	}
	return img, nil
}

// mend undoes what the libraries do to their result, and reports whether it is a picture at all.
func (p *Picture) mend(img image.Image) bool {
	var pix []byte
	var stride int
	switch img := img.(type) {
	case *image.NRGBA:
		pix, stride = img.Pix, img.Stride
	case *image.RGBA:
		pix, stride = img.Pix, img.Stride
	case *image.RGBA64:
		pix, stride = img.Pix, img.Stride
	default:
		return false
	}
	// They return 8-bit pixels in memory that they have freed, so the first few may hold the allocator's pointers.
	// Such a pixel is never opaque. The one below it takes its place.
	const scribbled = 24
	if _, deep := img.(*image.RGBA64); !deep && stride >= scribbled && len(pix) >= 2*stride {
		for i := 0; i < scribbled; i += 4 {
			if pix[i+3] != 0xff {
				copy(pix[i:i+4], pix[stride+i:])
			}
		}
	}
	// When AVIF data is damaged they report success, and return memory that is zeros but for leftovers at its start.
	if !p.hasAlpha() {
		return img.(interface{ Opaque() bool }).Opaque()
	}
	const leftovers = 64 << 10
	return slices.ContainsFunc(pix[min(len(pix)/4, leftovers):], func(b byte) bool { return b != 0 })
}

func (p *Picture) hasAlpha() bool { return p.primary.alpha() != nil || p.coded.alpha() != nil }
