package judge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// sheet is a generated line of a spec sheet in its page, and the size that it gives.
type sheet struct {
	page, line           string
	width, height, depth float64
	labelled             bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func generate(random *rand.Rand) sheet {
	type unit struct {
		name        string
		millimetres float64
	}
	u := pick(random, unit{"mm", 1}, unit{"MM", 1}, unit{"毫米", 1}, unit{"㎜", 1}, unit{"cm", 10}, unit{"厘米", 10},
		unit{"in", 25.4}, unit{"inches", 25.4}, unit{`"`, 25.4}, unit{"″", 25.4}, unit{"英寸", 25.4})
	point, space := pick(random, ".", ".", ","), pick(random, "", " ", "\u00a0")
	joiner := pick(random, "×", " × ", "x", " x ", " X ", "*", " ✕ ", "✖", " by ")
	names := pick(random, []string{"W", "H", "D"}, []string{"B", "H", "T"}, []string{"宽", "高", "深"})

	// The three lie in bands that no tolerance and no change of unit can bridge.
	var numbers [3]string
	var lengths [3]float64
	for axis, band := range random.Perm(3) {
		value := float64([]int{1100, 1400, 1750}[band]+random.IntN(200)) / pick(random, 100.0, 10.0)
		numbers[axis] = strings.Replace(strconv.FormatFloat(value, 'f', -1, 64), ".", point, 1)
		lengths[axis] = value * u.millimetres
	}
	order := random.Perm(3)
	each := func(format func(axis int) string, joiner string) string {
		return format(order[0]) + joiner + format(order[1]) + joiner + format(order[2])
	}
	bare, legend := each(func(a int) string { return numbers[a] }, joiner), each(func(a int) string { return names[a] }, joiner)
	forms := []string{
		bare + space + u.name,
		each(func(a int) string { return numbers[a] + space + u.name }, " "+strings.TrimSpace(joiner)+" "),
		"(" + u.name + ")：" + bare,
		each(func(a int) string { return names[a] + numbers[a] }, joiner) + space + u.name,
		each(func(a int) string { return numbers[a] + "(" + names[a] + ")" }, joiner) + space + u.name,
		each(func(a int) string { return numbers[a] + space + u.name + " " + names[a] }, " "+strings.TrimSpace(joiner)+" "),
		each(func(a int) string {
			return []string{"Width", "Height", "Depth"}[a] + ": " + numbers[a] + space + u.name
		}, pick(random, "\n", ", ", " ")),
		"(" + legend + "): " + bare + space + u.name,
		bare + space + u.name + " (" + legend + ")",
		legend + " (" + u.name + ")\n" + bare,
	}
	const firstLabelled = 3
	form := random.IntN(len(forms))
	line := pick(random, "Size ", "产品尺寸 ", "Maße\n") + forms[form]
	page := pick(random, "", "Model 7\n", "重量 1187 g，", "5 in 1 charger. ") + line +
		pick(random, "", "\nIn stock", "\n1 year", "，重量 1187 g。", "; 2000 mAh", "\nWeight 2 kg")
	return sheet{page, line, lengths[0], lengths[1], lengths[2], form >= firstLabelled}
}

func forSheets(t *testing.T, seed uint64, count int, test func(*rand.Rand, sheet, *research)) {
	t.Parallel()
	random := rand.New(rand.NewPCG(seed, 1))
	for range count {
		s := generate(random)
		test(random, s, collect(s.page))
	}
}

func TestAnHonestClaimAlwaysPasses(t *testing.T) {
	forSheets(t, 1, 600, func(random *rand.Rand, s sheet, r *research) {
		within := 1 + (random.Float64()-0.5)*0.0039
		require.Empty(t, r.failures(t, sized(pick(random, respellings(s.line)...), s.width*within, s.height*within, s.depth)), s.page)
		require.Empty(t, r.failures(t, valued(s.line, fmt.Sprintf("%.2f × %.2f mm", s.width, s.height))), s.page)
	})
}

func TestAFalseClaimNeverPasses(t *testing.T) {
	forSheets(t, 2, 300, func(random *rand.Rand, s sheet, r *research) {
		beyond := s.height + pick(random, -1.0, 1.0)*max(s.height*0.00202, 0.051)
		require.NotEmpty(t, r.failures(t, sized(s.line, s.width, beyond, 0)), "beyond the tolerance: %s", s.page)
		require.NotEmpty(t, r.failures(t, sized(s.line, s.width/25.4/10, s.height, 0)), "another unit: %s", s.page)
		require.NotEmpty(t, r.failures(t, valued(s.line, fmt.Sprintf("%.2f %s", s.height, pick(random, "m", "g", "mAh", "mm²")))), s.page)
		swapped := r.failures(t, sized(s.line, s.height, pick(random, s.width, s.depth), 0))
		require.Equal(t, s.labelled, len(swapped) > 0, "swapped height: %s", s.page)
	})
}

// A cut quote is offered every length that its own digits could be taken for. Only those of the page may pass.
func TestNoCutProvesWhatThePageDoesNotShow(t *testing.T) {
	forSheets(t, 3, 120, func(random *rand.Rand, s sheet, r *research) {
		line := []rune(s.line)
		start := random.IntN(len(line) - 8)
		quote := string(line[start : start+8+random.IntN(len(line)-start-7)])
		shown := []float64{s.width, s.depth, s.height}
		if s.labelled {
			shown = shown[2:]
		}
		for digits := range strings.FieldsFuncSeq(strings.ReplaceAll(quote, ",", "."), func(r rune) bool { return !strings.ContainsRune("0123456789.", r) }) {
			value, _ := strconv.ParseFloat(digits, 64)
			for _, unit := range []float64{1, 10, 25.4, 1000} {
				claimed := value * unit
				if !slices.ContainsFunc(shown, func(length float64) bool { return max(length/claimed, claimed/length) < 1.005 }) {
					require.NotEmpty(t, r.failures(t, sized(quote, claimed, claimed, 0)), "%v mm from %q in %q", claimed, quote, s.page)
				}
			}
		}
	})
}
