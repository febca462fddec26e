package format1

import "strings"

// These shapes describe what has been released. They never change.
var (
	// Submission is the record of a request.
	Submission = object("format submitted_at", fields{
		"photo": photo,
		"request": object("text keep changeable links userImage scope", fields{
			"intent": intent, "depth": depth, "locale": locale,
			"plan": object("max_pages max_images retry_of", fields{"queries": object("query count", fields{"purpose": purpose})}),
		}),
	})

	// Search is a search, in the ledger and in evidence.
	Search = object("id query count error_code request_id receipt_sha256 request sent_at receipt_blob_ref response_sha256 "+
		"http_status received_at reused_from", fields{
		"purpose": purpose, "status": oneOf("in_progress completed failed"), "results": object("rank url title snippet", nil),
		"dispatch_state": oneOf("sent"), "outcome": oneOf("received rejected unknown"),
	})

	// Evidence is a collected or a final document.
	Evidence = object("id schema status request_digest keep changeable text unknowns collected_id judgement_digest", fields{
		"intent": intent, "depth": depth, "locale": locale, "user_image": photo, "searches": Search,
		"pages": object("id url search_id status final_url title raw_sha256 partial_sha256 text_blob_ref text_sha256 excerpt "+
			"image_url image_candidates", fields{"purpose": purpose, "reason": reason, "text_source": textSource}),
		"images": object("id url page_id status blob_ref sha256 media_type source_media_type", fields{"reason": reason, "measurement": measurement}),
		"items": object("id kind title role status query", fields{
			"source": object("url site", nil), "image": object("blob_ref sha256 media_type", nil),
			"verdict": object("code basis", nil), "text_source": textSource,
		}),
		"budget": object("queries pages images", nil),
		"identity": object("chosen_item_id unidentified_reason conflict", fields{
			"candidates": object("item_id name name_in_quote", fields{
				"dimensions_mm": object("width depth height", nil), "quote": quote,
				"ratio_check": object("status reason measured spec relative_error tolerance", nil),
			}),
		}),
		"similar":     object("item_id decision borrowed why not_copied", nil),
		"spec_quotes": object("id", fields{"quote": quote}),
	})
)

var (
	intent     = oneOf("restore create modify")
	depth      = oneOf("appearance assembly functional")
	locale     = oneOf("zh en")
	purpose    = oneOf("identify teardown similar")
	textSource = oneOf("search_snippet")
	reason     = oneOf("timeout http_status too_large round_budget blocked_address dns tls transport redirect unsupported_type " +
		"unknown_encoding no_text challenge not_image needs_converter too_small convert_failed")
	quote       = object("page_id text", nil)
	photo       = object("blob_ref sha256 media_type", fields{"measurement": measurement})
	measurement = object("aspect_h_over_w", fields{
		"status": oneOf("measured unknown"), "method": oneOf("silhouette-v1"),
		"reason": oneOf("busy_background no_subject png_too_large png_truncated png_corrupt"),
		"image":  object("width height", nil), "bbox": object("x y width height", nil),
		"background": object("rgb", fields{"mode": oneOf("color transparent")}),
	})
)

type fields = map[string]Shape

// object has the plain fields that are named, and the shaped ones.
func object(plain string, shaped fields) Shape {
	if shaped == nil {
		shaped = fields{}
	}
	for name := range strings.FieldsSeq(plain) {
		shaped[name] = Shape{}
	}
	return Shape{fields: shaped}
}

func oneOf(words string) Shape { return Shape{words: strings.Fields(words)} }
