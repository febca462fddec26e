package live

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/tasks"
)

// encodeRead returns a step's result as Redis keeps it: a line of JSON, and then the page's shape. That is most of it, and
// on a line of its own it is not parsed again until assembly.
func encodeRead(read planner.Read) string {
	shape := read.Shape
	read.Shape = nil
	return encode(read) + "\n" + string(shape)
}

func decodeRead(result string) (read planner.Read, err error) {
	record, shape, _ := strings.Cut(result, "\n")
	if shape != "" {
		read.Shape = []byte(shape)
	}
	err = json.Unmarshal([]byte(record), &read)
	return read, err
}

// Reads returns the results that the step's Needs asked for.
func (l *Lease) Reads() (map[tasks.Step]planner.Read, error) {
	reads := map[tasks.Step]planner.Read{}
	var errs error
	for field, result := range l.inputs {
		if step, is := strings.CutPrefix(field, "result:"); is {
			read, err := decodeRead(result)
			reads[tasks.Step(step)], errs = read, errors.Join(errs, err)
		}
	}
	return reads, errs
}
