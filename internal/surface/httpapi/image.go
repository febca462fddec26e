package httpapi

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

// photosAtOnce bounds what the body budget cannot see: a small file may hold many pixels, and make a large reply.
const photosAtOnce = 2

type convertedPhoto struct {
	UserImage   evidence.UserImage   `json:"user_image"`
	Measurement evidence.Measurement `json:"measurement"`
}

// image converts and measures a photo. It stores nothing.
func (a *api) image(w http.ResponseWriter, r *http.Request) error {
	return a.withBody(w, r, picture.MaxPhotoBytes, func(body []byte) error {
		if err := a.photos.Acquire(r.Context(), 1); err != nil {
			return err
		}
		defer a.photos.Release(1)
		file, err := uploaded(r, body)
		if err != nil {
			return err
		}
		png, err := picture.Photo(r.Context(), file)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, convertedPhoto{
			UserImage: evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: png}, Measurement: silhouette.MeasurePNG(png),
		})
	})
}

// uploaded returns the first file of a form, or else the body itself.
func uploaded(r *http.Request, body []byte) ([]byte, error) {
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType != "multipart/form-data" {
		return body, nil
	}
	form := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	part, err := form.NextPart()
	for err == nil && part.FileName() == "" {
		part, err = form.NextPart()
	}
	if err == nil {
		body, err = io.ReadAll(part)
	}
	if err != nil {
		return nil, invalid("user_image", "the form holds no whole file (%v)", err)
	}
	return body, nil
}
