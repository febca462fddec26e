package sheet_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/internal/testkit"
)

const filler = "The lamp gives a warm light, and has been made in the same way since 1962.\n"

func TestASizeIsReadWholeWhereverItStands(t *testing.T) {
	t.Parallel()
	for padding := 3990; padding < 4110; padding += 3 {
		s := sheet.New(shape.Page{Text: strings.Repeat(filler, 60)[:padding] + "\nPackage details\nWidth: 20 cm\nHeight: 40 cm\nWeight: 2 kg\n"})
		var read []string
		for st := range s.Measures(0) {
			if read = append(read, fmt.Sprint(s.Owner(st, sheet.Name{}).Of, " ", st.Label, " ", &st.Quantities[0])); st.Size != nil {
				assert.Equal(t, 2, st.Size.Sides())
			}
		}
		assert.Equal(t, []string{"package Width 20 cm", "package Height 40 cm", "package Weight 2 kg"}, read, padding)
	}
}

func TestAnyTextIsReadWithinItsBounds(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	parts := strings.Split("1¦20¦1.600¦ ¦ ¦\n¦\t¦|¦x¦×¦(¦)¦:¦,¦.¦/¦-¦'¦\"¦mm¦m¦ft¦kg¦W¦H¦T¦Model¦Size¦Height¦Package¦seat¦not¦with¦Nord¦高¦米¦㎜¦ส¦ซม¦½¦~~¦¹¦höhe", "¦")
	random, name := rand.New(rand.NewPCG(1, 1)), sheet.NameOf("Nord 20")
	for range 3000 {
		var text strings.Builder
		for range 40 {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		whole := sheet.Span{End: text.Len()}
		require.NotPanics(t, func() {
			s := sheet.New(shape.Page{Text: text.String()})
			for st := range s.Statements(whole) {
				require.True(t, whole.Holds(st.Span) && whole.Holds(st.LabelAt) && st.Start < st.End, "%q", text.String())
				require.Equal(t, st.Kind() == quantity.Distance, st.Size != nil)
				s.Owner(st, name)
				s.LabelOf(st, &st.Quantities[0])
			}
			s.Words(whole)
		}, "%q", text.String())
	}
}

// BenchmarkMeasures lists those of a page of 1 MB.
func BenchmarkMeasures(b *testing.B) {
	for name, text := range map[string]string{
		"prose": strings.Repeat(filler, 1<<20/len(filler)) + "Size: 12 x 30 cm\n",
		"sizes": strings.Repeat("Width: 20 cm\nHeight: 40 cm\n"+filler, 1<<20/(len(filler)+27)),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				require.NotEmpty(b, slices.Collect(sheet.New(shape.Page{Text: text}).Measures(0)))
			}
		})
	}
}
