package quota

import (
	"maps"
	"slices"
	"strconv"

	"example.com/refleet/tasks/evidence"
)

const (
	// A block is at most one part in blockShare of the room that is free, so blocks shrink as the limit nears. Below
	// smallestBlock there are none, and each search is listed before it is sent.
	blockShare    = 8
	smallestBlock = 8
)

// draft is the log's next record in the making. It stands only if no other process writes that record first.
type draft struct {
	record
	tally  *tally
	limits Limits
	added  map[string]bool
}

func newDraft(t *tally, limits Limits) *draft {
	return &draft{record: record{Searches: []string{}}, tally: t, limits: limits, added: map[string]bool{}}
}

func (d *draft) empty() bool { return len(d.Closes) == 0 && len(d.Taken) == 0 && d.Opens == nil }

func (d *draft) take(scope string, keys ...string) {
	for _, key := range d.lacking(keys) {
		if d.Taken == nil {
			d.Taken = map[string][]string{}
		}
		d.added[key], d.Taken[scope] = true, append(d.Taken[scope], key)
	}
}

func (d *draft) lacking(keys []string) []string {
	return slices.DeleteFunc(d.tally.lacking(keys), func(key string) bool { return d.added[key] })
}

// close ends a block, of which the given searches, by scope, were spent.
func (d *draft) close(number int, spent map[string][]string) {
	d.Closes = append(d.Closes, number)
	for _, scope := range slices.Sorted(maps.Keys(spent)) {
		d.take(scope, spent[scope]...)
	}
}

func (d *draft) taken() int { return len(d.tally.taken) + len(d.added) }

// setAside adds up the blocks that stay open.
func (d *draft) setAside(part func(number int, b *block) int) (sum int) {
	for number, b := range d.tally.open {
		if !slices.Contains(d.Closes, number) {
			sum += part(number, b)
		}
	}
	return sum
}

func wholeBlock(_ int, b *block) int { return b.Size }

// grant takes room for all of a job's keys, or for none.
func (d *draft) grant(scope string, keys []string) error {
	needs, ofScope := len(d.lacking(keys)), len(d.tally.takenAt[scope])+len(d.Taken[scope])
	fleet, each := d.limits.fleet(), d.limits.scope()
	switch {
	case needs == 0:
		return nil
	case ofScope+needs > each:
		return evidence.Errorf(evidence.CodeQuota, "WEB_SEARCH_SCOPE_DAILY_LIMIT is %d, this scope has taken %d on %s (UTC), and this job needs %d",
			each, ofScope, d.tally.day, needs)
	case d.taken()+needs > fleet:
		return evidence.Errorf(evidence.CodeQuota, "WEB_SEARCH_DAILY_LIMIT is %d, %d are taken on %s (UTC), and this job needs %d",
			fleet, d.taken(), d.tally.day, needs)
	case d.taken()+needs+d.setAside(wholeBlock) > fleet,
		ofScope+needs+d.setAside(func(number int, _ *block) int { return d.tally.share(number, scope) }) > each:
		return ErrSetAside
	}
	d.take(scope, keys...)
	return nil
}

// openBlock sets aside up to size searches, if the limits are far enough off.
func (d *draft) openBlock(holder string, size int) {
	size = min(size, (d.limits.fleet()-d.taken()-d.setAside(wholeBlock))/blockShare)
	free := d.limits.scope() - d.setAside(func(_ int, b *block) int { return b.PerScope })
	if perScope := min(size, free/blockShare); size >= smallestBlock && perScope > 0 {
		d.Opens = &block{Holder: holder, Size: size, PerScope: perScope, UpTo: free - perScope}
	}
}

// finish adds the fillers.
func (d *draft) finish() *record {
	most := d.taken() + d.setAside(wholeBlock) + evidence.OrZero(d.Opens).Size
	for name := d.tally.names; name < most; name++ {
		d.Searches = append(d.Searches, fillerPrefix+strconv.Itoa(name))
	}
	return &d.record
}
