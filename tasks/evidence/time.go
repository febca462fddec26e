package evidence

import "time"

// Time is an instant that JSON carries in UTC with milliseconds: 2026-10-12T00:00:00.000Z.
type Time struct{ time.Time }

// At returns t at the precision that survives JSON.
func At(t time.Time) Time { return Time{t.UTC().Truncate(time.Millisecond)} }

// String returns the time as JSON has it.
func (t Time) String() string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// MarshalJSON writes three decimals always, where time.Time would drop trailing zeros.
func (t Time) MarshalJSON() ([]byte, error) { return []byte(`"` + t.String() + `"`), nil }
