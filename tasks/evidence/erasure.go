package evidence

// Forgotten returns the CodeForgotten error of a plan. Its JobID is what plan.retry_of takes to start afresh.
func Forgotten(plan string) *Error {
	return Errorf(CodeForgotten, "%s was forgotten: its data is erased, and it never runs again", plan).For(plan)
}

// Erasure is what forgetting erased, or with DryRun what it would erase.
type Erasure struct {
	DryRun bool `json:"dry_run"`
	// Plans are in order of id. A plan's rechecks are among them.
	Plans []ErasedPlan `json:"plans"`
	// Kept are the plans that were made from those, and still hold what they inherited.
	Kept []Heir `json:"kept"`
	// Receipts is absent from a dry run.
	Receipts *ErasedReceipts `json:"receipts,omitzero"`
}

// ErasedPlan is one plan of an Erasure.
type ErasedPlan struct {
	ID     string   `json:"id"`
	Finals []string `json:"finals"`
	// Again says that an earlier call had forgotten it, or had begun to.
	Again bool `json:"again,omitzero"`
}

// Relation is how one plan was made from another.
type Relation string

// The relations.
const (
	RelationRetry    Relation = "retry"
	RelationFollowUp Relation = "follow_up"
)

// Heir is a retry or a follow-up of a forgotten plan, at any remove.
type Heir struct {
	ID       string   `json:"id"`
	Relation Relation `json:"relation"`
	// Of is the plan that it was made from.
	Of string `json:"of"`
}

// ErasedReceipts counts the blobs that held the erased plans' search results: providers' replies, and snippets.
type ErasedReceipts struct {
	Deleted int `json:"deleted"`
	// Shared stay because a plan that is not forgotten has the same bytes.
	Shared int `json:"shared"`
	// Left go with the next prune, for the reason in LeftBecause.
	Left        int    `json:"left"`
	LeftBecause string `json:"left_because,omitzero"`
}

// Pruning is what a prune deleted, or with DryRun what it would delete.
type Pruning struct {
	DryRun bool `json:"dry_run"`
	// Forgotten are the plans that were erased first: for their age, or because an earlier forget was cut short.
	Forgotten []string `json:"forgotten"`
	Kept      []Heir   `json:"kept"`
	// Records is how many were read.
	Records int `json:"records"`
	// Blobs is how many the store had. Of those, Spared were too new to be judged.
	Blobs        int   `json:"blobs"`
	Spared       int   `json:"spared"`
	Deleted      int   `json:"deleted"`
	DeletedBytes int64 `json:"deleted_bytes"`
}

// PruneStage is what a prune is doing, in words for a person.
type PruneStage string

// The stages, in order. A prune that forgets old jobs first reads the records twice.
const (
	PruneForgetting   PruneStage = "looking for old jobs"
	PruneListing      PruneStage = "listing blobs"
	PruneReading      PruneStage = "reading records"
	PruneSettingAside PruneStage = "setting blobs aside"
	PruneWaiting      PruneStage = "waiting for running jobs"
	PruneRereading    PruneStage = "reading new records"
	PruneDeleting     PruneStage = "deleting blobs"
)

// PruneProgress is how many jobs, blobs or records a stage has dealt with.
type PruneProgress struct {
	Stage PruneStage
	Done  int
}
