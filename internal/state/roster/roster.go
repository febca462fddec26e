// Package roster finds a folder's newest jobs without opening each request.
//
// Which jobs there are is told by the names of the folder's files alone. Their order and scopes are kept in index/jobs, a
// line for each, which any process may add to. That file is only a shortcut: a job that it lacks, because of a crash or an
// earlier release, is read from its request and added.
package roster

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const indexKey = "index/jobs"

// Roster is that of one folder.
type Roster struct {
	dir     *store.Dir
	archive *archive.Archive
}

// New returns the roster of dir.
func New(dir *store.Dir) *Roster { return &Roster{dir: dir, archive: archive.New(dir)} }

// Line is what the index says of a job: its live.Position, a hash of its scope, and a mark. Lines sort as their positions do,
// and a job's last one counts.
//
// The mark is the size of the job's evidence if that is known not to be degraded, so it does not vouch for other evidence
// that has been stored since.
type Line string

const (
	idStart     = len("1234567890123:")
	positionEnd = idStart + document.PlanIDLength
	lineLength  = positionEnd + len(" 01234567") + len(noMark)
	noMark      = " --------"
)

// LineOf returns a job's line.
func (r *Roster) LineOf(job *evidence.Job) Line {
	mark := noMark
	if job.State == evidence.JobCollected && !job.Degraded {
		mark = r.mark(job.ID)
	}
	return Line(live.Position(job.SubmittedAt, job.ID) + scopeField(job.Scope) + mark)
}

func (r *Roster) mark(id string) string {
	return fmt.Sprintf(" %08x", r.dir.Size(archive.EvidenceFolder+"/"+id))
}

func scopeField(scope string) string { return fmt.Sprintf(" %08x", crc32.ChecksumIEEE([]byte(scope))) }

// ID returns the job's.
func (l Line) ID() string { return string(l[idStart:positionEnd]) }

// Add puts lines in the index. It does what it can: a folder may be read-only.
func (r *Roster) Add(lines ...Line) {
	var data []byte
	for _, line := range lines {
		data = append(append(data, '\n'), line...) // The break comes first, to end whatever a crash has left.
	}
	if len(data) > 0 {
		_ = r.dir.Append(indexKey, data)
	}
}

// Find returns, newest first, the lines of at least the jobs that filter chooses. filter.Limit plays no part.
func (r *Roster) Find(ctx context.Context, filter evidence.JobFilter) ([]Line, error) {
	ids, err := r.candidates(filter)
	if err != nil {
		return nil, err
	}
	lines, err := r.linesOf(ctx, ids)
	from, before := live.Bounds(filter)
	scope := scopeField(filter.Scope)
	lines = slices.DeleteFunc(lines, func(line Line) bool {
		position, rest := string(line[:positionEnd]), string(line[positionEnd:])
		return position < from || position >= before || filter.Scope != "" && !strings.HasPrefix(rest, scope) ||
			filter.Degraded && strings.HasSuffix(rest, r.mark(line.ID()))
	})
	slices.Sort(lines)
	slices.Reverse(lines)
	return lines, err
}

// candidates returns the plans that are not forgotten, and that have evidence or lack it as filter needs.
func (r *Roster) candidates(filter evidence.JobFilter) ([]string, error) {
	ids, err := r.dir.Names(archive.RequestsFolder)
	keepIf := func(folder string, there bool) {
		names, fault := r.dir.Names(folder)
		ids, err = slices.DeleteFunc(ids, func(id string) bool {
			_, found := slices.BinarySearch(names, id)
			return found != there
		}), errors.Join(err, fault)
	}
	keepIf(archive.ForgottenFolder, false)
	if filter.State != "" || filter.Degraded {
		keepIf(archive.EvidenceFolder, filter.State == "" || filter.State == evidence.JobCollected)
	}
	return ids, err
}

// linesOf returns a line for each of the plans whose request can be read.
func (r *Roster) linesOf(ctx context.Context, ids []string) ([]Line, error) {
	index := r.read(ctx)
	lines, lacking := make([]Line, 0, len(ids)), []Line{}
	defer func() { r.Add(lacking...) }()
	for _, id := range ids {
		if line, known := index[id]; known {
			lines = append(lines, line)
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := document.ParseID(id); err != nil { // Somebody else's file.
			continue
		}
		switch submission, err := r.archive.Submission(ctx, id); {
		case err == nil:
			lacking = append(lacking, r.LineOf(&evidence.Job{ID: id, SubmittedAt: submission.SubmittedAt, Scope: submission.Request.Scope}))
		case !store.Unreadable(err) && evidence.CodeOf(err) != evidence.CodeNotFound:
			return nil, err
		}
	}
	return append(lines, lacking...), nil
}

// read returns the index by id, without the lines that are not whole.
func (r *Roster) read(ctx context.Context) map[string]Line {
	data, _ := r.dir.Get(ctx, indexKey) // One that cannot be read is as good as none.
	index := make(map[string]Line, len(data)/lineLength)
	for text := range strings.SplitSeq(string(data), "\n") {
		if len(text) == lineLength && !strings.Contains(text, "\x00") {
			index[Line(text).ID()] = Line(text)
		}
	}
	return index
}
