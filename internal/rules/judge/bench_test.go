package judge_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/refleet/tasks/evidence"
)

// prose returns size bytes of a shop page in Chinese or English.
func prose(size int, chinese bool) string {
	words := strings.Fields("the speaker has a clear sound, and its battery lasts 12 hours. Size weight 40 mm driver it’s with for of")
	space := " "
	if chinese {
		words, space = strings.Fields("这款 音箱 的 声音 清晰， 电池 续航 12 小时。 产品 尺寸： 重量 （含底座） 喇叭 支持 蓝牙 连接 手机"), ""
	}
	random := rand.New(rand.NewPCG(uint64(size), 1))
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(pick(random, words...) + space)
		if random.IntN(12) == 0 {
			text.WriteString("\n")
		}
	}
	return text.String()
}

// variedCuts has "18 × 215 mm" all through it, each time cut from another number.
func variedCuts(size int) string {
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		fmt.Fprintf(&text, "%d18 × 215 mm ", i)
	}
	return text.String()
}

// BenchmarkFinalize judges 6 candidates and 12 specs against twelve pages of 1 MB, and of 10 MB.
func BenchmarkFinalize(b *testing.B) {
	const size = "Size 18 × 215 mm"
	long := func(chinese bool) string { return strings.ToValidUTF8(prose(700, chinese)[:480], "") + size }
	for _, c := range []struct {
		name   string
		page   func(bytes int) string
		quote  string
		passes bool
	}{
		{"passes/en", func(n int) string { return prose(n, false) + long(false) }, long(false), true},
		{"passes/zh", func(n int) string { return prose(n, true) + long(true) }, long(true), true},
		{"misses/en", func(n int) string { return prose(n, false) }, long(false), false},
		{"misses/zh", func(n int) string { return prose(n, true) }, long(true), false},
		{"repeated/passes", func(n int) string { return strings.Repeat("18x215mm. ", n/10) }, "18x215mm", true},
		{"repeated/cut", func(n int) string { return strings.Repeat("118x215mm ", n/10) }, "18x215mm", false},
		{"repeated/misses", func(n int) string { return strings.Repeat("1 ", n/2) }, strings.Repeat("1 ", 249) + "2", false},
		{"repeated/overlapping", func(n int) string { return strings.Repeat("1 ", n/2) }, strings.Repeat("1 ", 250), false},
		{"varied/cut", variedCuts, "18 × 215 mm", false},
	} {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", c.name, megabytes), func(b *testing.B) {
				r, judgement, text := collect(), choosing("p1"), c.page(megabytes<<20)
				for i := range 12 {
					id := fmt.Sprintf("p%d", i+1)
					r.add(evidence.KindCandidate, text)
					judgement.Specs = append(judgement.Specs, evidence.Spec{Title: "Size", Value: "1.8 cm", Quote: evidence.Quote{PageID: id, Text: c.quote}})
					if i < 6 {
						judgement.Identity.Candidates = append(judgement.Identity.Candidates, candidate(id, "A", c.quote, &evidence.Dimensions{Width: 18, Height: 215}))
					}
				}
				b.ReportAllocs()
				for b.Loop() {
					if _, err := r.finalize(judgement); (err == nil) != c.passes {
						b.Fatalf("passes should be %v: %v", c.passes, err)
					}
				}
			})
		}
	}
}
