package app

import (
	"errors"
	"strings"
)

// BadSettings has one message for each bad setting, which names it.
type BadSettings []string

func (b BadSettings) Error() string { return strings.Join(b, "; ") }

type joined interface {
	error
	Unwrap() []error
}

// add takes err as the fault of one variable. Without a name, err joins errors that each name their own.
func (b *BadSettings) add(name string, err error) {
	switch several, isJoined := errors.AsType[joined](err); {
	case err == nil:
	case name != "":
		*b = append(*b, name+": "+err.Error())
	case isJoined:
		for _, one := range several.Unwrap() {
			b.add("", one)
		}
	default:
		*b = append(*b, err.Error())
	}
}
