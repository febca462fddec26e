package app

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"example.com/refleet/tasks/evidence"
)

// Interruptible returns a context that ends at the first request to stop, so that searches in flight can be recorded.
// A second Ctrl-C kills the process.
func Interruptible() context.Context {
	signal.Ignore(syscall.SIGPIPE) // A reader that has gone must not cost a paid reply.
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it stays ignored.
		signals = append(signals, syscall.SIGHUP)
	}
	received := make(chan os.Signal, 1)
	signal.Notify(received, signals...)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-received
		cancel()
		// A terminal and a wrapper may both pass on the first Ctrl-C.
		first := time.Now()
		for again := range received {
			if again == os.Interrupt && time.Since(first) > time.Second/2 {
				os.Exit(1)
			}
		}
	}()
	return ctx
}

// IsTerminal reports whether out is a terminal.
func IsTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// Columns returns the width of a terminal, or 0 if that is not known.
func Columns(out io.Writer) int {
	file, isFile := out.(*os.File)
	if !isFile {
		return 0
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return max(columns, 0)
}

// Every logged error has its private cause, so that no call can forget it.
func init() {
	zerolog.ErrorMarshalFunc = func(err error) any {
		if cause := evidence.PrivateCause(err); cause != "" {
			return err.Error() + ": " + cause
		}
		return err
	}
}

// Logger returns the process's log: JSON lines, or plain ones on a terminal. fallback is the level when none is set.
func (s Settings) Logger(out io.Writer, fallback zerolog.Level) zerolog.Logger {
	if s.LogLevel != zerolog.NoLevel {
		fallback = s.LogLevel
	}
	if IsTerminal(out) {
		out = zerolog.ConsoleWriter{Out: out, TimeFormat: time.TimeOnly}
	}
	return zerolog.New(zerolog.SyncWriter(out)).Level(fallback).With().Timestamp().Logger()
}
