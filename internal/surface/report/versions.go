package report

import "example.com/refleet/tasks/evidence"

// version is one of a plan's finals. Its number stays the same when its judgement is submitted again.
type version struct {
	evidence.Finalized
	Number int
}

// Repeated reports whether the judgement was submitted more than once.
func (v *version) Repeated() bool { return v.LastAt.After(v.FirstAt.Time) }

// versions are a plan's finals, in the order in which they were first made.
type versions []*version

func versionsOf(history evidence.History) (all versions, latest *version) {
	for i, final := range history {
		all = append(all, &version{Finalized: final, Number: i + 1})
	}
	if len(history) > 0 {
		latest = all.Of(history.ByLastSubmission()[len(history)-1].ID)
	}
	return all, latest
}

// Of returns the version with the given id, or nil.
func (all versions) Of(id string) *version {
	for _, v := range all {
		if v.ID == id {
			return v
		}
	}
	return nil
}
