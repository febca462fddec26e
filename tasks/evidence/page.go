package evidence

// Page is the record of one page that was chosen for reading.
type Page struct {
	ID       string     `json:"id"`
	URL      string     `json:"url"`
	Purpose  Purpose    `json:"purpose"`
	SearchID *string    `json:"search_id"`
	Status   ReadStatus `json:"status"`
	Reason   *Reason    `json:"reason"`
	FinalURL *string    `json:"final_url"`
	Title    *string    `json:"title"`
	// RawSHA256 is the digest of the whole body. A body that was cut off has PartialSHA256 instead.
	RawSHA256       *string    `json:"raw_sha256"`
	PartialSHA256   string     `json:"partial_sha256,omitzero"`
	TextBlobRef     *string    `json:"text_blob_ref"`
	TextSHA256      *string    `json:"text_sha256"`
	TextSource      TextSource `json:"text_source,omitzero"`
	Excerpt         *string    `json:"excerpt"`
	ImageURL        *string    `json:"image_url"`
	ImageCandidates []string   `json:"image_candidates"`
	// ShapeBlobRef names the blob that holds the headings, tables and links of this page, among those of others.
	ShapeBlobRef string `json:"shape_blob_ref,omitzero"`
	// HTTPStatus is the last status that the site gave, or zero if it gave none.
	HTTPStatus int `json:"http_status,omitzero"`
	// ReadAt is when the page was read, or given up. Evidence of the first format has none.
	ReadAt Time `json:"read_at,omitzero"`
	// Transient says that Reason is passing trouble and not the site's answer, so that a later read may succeed.
	Transient bool `json:"transient,omitzero"`
	// Rendered says that a browser drew the page. RawSHA256 is then the digest of the markup that it drew.
	Rendered bool `json:"rendered,omitzero"`
	// Scripted says that scripts draw the page, and that no browser drew it in full. It may show more than its text has.
	Scripted bool `json:"scripted,omitzero"`
}

// ReadStatus says whether a page has quotable text, or an image has saved bytes.
type ReadStatus string

// The statuses of a page or an image.
const (
	Read        ReadStatus = "read"
	Unavailable ReadStatus = "unavailable"
)

// TextSource marks text that did not come from the page itself.
type TextSource string

// SearchSnippet marks a page whose quotable text is its search result's snippet, because reading gave none.
const SearchSnippet TextSource = "search_snippet"

// Reason says why a page or an image could not be read.
type Reason string

// Reasons that pages and images share.
const (
	ReasonTimeout         Reason = "timeout"
	ReasonHTTPStatus      Reason = "http_status"
	ReasonTooLarge        Reason = "too_large"
	ReasonBlockedAddress  Reason = "blocked_address"
	ReasonDNS             Reason = "dns"
	ReasonTLS             Reason = "tls"
	ReasonTransport       Reason = "transport"
	ReasonRedirect        Reason = "redirect"
	ReasonUnsupportedType Reason = "unsupported_type"
	ReasonUnknownEncoding Reason = "unknown_encoding"
	ReasonNotFound        Reason = "not_found"
	ReasonWall            Reason = "wall"
	ReasonNoText          Reason = "no_text"
	ReasonChallenge       Reason = "challenge"
	ReasonRobots          Reason = "robots"
	ReasonRoundBudget     Reason = "round_budget"
)

// Reasons that only images have.
const (
	ReasonNotImage       Reason = "not_image"
	ReasonNeedsConverter Reason = "needs_converter"
	ReasonTooSmall       Reason = "too_small"
	ReasonConvertFailed  Reason = "convert_failed"
)
