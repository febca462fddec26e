package svg

import (
	"bytes"
	"image"
)

// layered lays what paint draws over under as one piece, through a mask that may be nil.
func (d *drawing) layered(under *image.RGBA, opacity float64, mask *image.Alpha, paint func(*image.RGBA)) {
	if opacity == 1 && mask == nil {
		paint(under)
		return
	}
	if len(d.spareLayers) == 0 {
		d.spareLayers = append(d.spareLayers, image.NewRGBA(d.bounds))
	}
	layer := d.spareLayers[len(d.spareLayers)-1]
	d.spareLayers = d.spareLayers[:len(d.spareLayers)-1]
	paint(layer)
	blank := make([]byte, layer.Stride)
	for start := 0; start < len(layer.Pix); start += layer.Stride {
		if bytes.Equal(layer.Pix[start:][:layer.Stride], blank) {
			continue
		}
		for i := start; i < start+layer.Stride; i += 4 {
			if share := opacity; layer.Pix[i+3] != 0 {
				if mask != nil {
					share *= float64(mask.Pix[i/4]) / 255
				}
				through := 1 - share*float64(layer.Pix[i+3])/255
				for c := i; c < i+4; c++ {
					under.Pix[c] = uint8(float64(layer.Pix[c])*share + float64(under.Pix[c])*through + 0.5)
				}
			}
		}
		clear(layer.Pix[start:][:layer.Stride])
	}
	d.spareLayers = append(d.spareLayers, layer)
}
