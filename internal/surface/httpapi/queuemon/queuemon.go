// Package queuemon serves asynqmon. It stands apart because its embedded pages weigh 6 MB, and only the worker links it.
package queuemon

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hibiken/asynqmon"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
)

// policy allows inline code, which asynqmon's page needs, and nothing from another origin.
const policy = "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'self'"

// New returns asynqmon under root, which ends in a slash. It builds nothing before its first request. It only borrows
// client: the caller closes it.
func New(root string, client *redis.Client) http.Handler {
	monitor := sync.OnceValue(func() http.Handler {
		return asynqmon.New(asynqmon.Options{RootPath: root, RedisConnOpt: borrowed{client}})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// asynq would unlist the queue and keep its pause, which nobody could then lift here.
		name, _ := strings.CutPrefix(r.URL.Path, root+"api/queues/")
		if r.Method == http.MethodDelete && slices.Contains(tasks.Queues(), tasks.Queue(name)) {
			http.Error(w, "Refleet needs the "+name+" queue, so it cannot be deleted. Pause it to hold its work.", http.StatusBadRequest)
			return
		}
		if strings.HasPrefix(r.URL.Path, root+"api/") {
			w.Header().Set("Content-Type", "application/json") // asynqmon leaves it to be guessed.
		}
		page := &localPage{ResponseWriter: w}
		monitor().ServeHTTP(page, r)
		page.finish()
	})
}

// borrowed gives asynqmon a client where it would dial two of its own.
type borrowed struct{ client *redis.Client }

func (b borrowed) MakeRedisClient() any { return b.client }

var outsideLink = regexp.MustCompile(`<link [^>]*href="https?://[^>]*>`)

// localPage takes the links to outside fonts from asynqmon's one HTML page, which it serves for every path that it does
// not know. Other replies pass through.
type localPage struct {
	http.ResponseWriter
	begun bool
	html  *bytes.Buffer
}

func (p *localPage) Write(data []byte) (int, error) {
	if !p.begun && bytes.HasPrefix(data, []byte("<!doctype html>")) {
		p.html = new(bytes.Buffer)
	}
	if p.begun = true; p.html != nil {
		return p.html.Write(data)
	}
	return p.ResponseWriter.Write(data)
}

func (p *localPage) finish() {
	if p.html != nil {
		p.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = p.ResponseWriter.Write(outsideLink.ReplaceAll(p.html.Bytes(), nil))
	}
}
