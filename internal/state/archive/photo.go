package archive

import (
	"context"

	"example.com/refleet/internal/rules/silhouette"
	"example.com/refleet/tasks/evidence"
)

// PhotoSize returns the size of the user's photo. A measurement that failed does not have it, so the file is read then.
func (a *Archive) PhotoSize(ctx context.Context, photo *evidence.Photo) (evidence.Size, error) {
	if photo.Measurement.Status == evidence.Measured {
		return photo.Measurement.Image, nil
	}
	data, err := a.Blob(ctx, photo.BlobRef)
	if evidence.CodeOf(err) == evidence.CodeNotFound { // The caller is not at fault, so this must not look like an unknown id.
		err = evidence.Errorf(evidence.CodeHost, "the store has lost the user's photo: %s", evidence.AsError(err).Message)
	}
	return silhouette.SizeOf(data), err
}
