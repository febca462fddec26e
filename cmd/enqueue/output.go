package main

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/app"
)

const clearLine = "\r\x1b[K"

// printJSON writes a result: indented on a terminal, one line otherwise.
func printJSON[T any](c *console, result T) error {
	return printAs(c, result, app.IsTerminal(c.stdout))
}

// printAs writes a result, indented or on one line.
func printAs[T any](c *console, result T, indented bool) error {
	options := []json.Options{jsontext.AllowInvalidUTF8(true), jsontext.EscapeForJS(true)}
	if indented {
		options = append(options, jsontext.WithIndent("  "))
	}
	data, err := json.Marshal(result, options...)
	if err != nil {
		return err
	}
	if app.IsTerminal(c.stdout) {
		data = escapeControls(data)
	}
	return c.write(append(data, '\n'))
}

// escapeControls escapes the control characters that JSON allows in a string and a terminal would obey.
func escapeControls(data []byte) []byte {
	var escaped bytes.Buffer
	for _, r := range string(data) {
		if isUnsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.Bytes()
}

func isUnsafe(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// harmless keeps text from users or the web from steering a terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnsafe(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printText writes plain text: exactly, unless stdout is a terminal.
func (c *console) printText(text string) error {
	if app.IsTerminal(c.stdout) {
		text = strings.TrimSuffix(harmless(text), "\n") + "\n"
	}
	return c.write([]byte(text))
}

func (c *console) write(data []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.clearStatus()
	_, err := c.stdout.Write(data)
	return err
}

// say writes a line for people on stderr.
func (c *console) say(format string, args ...any) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.clearStatus()
	fmt.Fprintln(c.stderr, harmless(fmt.Sprintf(format, args...)))
}

// showStatus puts a line on the terminal that the next output replaces.
func (c *console) showStatus(line string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	fmt.Fprint(c.stderr, clearLine, fit(line, app.Columns(c.stderr)))
	c.status = true
}

// fit drops an ASCII line's first words until it cannot wrap: only its last row would be cleared. 0 columns is no limit.
func fit(line string, columns int) string {
	for columns > 0 && len(line) >= columns {
		_, line, _ = strings.Cut(line, " ")
	}
	return line
}

func (c *console) clearStatus() {
	if c.status {
		fmt.Fprint(c.stderr, clearLine)
		c.status = false
	}
}
