package httpapi

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// announce sends a request's head, and none of its body.
func (s *site) announce(path string, length int, moreHeaders string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	require.NoError(s.tb, err)
	s.tb.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n%s\r\n", path, length, moreHeaders)
	return conn
}

func (s *site) firstAnswer(conn net.Conn) response {
	got, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(s.tb, err)
	defer got.Body.Close()
	body, err := io.ReadAll(got.Body)
	require.NoError(s.tb, err)
	return response{tb: s.tb, status: got.StatusCode, body: string(body)}
}

func TestABodyOverItsLimitIsRefusedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	for path, limit := range map[string]int{
		"/v1/research": client.MaxRequestBytes, "/v1/finalize": document.MaxJudgementBytes, "/v1/images": picture.MaxPhotoBytes,
	} {
		s.firstAnswer(s.announce(path, limit, "Expect: 100-continue\r\n")).is(100)
		refusal := s.firstAnswer(s.announce(path, limit+1, "")).refused(400, evidence.CodeValidation)
		assert.Equal(t, fmt.Sprintf("the body is larger than %d MB", limit>>20), refusal.Message)
	}
	s.firstAnswer(s.announce(QueuesPath, maxFormBytes, "Expect: 100-continue\r\nConnection: close\r\n")).is(200)
	s.firstAnswer(s.announce(QueuesPath, maxFormBytes+1, "")).refused(400, evidence.CodeValidation)
}

func TestABodyOfUnknownLengthHasTheSameLimit(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	padded := func(size int) response {
		judgement := `{"evidence_id":"` + unknownID + `"}`
		r := s.request(http.MethodPost, "/v1/finalize", strings.Repeat(" ", size-len(judgement))+judgement)
		r.ContentLength = -1
		return s.do(r)
	}
	for _, size := range []int{bodyPiece, bodyPiece + 1, document.MaxJudgementBytes} {
		padded(size).refused(404, evidence.CodeNotFound)
	}
	assert.Contains(t, padded(document.MaxJudgementBytes+1).refused(400, evidence.CodeValidation).Message, "larger than 2 MB")
	s.untilHeld("all to be given back", 0, 0)
}

func (s *site) untilHeld(what string, least, most int64) {
	testkit.Until(s.tb, what, func() bool {
		held, _ := s.budget.Load()
		return least <= held && held <= most
	})
}

func TestLargeBodiesWaitForMemoryAndSmallOnesDoNot(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	s, hold := serveFleet(t, f, ""), f.Web.Hold("large")
	other, release := memory.Open(memory.Under(t.Context(), s.budget))
	require.True(t, memory.Try(other, sharedMemory+1))
	large := s.later(http.MethodPost, "/v1/research"+patiently, s.asking("large")+strings.Repeat(" ", sharedMemory/2))
	testkit.Until(t, "the large body to wait", func() bool {
		_, waiting := s.budget.Load()
		return waiting > 0
	})
	s.post("/v1/research"+patiently, s.asking("small")).is(200)
	assert.Equal(t, map[string]int{"small": 1}, f.Web.Searches())

	release()
	testkit.Await(t, hold.Arrived, "the large request's search")
	s.untilHeld("a waiting request to hold nothing", 0, 0)
	hold.Release()
	large().is(200)
}

func TestAStalledUploadHoldsUpNoOther(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	stall := func(sent int) net.Conn {
		conn := s.announce("/v1/images", picture.MaxPhotoBytes, "")
		_, err := conn.Write(make([]byte, sent))
		require.NoError(t, err)
		return conn
	}
	large := `{"evidence_id":"` + unknownID + `"}` + strings.Repeat(" ", 1<<20)
	stall(1 << 20)
	s.untilHeld("only what has arrived to be held", 1<<20, 1<<20+bodyPiece)
	s.post("/v1/finalize", large).refused(404, evidence.CodeNotFound)

	overdrawn := stall(sharedMemory)
	s.firstAnswer(overdrawn).refused(503, evidence.CodeHost)
	s.untilHeld("the upload that others would wait for to be dropped", 1<<20, 1<<20+bodyPiece)
}

func TestABodyThatBreaksOffIsNotUsed(t *testing.T) {
	t.Parallel()
	s := serveFleet(t, fleet.Embedded(t), "")
	body := s.asking("one") + strings.Repeat(" ", bodyPiece)
	conn := s.announce("/v1/research", len(body)+1, "")
	_, _ = io.WriteString(conn, body)
	require.NoError(t, conn.(*net.TCPConn).CloseWrite())
	assert.Contains(t, s.firstAnswer(conn).refused(400, evidence.CodeValidation).Message, "did not arrive whole")
	s.untilHeld("all to be given back", 0, 0)
}
