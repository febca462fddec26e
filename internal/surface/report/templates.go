package report

import (
	"html/template"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/tasks/evidence"
)

// How often an open page asks for itself again: while a job on it is active, and otherwise.
const (
	busyPollMillis = 1000
	idlePollMillis = 5000
)

// frame is what every page has around it.
type frame struct {
	Title    string
	Language language
	// Translation is the address of the same page in the other language.
	Translation string
	// PollMillis is zero for a page that will not change.
	PollMillis int
	// Outage marks the error page that asks for itself again until the page that was wanted comes.
	Outage bool
	// File marks the page that stands alone: no script, no button, no link to the board.
	File bool
	// Caption says what a file is, in its top bar.
	Caption string
}

func frameFor(r *http.Request, fallback language) frame {
	f, query := frame{Language: languageOf(r, fallback)}, r.URL.Query()
	if r.Method == http.MethodGet {
		query.Set("lang", f.Language.pick(string(chinese), string(english)))
		f.Translation = "?" + query.Encode()
	}
	return f
}

// Style is the style sheet that a file carries.
func (frame) Style() template.CSS {
	sheet, _ := asset("board.css")
	return template.CSS(sheet)
}

// Policy lets a file use its own style and pictures, and nothing else.
func (f frame) Policy() string {
	return "default-src 'none'; img-src data:; style-src 'sha256-" + digest(string(f.Style())) + "'; form-action 'none'; base-uri 'none'"
}

// The templates are parsed on first use, so a command that renders nothing does not pay for them.
var englishTemplates, chineseTemplates = sync.OnceValue(english.parse), sync.OnceValue(chinese.parse)

func (l language) templates() *template.Template {
	if l == chinese {
		return chineseTemplates()
	}
	return englishTemplates()
}

// render returns a whole page. The two characters that override the direction of text are replaced, since one in a
// page's title would make the numbers in its verdict read backwards.
func render[T any](in language, name string, page T) (string, error) {
	var html strings.Builder
	err := in.templates().ExecuteTemplate(&html, name, page)
	return strings.ReplaceAll(strings.ReplaceAll(html.String(), "\u202d", "\ufffd"), "\u202e", "\ufffd"), err
}

func (l language) parse() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"t": l.pick, "period": l.period, "gloss": l.gloss, "capital": capital,
		"fault": l.fault, "failedSearch": l.failedSearch, "stoppedJob": l.stoppedJob, "wait": l.wait,
		"missedPage": l.missedPage, "missedPicture": l.missedPicture,
		"title": func(text string) string { return document.Shorten(text, cardTitleLength) },
		// Each kind of code has a string type of its own, and those that may be null are pointers.
		"label":  func(code reflect.Value) string { return l.label(reflect.Indirect(code).String()) },
		"ago":    func(at evidence.Time) string { return l.age(time.Since(at.Time)) },
		"utc":    func(at evidence.Time) string { return at.UTC().Format("2006-01-02 15:04:05 UTC") },
		"number": func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) },
		"took":   duration, "web": webURL, "site": urlpolicy.Site, "json": readableJSON,
	}).ParseFS(files, "templates/*.html"))
}

// webURL returns raw if it is an http or https address, and "" otherwise: nothing else from the web becomes a link.
func webURL(raw string) string {
	if u, err := url.Parse(raw); err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" {
		return raw
	}
	return ""
}

// readableJSON spaces a search's request out, and spells escaped characters as themselves.
func readableJSON(raw []byte) string {
	value := jsontext.Value(raw).Clone()
	if err := value.Format(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)); err != nil {
		return string(raw)
	}
	return string(value)
}

func duration(d time.Duration) string {
	in := func(unit time.Duration, name string) string {
		return strconv.FormatFloat(float64(d.Round(unit/10))/float64(unit), 'f', -1, 64) + " " + name
	}
	switch {
	case d < time.Second:
		return in(time.Millisecond, "ms")
	case d < time.Minute:
		return in(time.Second, "s")
	case d < time.Hour:
		return in(time.Minute, "min")
	default:
		return in(time.Hour, "h")
	}
}
