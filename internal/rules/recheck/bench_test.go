package recheck_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/refleet/internal/rules/recheck"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// BenchmarkCheck follows a size, a weight, a time and a value in words on a page of 1 MB, and of 10 MB, that has been
// edited above them.
func BenchmarkCheck(b *testing.B) {
	const specs = "Size: 92 × 92 × 141 mm\nWeight: 640 g\nBattery life: 14 hours\nFinish: linen\n"
	judgement := sized("Verrin Orb", "Size: 92 × 92 × 141 mm", orb)
	for _, spec := range [][2]string{{"Weight", "640 g"}, {"Battery life", "14 hours"}, {"Finish", "linen"}} {
		judgement.Specs = append(judgement.Specs, valued(spec[0], spec[1], spec[0]+": "+spec[1]).Specs...)
	}
	for _, kind := range []struct{ name, piece string }{
		{"prose", "The lamp gives a warm light, and has been made in the same way since %d.\n"},
		{"list", "Spare shade %[1]d: 40 × %[1]d mm, weight %[1]d g, finish oak\n"},
		{"table", "Shade %[1]d\t40 × %[1]d mm\t%[1]d g\n"},
		{"one-line", "Shade %[1]d has an oak finish; it is 40 × %[1]d mm. "},
	} {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", kind.name, megabytes), func(b *testing.B) {
				var filler strings.Builder
				for i := 0; filler.Len() < megabytes<<20; i++ {
					fmt.Fprintf(&filler, kind.piece, 1000+i%5000)
				}
				text := filler.String() + "\nVerrin Orb\n" + specs
				b.ReportAllocs()
				for b.Loop() {
					then, now := recheck.NewPage(evidence.Page{}, shape.Page{Text: text}), recheck.NewPage(evidence.Page{}, shape.Page{Text: "On sale\n" + text})
					for _, claim := range recheck.Claims(&judgement) {
						if result := claim.Check(then, now); result.Status != evidence.ClaimHolds {
							b.Errorf("%s: %s", result.Title, brief(result))
						}
					}
				}
			})
		}
	}
}
