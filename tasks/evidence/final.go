package evidence

// Judged is what a checked judgement adds to collected evidence.
type Judged struct {
	CollectedID     string      `json:"collected_id"`
	JudgementDigest string      `json:"judgement_digest"`
	Identity        *Identity   `json:"identity"`
	Similar         []Similar   `json:"similar"`
	SpecQuotes      []SpecQuote `json:"spec_quotes"`
	Photo           PhotoClaim  `json:"photo,omitzero"`
}

// Identity is an IdentityClaim with Refleet's checks beside it.
type Identity struct {
	Candidates         []CheckedCandidate `json:"candidates"`
	ChosenItemID       *string            `json:"chosen_item_id"`
	ChosenName         string             `json:"chosen_name,omitzero"`
	UnidentifiedReason string             `json:"unidentified_reason,omitzero"`
	// Conflict is set when the photo's ratio speaks against the choice.
	Conflict *string `json:"conflict"`
}

// CheckedCandidate is a candidate with what was computed about it.
type CheckedCandidate struct {
	ItemID       string      `json:"item_id"`
	Name         string      `json:"name"`
	DimensionsMM *Dimensions `json:"dimensions_mm"`
	Quote        Quote       `json:"quote"`
	NameQuote    *Quote      `json:"name_quote,omitzero"`
	Proof        *Proof      `json:"proof,omitzero"`
	RatioCheck   RatioCheck  `json:"ratio_check"`
	NameInQuote  bool        `json:"name_in_quote"`
}

// RatioCheck compares a candidate's height over width with the photo's. With RatioUnknown it has only a Reason.
type RatioCheck struct {
	Status        RatioStatus `json:"status"`
	Reason        RatioReason `json:"reason,omitzero"`
	Measured      *float64    `json:"measured,omitzero"`
	Spec          *float64    `json:"spec,omitzero"`
	RelativeError *float64    `json:"relative_error,omitzero"`
	Tolerance     float64     `json:"tolerance,omitzero"`
	// FromBox says that Measured is the ratio of the agent's own box.
	FromBox bool `json:"from_box,omitzero"`
}

// RatioStatus is the result of a RatioCheck.
type RatioStatus string

// The results of a ratio check.
const (
	RatioConsistent RatioStatus = "consistent"
	RatioMismatch   RatioStatus = "mismatch"
	RatioUnknown    RatioStatus = "unknown"
)

// RatioReason says what a ratio check lacked.
type RatioReason string

// The reasons for an unknown ratio.
const (
	NoDimensions  RatioReason = "no_dimensions"
	NoMeasurement RatioReason = "no_measurement"
	AngledView    RatioReason = "angled_view"
)

// SpecQuote is the quote behind a spec item.
type SpecQuote struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitzero"`
	Quote   Quote  `json:"quote"`
	Proof   *Proof `json:"proof,omitzero"`
}

// Verdict is computed by Refleet, never taken from the agent. Hosts show Basis as it is.
type Verdict struct {
	Code  VerdictCode `json:"code"`
	Basis string      `json:"basis"`
}

// VerdictCode is the kind of a verdict.
type VerdictCode string

// The verdicts.
const (
	VerdictClosest       VerdictCode = "closest"
	VerdictRatioMismatch VerdictCode = "ratio_mismatch"
	VerdictBorrowed      VerdictCode = "borrowed"
	VerdictNotCopied     VerdictCode = "not_copied"
	VerdictExcluded      VerdictCode = "excluded"
)
