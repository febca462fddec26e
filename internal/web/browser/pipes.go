package browser

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/chromedp/chromedp"
)

const (
	// maxEvent is the most bytes of an event. A page decides how long some are, such as that for a data: URL.
	maxEvent = 1 << 20
	// maxReply holds the largest markup, with every byte escaped as six.
	maxReply = 49 << 20
)

// pipes carry the DevTools protocol. Unlike a debugging port, no other process and no page can reach them.
type pipes struct {
	*chromedp.PipeConn
	// commands and replies are Chromium's ends.
	commands, replies *os.File
}

func openPipes() (*pipes, error) {
	commands, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	in, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commands.Close(), out.Close())
	}
	return &pipes{chromedp.NewPipeConn(&boundedMessages{Closer: in, in: bufio.NewReaderSize(in, 64<<10)}, out), commands, replies}, nil
}

func (p *pipes) closeFarEnds() { _, _ = p.commands.Close(), p.replies.Close() }

// boundedMessages drops the messages that are too long, as they arrive. Each ends in a zero byte.
type boundedMessages struct {
	io.Closer
	in      *bufio.Reader
	message []byte
}

func (m *boundedMessages) Read(p []byte) (n int, err error) {
	for len(m.message) == 0 {
		if m.message, err = m.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, m.message)
	m.message = m.message[n:]
	return n, nil
}

// next returns nil for a message that it dropped.
func (m *boundedMessages) next() ([]byte, error) {
	var message []byte
	room := maxEvent
	for first := true; ; first = false {
		part, err := m.in.ReadSlice(0)
		if first && bytes.HasPrefix(part, []byte(`{"id":`)) {
			room = maxReply
		}
		if room -= len(part); room >= 0 {
			message = append(message, part...)
		} else {
			message = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return message, err
		}
	}
}
