package fetch

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

// acceptImage does not ask for AVIF or WebP by name. A CDN that is asked would send them in place of the original,
// and they cost more to decode.
const acceptImage = "image/jpeg,image/png,image/*;q=0.8,*/*;q=0.5"

// Download is what came of downloading an image.
type Download struct {
	// Reason is empty when there is a Body. Whether that is an image is for its bytes to say.
	Reason evidence.Reason
	// Cause is as for a [Page].
	Cause   string
	Body    []byte
	Contact Contact
}

// Image downloads one image candidate of the page at pageURL. Results and errors are as for [Reader.Page].
func (r *Reader) Image(ctx context.Context, request Request, pageURL string) (Download, error) {
	v := r.newVisit(acceptImage, request, wantsImage)
	v.left = imageTime
	if referrer, err := urlpolicy.Resolve(nil, pageURL); err == nil {
		v.header.Set("Referer", "https://"+referrer.Host+"/")
	}
	for retried := false; ; {
		body, status, err := v.attemptImage(ctx, request.URL)
		switch {
		case status == http.StatusForbidden && v.header.Get("Referer") != "":
			v.header.Del("Referer") // some CDNs demand one, and others refuse any
		case worthRetrying(err) && !retried:
			retried = true
		default:
			reason, ours := settle(ctx, err)
			if ours != nil {
				return Download{}, ours
			}
			return Download{Reason: reason, Cause: causeOf(err), Body: body, Contact: v.contact(err)}, nil
		}
	}
}

func wantsImage(resp *http.Response) bool {
	if !isSuccess(resp.StatusCode) {
		return wantsPage(resp) // it may be a wall
	}
	mediaType := mediaTypeOf(resp.Header)
	return !strings.HasPrefix(mediaType, "video/") && !strings.HasPrefix(mediaType, "audio/") && resp.ContentLength <= maxWire
}

func labelledAsImage(header http.Header) bool {
	mediaType := mediaTypeOf(header)
	return strings.HasPrefix(mediaType, "image/") || page.IsBinaryStream(mediaType)
}

// isRaster recognises the pictures whose wrong label browsers forgive. SVG is not one: a page may begin like it.
func isRaster(data []byte) bool {
	format := codec.Sniff(data)
	return format != nil && format.MediaType != "image/svg+xml"
}

func (v *visit) attemptImage(ctx context.Context, url string) (body []byte, status int, err error) {
	if err := v.begin(url); err != nil {
		return nil, 0, err
	}
	found, err := v.load(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer found.body.release()
	switch {
	case isChallenge(found.header), !isSuccess(found.status):
		err = v.refusal(ctx, found)
	case found.body == nil && labelledAsImage(found.header):
		err = errTooLarge
	case found.body == nil:
		err = errNotImage
	default:
		err = v.reader.pageSlots.withRoom(ctx, found.body, imageRoom, func(data []byte, err error) error {
			switch {
			case len(data) == 0 && err == nil, len(data) > 0 && !labelledAsImage(found.header) && !isRaster(data):
				return errNotImage
			case err == nil:
				body = bytes.Clone(data)
			}
			return err
		})
	}
	return body, found.status, err
}
