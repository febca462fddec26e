// Package purego takes the place of the module of that name, by a replace directive in Refleet's go.mod. The AVIF and HEIC
// modules use it only to look for a system library as the program starts. The real one would bring cgo and the system's linker
// into every default build, for libraries that Refleet must not use.
package purego

import "errors"

// The modes that Dlopen is given.
//
//nolint:revive // The modules use these names.
const (
	RTLD_NOW    = 0x2
	RTLD_GLOBAL = 0x100
)

var errRefused = errors.New("this program loads no shared library")

// Dlopen refuses every library, so that the modules fall back on the decoders that they bundle.
func Dlopen(string, int) (uintptr, error) { return 0, errRefused }

// RegisterLibFunc fails by panicking, as the real one does. The modules recover from that.
func RegisterLibFunc[F any](*F, uintptr, string) { panic(errRefused) }
