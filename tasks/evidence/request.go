package evidence

// Request asks for research on one product. Fields left at their zero value take the contract's defaults, or in a
// follow-up what the earlier evidence has. Scope is never inherited.
type Request struct {
	Intent     Intent     `json:"intent"`
	Text       string     `json:"text"`
	Keep       []string   `json:"keep,omitempty"`
	Changeable []string   `json:"changeable,omitempty"`
	Depth      Depth      `json:"depth,omitzero"`
	Links      []string   `json:"links,omitempty"`
	UserImage  *UserImage `json:"user_image,omitzero"`
	Plan       Plan       `json:"plan,omitzero"`
	Locale     Locale     `json:"locale,omitzero"`
	// Scope names the host's tenant or user. Two scopes never share a job.
	Scope string `json:"scope,omitzero"`
}

// Plan is what a request may spend.
type Plan struct {
	Queries []Query `json:"queries,omitempty"`
	// MaxPages and MaxImages are pointers because 0 is a budget of its own; nil means the default.
	MaxPages  *int `json:"max_pages,omitzero"`
	MaxImages *int `json:"max_images,omitzero"`
	// RetryOf names an earlier plan whose completed searches are reused instead of paid for again.
	RetryOf string `json:"retry_of,omitzero"`
	// Extends makes the plan a follow-up: it names collected evidence of the same scope, whose searches, pages, pictures, ids and
	// photo are kept and added to.
	Extends string `json:"extends,omitzero"`
}

// Query is one paid search.
type Query struct {
	Purpose Purpose `json:"purpose"`
	Query   string  `json:"query"`
	Count   int     `json:"count,omitzero"`
}

// UserImage is the user's photo, as a PNG. It is measured and never used to search, and its ratio means something
// only for a straight-on view.
type UserImage struct {
	MediaType string `json:"media_type"`
	// PNG is the file's bytes, which JSON carries in base64.
	PNG []byte `json:"base64"`
}

// Intent is what the user wants to do with the product.
type Intent string

// The intents.
const (
	IntentRestore Intent = "restore"
	IntentCreate  Intent = "create"
	IntentModify  Intent = "modify"
)

// Depth is how far into the product the user wants to go.
type Depth string

// The depths.
const (
	DepthAppearance Depth = "appearance"
	DepthAssembly   Depth = "assembly"
	DepthFunctional Depth = "functional"
)

// Purpose is why a search is made, and so what kind of item its pages become.
type Purpose string

// The purposes.
const (
	PurposeIdentify Purpose = "identify"
	PurposeTeardown Purpose = "teardown"
	PurposeSimilar  Purpose = "similar"
)

// Locale is the language of the fixed wording. Empty means Chinese.
type Locale string

// The locales.
const (
	Chinese Locale = "zh"
	English Locale = "en"
)

// DemoScope is the scope of every job that reads the demo's made-up web.
const DemoScope = "demo"
