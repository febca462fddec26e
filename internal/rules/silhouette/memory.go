package silhouette

import "example.com/refleet/internal/rules/silhouette/outline"

// Memory returns the most that MeasurePNG or MeasurePhotoPNG holds for a file.
func Memory(png []byte) int64 {
	const depthAt, interlaceAt = 24, 28 // In the header, which comes first.
	size := SizeOf(png)
	pixels := int64(size.Width) * int64(size.Height)
	if pixels == 0 || pixels > MaxPixels {
		return 0
	}
	decoded := 4 * pixels
	if png[depthAt] == 16 {
		decoded *= 2
	}
	if png[interlaceAt] != 0 { // Its last pass is decoded apart.
		decoded += decoded / 2
	}
	return decoded + 2*pixels + outline.Memory(pixels)
}
