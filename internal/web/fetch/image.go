package fetch

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"example.com/refleet/internal/read/page"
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
	Body   []byte
}

// Image downloads one image candidate of the page at pageURL. Results and errors are as for [Reader.Page].
func (r *Reader) Image(ctx context.Context, url, pageURL string) (Download, error) {
	v := r.newVisit(acceptImage, wantsImage)
	v.left = imageTime
	if referrer, err := urlpolicy.Resolve(nil, pageURL); err == nil {
		v.header.Set("Referer", "https://"+referrer.Host+"/")
	}
	for retried := false; ; {
		body, status, err := v.attemptImage(ctx, url)
		switch {
		case status == http.StatusForbidden && v.header.Get("Referer") != "":
			v.header.Del("Referer") // some CDNs demand one, and others refuse any
		case worthRetrying(err) && !retried:
			retried = true
		default:
			reason, err := settle(ctx, err)
			return Download{Reason: reason, Body: body}, err
		}
	}
}

func wantsImage(resp *http.Response) bool {
	if !isSuccess(resp.StatusCode) {
		return wantsPage(resp) // it may be a wall
	}
	return mayBeImage(resp.Header) && resp.ContentLength <= maxWire
}

func mayBeImage(header http.Header) bool {
	mediaType, _ := page.ParseContentType(header.Get("Content-Type"))
	return strings.HasPrefix(mediaType, "image/") || page.IsBinaryStream(mediaType)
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
	case !mayBeImage(found.header):
		err = errNotImage
	case found.body == nil:
		err = errTooLarge
	default:
		err = v.reader.pageSlots.withBody(ctx, found.body, func(data []byte, err error) error {
			if err == nil && len(data) == 0 {
				return errNotImage
			} else if err == nil {
				body = bytes.Clone(data)
			}
			return err
		})
	}
	return body, found.status, err
}
