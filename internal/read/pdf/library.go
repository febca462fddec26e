package pdf

import (
	"context"
	"errors"
	"math"
	"runtime"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// handle is a pointer into PDFium's memory, or one of its C functions' integers.
type handle = uint64

// scratchSize is the room for a function's output parameters, of which a name is the longest.
const scratchSize = 4096

var errNoMemory = errors.New("out of memory")

// library calls PDFium's C functions. Layout takes several calls for each character, and go-pdfium's own wrappers add
// two more for every output parameter. After a failure every call returns 0, and err keeps the cause.
type library struct {
	ctx       context.Context
	module    api.Module
	functions map[string]api.Function
	stack     [8]uint64
	calls     int
	// out is where output parameters go.
	out handle
	err error
}

func newLibrary(ctx context.Context, module api.Module) *library {
	l := &library{ctx: ctx, module: module, functions: map[string]api.Function{}}
	l.out = l.allocate(scratchSize)
	return l
}

// onStart returns a context under which each PDFium that is started is passed to started.
func onStart(ctx context.Context, started func(api.Module)) context.Context {
	return experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(
		func(function api.FunctionDefinition) experimental.FunctionListener {
			if names := function.ExportNames(); len(names) == 0 || names[0] != "FPDF_InitLibrary" {
				return nil
			}
			return experimental.FunctionListenerFunc(
				func(_ context.Context, module api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
					started(module)
				})
		}))
}

func (l *library) raw(name string, arguments []handle) uint64 {
	if l.err != nil {
		return 0
	}
	function := l.functions[name]
	if function == nil {
		function = l.module.ExportedFunction(name)
		l.functions[name] = function
	}
	// wazero watches each call from a new goroutine. Letting those end lets it use them again, and halves their cost.
	if l.calls++; l.calls%32 == 0 {
		runtime.Gosched()
	}
	copy(l.stack[:], arguments)
	if l.err = function.CallWithStack(l.ctx, l.stack[:]); l.err != nil {
		return 0
	}
	return l.stack[0]
}

func (l *library) call(name string, arguments ...handle) handle {
	return handle(uint32(l.raw(name, arguments)))
}

func (l *library) succeeds(name string, arguments ...handle) bool {
	return l.call(name, arguments...) != 0
}

// count calls a function that returns -1 for none.
func (l *library) count(name string, arguments ...handle) handle {
	return handle(max(int32(l.raw(name, arguments)), 0))
}

func (l *library) double(name string, arguments ...handle) float64 {
	return math.Float64frombits(l.raw(name, arguments))
}

// integer and float return the i-th four bytes of the last call's output.
func (l *library) integer(i int) uint32 {
	value, _ := l.module.Memory().ReadUint32Le(uint32(l.out) + 4*uint32(i))
	return value
}

func (l *library) float(i int) float64 { return float64(math.Float32frombits(l.integer(i))) }

// bytes returns a view of PDFium's memory, which holds until the next call.
func (l *library) bytes(at, size handle) []byte {
	view, _ := l.module.Memory().Read(uint32(at), uint32(size))
	return view
}

func (l *library) allocate(size int) handle {
	at := l.call("malloc", handle(size))
	if at == 0 && l.err == nil {
		l.err = errNoMemory
	}
	return at
}

// store copies data into PDFium's memory, for as long as that lives.
func (l *library) store(data []byte) handle {
	at := l.allocate(len(data))
	if l.err == nil {
		copy(l.bytes(at, handle(len(data))), data)
	}
	return at
}
