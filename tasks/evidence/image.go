package evidence

// Image is the record of one page's picture.
type Image struct {
	ID      string     `json:"id"`
	URL     string     `json:"url"`
	PageID  string     `json:"page_id"`
	Status  ReadStatus `json:"status"`
	Reason  *Reason    `json:"reason"`
	BlobRef *string    `json:"blob_ref"`
	// SHA256 is the digest of the saved bytes: the picture's identity, equal wherever it recurs.
	SHA256          *string      `json:"sha256"`
	MediaType       *string      `json:"media_type"`
	SourceMediaType *string      `json:"source_media_type"`
	Measurement     *Measurement `json:"measurement"`
	// HTTPStatus is as for a Page.
	HTTPStatus int `json:"http_status,omitzero"`
	// Transient says that no picture was saved because of passing trouble, so that a later read may succeed.
	Transient bool `json:"transient,omitzero"`
}

// ImageRef names a saved picture.
type ImageRef struct {
	BlobRef   string `json:"blob_ref"`
	SHA256    string `json:"sha256"`
	MediaType string `json:"media_type"`
}

// Photo is the user's image, stored and measured.
type Photo struct {
	ImageRef
	Measurement Measurement `json:"measurement"`
}

// MediaTypePNG is the media type of the user's photo and of every converted image.
const MediaTypePNG = "image/png"

// MeasurementMethod names the way that silhouettes are measured.
const MeasurementMethod = "silhouette-v1"

// Measurement is the box around a picture's subject, or the reason why there is none.
type Measurement struct {
	Status MeasurementStatus `json:"status"`
	Method string            `json:"method"`
	Reason MeasurementReason `json:"reason,omitzero"`
	Image  Size              `json:"image,omitzero"`
	BBox   Box               `json:"bbox,omitzero"`
	// AspectHOverW is the box's height over its width, to 4 places.
	AspectHOverW float64    `json:"aspect_h_over_w,omitzero"`
	Background   Background `json:"background,omitzero"`
}

// MeasurementStatus says whether a subject was found.
type MeasurementStatus string

// The statuses of a measurement.
const (
	Measured   MeasurementStatus = "measured"
	Unmeasured MeasurementStatus = "unknown"
)

// MeasurementReason says why a picture could not be measured.
type MeasurementReason string

// The reasons for an unknown measurement.
const (
	BusyBackground MeasurementReason = "busy_background"
	NoSubject      MeasurementReason = "no_subject"
	PNGTooLarge    MeasurementReason = "png_too_large"
	PNGTruncated   MeasurementReason = "png_truncated"
	PNGCorrupt     MeasurementReason = "png_corrupt"
)

// Size is a picture's size in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Box is a rectangle in pixels, from the top left corner.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// In reports whether the box has an area, and lies within a picture of the given size.
func (b Box) In(picture Size) bool {
	return b.X >= 0 && b.Y >= 0 && b.Width > 0 && b.Height > 0 && b.Width <= picture.Width-b.X && b.Height <= picture.Height-b.Y
}

// Background is what surrounds the subject.
type Background struct {
	Mode BackgroundMode `json:"mode"`
	RGB  *[3]int        `json:"rgb,omitzero"`
}

// BackgroundMode says whether a background is one colour or transparent.
type BackgroundMode string

// The modes of a background.
const (
	BackgroundColor       BackgroundMode = "color"
	BackgroundTransparent BackgroundMode = "transparent"
)
