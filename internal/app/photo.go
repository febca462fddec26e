package app

import (
	"context"
	"io"
	"os"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/tasks/evidence"
)

// ReadPhoto returns a file in any format that Refleet reads as the PNG to send as user_image.
func ReadPhoto(ctx context.Context, path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeValidation, "the photo cannot be read: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, picture.MaxPhotoBytes+1)) // One byte more, for Photo to refuse.
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeValidation, "the photo cannot be read: %w", err)
	}
	return picture.Photo(ctx, data)
}
