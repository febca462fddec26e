// Package pdf reads what a reader sees of a PDF with PDFium, which runs as WebAssembly: it sees no files and no network, and a
// document that breaks it costs only that document.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxMemory is the most that PDFium may use for one document.
	maxMemory = 256 << 20
	// maxText is the most bytes of text that a document may hold.
	maxText = 8 << 20
	// idleLife is how long the engine is kept after its last use. Starting it again takes seconds.
	idleLife = time.Minute
	// maxCompilers is how many cores share the work of starting the engine.
	maxCompilers = 4

	wasmPageSize = 64 << 10
)

// Errors that are the document's. Any other is the context's, or a fault of the engine.
var (
	ErrUnreadable  = errors.New("the PDF is damaged, locked or too complex")
	ErrTooMuchText = errors.New("the PDF holds too much text")
)

// Engine reads one document at a time. It costs nothing until it is used, and gives its memory back when idle.
type Engine struct {
	runtime   func() wazero.RuntimeConfig
	maxMemory uint32
	maxText   int
	idleLife  time.Duration

	mu   sync.Mutex
	pool pdfium.Pool
	idle *time.Timer
	// started is the PDFium that the pool has made for the document in hand.
	started api.Module
}

// NewEngine returns an engine that has not started.
func NewEngine() *Engine {
	return &Engine{runtime: wazero.NewRuntimeConfig, maxMemory: maxMemory, maxText: maxText, idleLife: idleLife}
}

// Start makes the engine ready, so that a caller can leave the seconds that this takes out of a document's time.
func (e *Engine) Start() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.start()
}

func (e *Engine) start() error {
	if e.pool == nil {
		ctx := onStart(context.Background(), func(module api.Module) { e.started = module })
		pool, err := webassembly.Init(webassembly.Config{
			Context:  experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), maxCompilers)),
			MaxTotal: 1,
			FSConfig: wazero.NewFSConfig(), // left nil, it mounts the whole file system
			Stdout:   io.Discard,
			Stderr:   io.Discard,
			RuntimeConfig: e.runtime().
				WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
				WithMemoryLimitPages(e.maxMemory / wasmPageSize).
				WithCloseOnContextDone(true),
		})
		if err != nil {
			return fmt.Errorf("start the PDF engine: %w", err)
		}
		e.pool, e.idle = pool, time.AfterFunc(e.idleLife, e.Close)
		debug.FreeOSMemory() // compiling leaves far more behind than the engine keeps
	}
	e.idle.Reset(e.idleLife)
	return nil
}

// Close stops the engine and frees its memory. The next use starts it again.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		return
	}
	e.idle.Stop()
	_ = e.pool.Close() // it fails only when closed already
	e.pool = nil
	debug.FreeOSMemory() // an idle process would not collect for minutes
}

// Read returns a document's title, text and shape. Each document gets a fresh PDFium, which is stopped when ctx ends.
func (e *Engine) Read(ctx context.Context, data []byte) (Document, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.start(); err != nil {
		return Document{}, err
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("start PDFium: %w", err)
	}
	defer func() {
		_ = instance.Kill() // unlike Close, it runs no more of PDFium's code
		e.started = nil
	}()

	doc, err := readDocument(newLibrary(ctx, e.started), data, e.maxText)
	if ctx.Err() != nil {
		return Document{}, ctx.Err()
	}
	return doc, err
}
