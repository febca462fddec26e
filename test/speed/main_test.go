package speed

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// shape is the work in a job: its pages, each with so much text and a JPEG with sides so long.
type shape struct {
	name                     string
	pages, textBytes, pixels int
}

// publish puts a job's pages and pictures on the web, and returns a request for them. A new text makes it a new job.
func (s shape) publish(b *testing.B, web *fakeweb.Web) evidence.Request {
	b.Helper()
	request, random := fleet.Request(s.name), seeded()
	request.Plan.MaxPages, request.Plan.MaxImages = &s.pages, &s.pages
	for search := range s.pages / 2 {
		query, hits := fmt.Sprint(s.name, " ", search), make([]fakeweb.Hit, 2)
		for rank := range hits {
			path := fakeweb.ProductPath(query, rank+1)
			picture := web.File(path+".jpg", "image/jpeg", grainyJPEG(b, random, s.pixels))
			hits[rank].URL = web.Page(path, fmt.Sprintf(`<title>Product</title><meta property="og:image" content=%q>%s<p>%s<p><a href="%s-manual">Manual</a>`,
				picture, prose(random, s.textBytes), fakeweb.Size, path))
		}
		web.Handle(query, fakeweb.Results(hits...))
		request.Plan.Queries = append(request.Plan.Queries, fleet.Request("", query).Plan.Queries...)
	}
	return request
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) }

func prose(random *rand.Rand, size int) string {
	words := strings.Fields("the lamp has a warm light and it’s easy to dim , 这款 台灯 光线 柔和 12 watts . <p>")
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(words[random.IntN(len(words))] + " ")
	}
	return text.String()
}

func grainyJPEG(b *testing.B, random *rand.Rand, side int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i/4%side*200/side + random.IntN(12))
	}
	var file bytes.Buffer
	require.NoError(b, jpeg.Encode(&file, picture, nil))
	return file.Bytes()
}

func encode[T any](b *testing.B, value T) string {
	data, err := json.Marshal(value)
	require.NoError(b, err)
	return string(data)
}

var requests atomic.Int64

// afresh returns the request of a new job that does the same work.
func afresh(request evidence.Request) evidence.Request {
	request.Text = fmt.Sprint("job ", requests.Add(1))
	return request
}

func fresh(b *testing.B, request evidence.Request) func() string {
	return func() string { return encode(b, afresh(request)) }
}

func always(input string) func() string { return func() string { return input } }

// enqueue runs a command that must succeed.
func enqueue(b *testing.B, f *fleet.Fleet, stdin string, args ...string) {
	command := f.Enqueue(b, stdin, args...)
	require.Zero(b, command.Status, "%s", &command.Stderr)
}
