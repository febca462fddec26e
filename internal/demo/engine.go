package demo

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/document"
)

const (
	searchURL = "https://search.example/search_api/web_search"
	searchKey = "made-up-demo-key"

	maxSearchBytes  = 1 << 14
	requestIDDigits = 12

	// A word counts for more in a page's topics than in its title or snippet, and most when it names what the page is for.
	textWeight, topicWeight, kindWeight = 1, 2, 5
)

// listing is a page as the search endpoint knows it.
type listing struct {
	URL     string `json:"Url"`
	Title   string
	Snippet string

	topics string
	// kind holds the words of someone who wants this kind of page. Chinese ones are found anywhere in a query.
	kind string
}

const (
	productKind  = "dimensions dimension size specs spec specifications model identify 尺寸 规格 参数 型号"
	teardownKind = "teardown disassembly inside internals repair mainboard pcb 拆解 拆机 内部 主板"
	similarKind  = "similar alternative alternatives competitor comparable 相似 类似 同类 竞品"
	manualKind   = "manual handbook datasheet instructions 说明书 手册"
)

// index is in the order that a query gets when none of its words is known.
var index = []listing{
	{
		URL: haloURL, Title: "Ondrelle Halo smart speaker: specifications", kind: productKind,
		Snippet: "Sound in every direction from a 15 W driver and two passive radiators, under a woven sleeve with a ring of light.",
		topics:  "round cylinder cylindrical grey gray cloth fabric smart speaker blue light ring",
	},
	{
		URL: spireURL, Title: "Ondrelle Spire smart speaker, Sand | SoundShelf", kind: productKind,
		Snippet: "The slim Ondrelle for narrow shelves. Cloth sleeve, light ring and touch controls. In stock.",
		topics:  "round cylinder cylindrical tall slim cloth fabric smart speaker light ring buy price",
	},
	{
		URL: listingURL, Title: "Ondrelle Halo, Slate, refurbished | Cartloom", kind: productKind,
		Snippet: "Refurbished Ondrelle Halo smart speaker in Slate, tested and boxed with its power adapter. Ships at 1.1 kg. $79.",
		topics:  "used refurbished smart speaker buy price",
	},
	{
		URL: teardownURL, Title: "Ondrelle Halo teardown: eight screws and no glue", kind: teardownKind,
		Snippet: "We open the Halo and measure its driver, its sound chamber and the wall of its case.",
		topics:  "smart speaker parts assembly driver chamber board screws",
	},
	// A dead link without a snippet has nothing to fall back on.
	{URL: threadURL, Title: "Halo mainboard photos and pinout | Solderside", kind: teardownKind, topics: "speaker board"},
	{
		URL: bedsideURL, Title: "Nod bedside story speaker | Tumblewick", kind: similarKind,
		Snippet: "A soft-cornered speaker for bedtime stories, with a night light and one big wooden dial.",
		topics:  "small bedside bedtime story speaker child children kids dial knob volume 床头 故事 儿童",
	},
	{
		URL: radioURL, Title: "Kelvaro Table One review: a radio you can use in the dark", kind: similarKind,
		Snippet: "Walnut, cloth and three knobs. After a month on the bedside table, we hardly miss the app.",
		topics:  "radio bedside wooden retro speaker dial knob volume review 收音机",
	},
	{
		URL: manualURL, Title: "Halo owner's manual", kind: manualKind,
		Snippet: "Placing your Halo, and its technical data.", topics: "support standby base",
	},
}

// rank returns the count pages that share most words with query.
func rank(query string, count int) []listing {
	query = strings.ToLower(query)
	ranked := slices.Clone(index)
	slices.SortStableFunc(ranked, func(a, b listing) int { return cmp.Compare(b.score(query), a.score(query)) })
	return ranked[:max(0, min(count, len(ranked)))]
}

func (l listing) score(query string) int {
	return textWeight*shared(query, l.Title+" "+l.Snippet) + topicWeight*shared(query, l.topics) + kindWeight*shared(query, l.kind)
}

// shared counts the different words of text that query has too.
func shared(query, text string) int {
	asked := latinWords(query)
	known := append(latinWords(strings.ToLower(text)), strings.FieldsFunc(text, notHan)...)
	slices.Sort(known)
	count := 0
	for _, word := range slices.Compact(known) {
		if slices.Contains(asked, word) || (!strings.ContainsFunc(word, notHan) && strings.Contains(query, word)) {
			count++
		}
	}
	return count
}

func notHan(r rune) bool { return !unicode.Is(unicode.Han, r) }

func latinWords(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 || slices.Contains(stopWords, word) })
}

var stopWords = []string{"and", "the", "for", "with", "from", "its", "you", "can"}

// searchReply is a reply in Volc's format.
type searchReply struct {
	ResponseMetadata struct {
		RequestID string       `json:"RequestId"`
		Error     *searchError `json:",omitzero"`
	}
	Result *searchResult
}

type searchError struct {
	CodeN   int
	Message string
}

type searchResult struct {
	ResultCount int
	WebResults  []listing
}

func serveSearch(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Query string
		Count int
	}
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxSearchBytes), &asked)

	var reply searchReply
	reply.ResponseMetadata.RequestID = "demo-" + document.Digest([]byte(asked.Query))[:requestIDDigits]
	switch {
	case r.Header.Get("Authorization") != "Bearer "+searchKey:
		reply.ResponseMetadata.Error = &searchError{700901, "invalid key"}
	case err != nil || asked.Query == "":
		reply.ResponseMetadata.Error = &searchError{10400, "the body must be a JSON object with a Query"}
	default:
		found := rank(asked.Query, asked.Count)
		reply.Result = &searchResult{len(found), found}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, reply)
}
