package audit

import (
	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/format1"
	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// firstRules is the version of the rules that wrote format 1.
const firstRules = 1

// open checks a record's digest, and returns its document even if that breaks the schema, as long as it can be read
// at all; else nil.
func (a *auditor) open(id string, record *archive.Record) *evidence.Evidence {
	doc, err := record.Parse(id)
	if !a.usable("record", err) && json.Unmarshal(record.Evidence, &doc) != nil {
		doc = nil
	}
	sum, _ := record.Sum() // What has no sum has no document either.
	switch {
	case record.Format == store.Format && record.Digest == "" && record.Rules == version.Rules{}:
	case record.Format <= store.Format:
		a.differs("record", "says that it has format %d, and is not as that was written", record.Format)
	case record.Digest == "":
		a.differs("digest", "is missing from the record")
	case record.Digest != sum:
		a.differs("digest", "is %q, and the record's rules, evidence and judgement have the digest %q", document.Clip(record.Digest, shownLength), sum)
	}
	if max(record.Rules.Assembling, record.Rules.Judging) <= firstRules {
		if beyond := format1.Evidence.Beyond(record.Evidence); beyond != "" {
			a.differs("record", "holds what format 1 had no word for, at %q", document.Clip(beyond, shownLength))
		}
	}
	return doc
}

// follows checks that a record of format 1 was not made from one that the writers of that format could not read. It
// has then been stripped of its digest.
func (a *auditor) follows(record *archive.Record, source store.Versioned, name string) {
	if record.Format <= store.Format && source.Format > store.Format {
		a.differs("record", "says that it has format 1, but its %s has a later one", name)
	}
}
