package svg

import (
	"errors"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func file(body string) []byte {
	return []byte(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 4 4">` + body + `</svg>`)
}

// bluePicture stands in for the decoders: the bytes "blue" are a blue square.
func bluePicture(data []byte) (image.Image, error) {
	if string(data) != "blue" {
		return nil, errors.New("unknown picture")
	}
	return image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{color.RGBA{B: 255, A: 255}}), nil
}

// sketch draws a file, and spells the colour at the middle of each of its 4 by 4 units.
func sketch(data []byte) (string, error) {
	img, err := Draw(data, image.Pt(44, 44), bluePicture)
	if err != nil {
		return "", err
	}
	letters := map[color.Color]string{
		color.RGBA{}: ".", color.RGBA{A: 255}: "k", color.RGBA{R: 255, A: 255}: "r", color.RGBA{B: 255, A: 255}: "b",
		color.RGBA{R: 128, A: 128}: "h",
	}
	var rows []string
	for y := range 4 {
		row := ""
		for x := range 4 {
			row += (letters[img.At(11*x+5, 11*y+5)] + "?")[:1]
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " "), nil
}

const redThenBlue = `<linearGradient id="g"><stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="#00f"/></linearGradient>`

var drawings = map[string]string{
	`<rect x="25%" width="2" height="1" fill="rgb(255, 0, 0)"/>`:                                           ".rr. .... .... ....",
	`<circle cx="2" cy="2" r="2"/>`:                                                                        ".kk. kkkk kkkk .kk.",
	`<path d="M0 2a2 2 0 014 0z"/>`:                                                                        ".kk. kkkk .... ....",
	`<path d="M0 0h4v4H0zm1 1 2 0 0 2-2 0z" fill-rule="evenodd"/>`:                                         "kkkk k..k k..k kkkk",
	`<path d="M0 0h4v4H0zm1 1 2 0 0 2-2 0z"/>`:                                                             "kkkk kkkk kkkk kkkk",
	`<path d="M0 2C0-1 2-1 2 2s2 3 2 0z"/>`:                                                                "kk.. kk.. ..kk ..kk",
	`<polyline points="0,.5 3.5,.5 3.5,3" fill="none" stroke="blue"/>`:                                     "bbbb ...b ...b ....",
	`<line x2="4" y1=".5" y2=".5" stroke="red" stroke-dasharray="1" stroke-dashoffset="1"/>`:               ".r.r .... .... ....",
	`<g transform="rotate(90 2 2) scale(2,1)"><rect width="1" height="1"/></g>`:                            "...k ...k .... ....",
	`<g opacity=".5" fill="red"><rect width="2" height="1"/><rect x="1" width="2" height="1"/></g>`:        "hhh. .... .... ....",
	`<style>.a{fill:blue} rect{fill:red}</style><rect class="a" fill="tan" width="1" height="1"/>`:         "b... .... .... ....",
	`<clipPath id="c"><rect width="2" height="1"/></clipPath><circle r="9" clip-path="url(#c)"/>`:          "kk.. .... .... ....",
	`<symbol id="s" viewBox="0 0 1 1"><circle r="9"/></symbol><use href="#s" x="2" width="2" height="2"/>`: "..kk ..kk .... ....",
	`<image width="4" height="2" xlink:href="data:image/png;base64,Ymx1 ZQ=="/>`:                           ".bb. .bb. .... ....",
	`<text display="none">A</text><text> </text><filter id="unused"/><rect width="1" height="1"/>`:         "k... .... .... ....",
	redThenBlue + `<rect width="4" height="1" fill="url(#g)"/>`:                                            "rrbb .... .... ....",
	redThenBlue + `<radialGradient id="r" href="#g"/><rect width="4" height="4" style="fill: url('#r')"/>`: "bbbb brrb brrb bbbb",
}

func TestDrawing(t *testing.T) {
	t.Parallel()
	for body, want := range drawings {
		got, err := sketch(file(body))
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
}

func TestWhatIsNotDrawnIsRefused(t *testing.T) {
	t.Parallel()
	const dot = `<circle r="1"/>`
	for body, want := range map[string]string{
		dot + `<text>12 mm</text>`:                                   "it uses text",
		dot + `<foreignObject/>`:                                     "it uses foreignObject",
		`<circle r="1" style="filter:url(#f)"/>`:                     "it uses filter",
		`<g marker-end="url(#m)">` + dot + `</g>`:                    "it uses marker-end",
		`<pattern id="p"/><circle r="1" fill="url(#p)"/>`:            "it paints with a pattern",
		`<style>g > circle {fill:red}</style>` + dot:                 "it uses the selector",
		`<style>@import "other.css";</style>` + dot:                  "it uses the selector",
		`<circle r="1"><animate/></circle>`:                          "scripted or animated",
		`<circle r="1em"/>`:                                          "it uses the length",
		`<path d="M0 0L1"/>`:                                         "malformed",
		dot + `<image width="1" height="1" href="photo.png"/>`:       "from outside the file",
		dot + `<use href="other.svg#a"/>`:                            "not in the file",
		`<g id="loop"><use href="#loop"/></g>`:                       "deep",
		`<circle r="1" fill="none"/>`:                                "it shows nothing",
		strings.Repeat("<g/>", maxElements-1) + dot:                  "over 100000 elements",
		strings.Repeat("<g>", 99) + dot + strings.Repeat("</g>", 99): "over 100 deep",
	} {
		_, err := sketch(file(body))
		assert.ErrorContains(t, err, want)
	}
	for _, body := range []string{strings.Repeat("<g/>", maxElements-2) + dot, strings.Repeat("<g>", 98) + dot + strings.Repeat("</g>", 98)} {
		_, err := sketch(file(body))
		assert.NoError(t, err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	plain := string(file(`<rect width="1" height="1"/>`))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + plain)
	require.NoError(t, err)
	for _, text := range []string{
		"\xef\xbb\xbf\r\n" + plain,
		utf16,
		"<?xml version='1.0' encoding='ISO-8859-1'?><!-- caf\xe9 -->" + plain,
		`<!DOCTYPE svg [<!ENTITY ns "` + namespace + `">]>` + strings.Replace(plain, namespace, "&ns;", 1),
	} {
		require.True(t, Is([]byte(text)), text)
		got, err := sketch([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, "k... .... .... ....", got)
	}
	_, err = sketch(append([]byte(`<!DOCTYPE svg [<!ENTITY e SYSTEM "other.xml">]>`), file("&e;")...))
	assert.ErrorContains(t, err, "entity")
}

func TestSize(t *testing.T) {
	t.Parallel()
	for attributes, want := range map[string]image.Point{
		`width="2in" height="72pt"`:                     {192, 96},
		`width="100%" height="100%" viewBox="5 5 80 9"`: {80, 9},
		`height="300" viewBox="0,0,2,1"`:                {600, 300},
		`width="100%"`:                                  {},
	} {
		got, err := Size([]byte("<svg " + attributes + "/>"))
		assert.Equal(t, want, got, attributes)
		assert.Equal(t, want == image.Point{}, err != nil, attributes)
	}
}

func FuzzDraw(f *testing.F) {
	for body := range drawings {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if img, err := Draw(file(body), image.Pt(16, 16), bluePicture); err == nil {
			require.Equal(t, image.Rect(0, 0, 16, 16), img.Bounds())
		}
	})
}
