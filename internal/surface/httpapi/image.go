package httpapi

import (
	"bytes"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

type convertedPhoto struct {
	UserImage   evidence.UserImage   `json:"user_image"`
	Measurement evidence.Measurement `json:"measurement"`
}

// image converts and measures a photo. It stores nothing.
func (a *api) image(w http.ResponseWriter, r *http.Request) error {
	return withBody(w, r, picture.MaxPhotoBytes, func(ctx context.Context, body []byte) error {
		file, err := uploaded(r, body)
		if err != nil {
			return err
		}
		png, err := picture.Photo(ctx, file)
		if err != nil {
			return err
		}
		const replyCopies = 4 // The PNG, and its base64 in a buffer that grows.
		reply := replyCopies * int64(len(png))
		if err := memory.Take(ctx, reply+silhouette.Memory(png)); err != nil {
			return err
		}
		measurement := silhouette.MeasurePhotoPNG(png)
		memory.Keep(ctx, reply+int64(len(body)))
		return writeJSON(w, http.StatusOK, convertedPhoto{
			UserImage: evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: png}, Measurement: measurement,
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
