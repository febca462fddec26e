package svg

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

const separators = " \t\r\n,"

// cutNumber returns the number at the start of text. Numbers need no separator where none is needed: "1.5.5-2" is three.
func cutNumber(text string) (number float64, rest string, ok bool) {
	text = strings.TrimLeft(text, separators)
	end := 0
	skip := func(chars string, most int) bool {
		start := end
		for end < len(text) && end-start < most && strings.IndexByte(chars, text[end]) >= 0 {
			end++
		}
		return end > start
	}
	const digits = "0123456789"
	skip("+-", 1)
	skip(digits, len(text))
	skip(".", 1)
	skip(digits, len(text))
	if mantissa := end; skip("eE", 1) {
		if skip("+-", 1); !skip(digits, len(text)) {
			end = mantissa
		}
	}
	number, err := strconv.ParseFloat(text[:end], 64)
	return number, text[end:], err == nil
}

func parseNumbers(text string) (numbers []float64, err error) {
	for rest := text; strings.TrimLeft(rest, separators) != ""; {
		number, after, ok := cutNumber(rest)
		if !ok {
			return nil, fmt.Errorf("it has %q where numbers belong", text)
		}
		numbers, rest = append(numbers, number), after
	}
	return numbers, nil
}

var pixelsPerUnit = map[string]float64{"": 1, "px": 1, "pt": 96.0 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}

// parseLength returns a length in user units. A percentage is of whole.
func parseLength(text string, whole float64) (float64, error) {
	number, unit, ok := cutNumber(text)
	if ok && unit == "%" {
		return number * whole / 100, nil
	}
	if !ok || pixelsPerUnit[unit] == 0 {
		return 0, fmt.Errorf("it uses the length %q", text)
	}
	return number * pixelsPerUnit[unit], nil
}

// colour is red, green, blue and alpha, from 0 to 1 and not premultiplied.
type colour [4]float64

func parseColour(text string) (colour, error) {
	text = strings.ToLower(text)
	if named, ok := colornames.Map[text]; ok {
		return colour{float64(named.R) / 255, float64(named.G) / 255, float64(named.B) / 255, 1}, nil
	}
	c, ok := colour{}, text == "transparent"
	if digits, isHex := strings.CutPrefix(text, "#"); isHex {
		c, ok = hexColour(digits)
	} else if name, arguments, _ := strings.Cut(strings.TrimSuffix(text, ")"), "("); name == "rgb" || name == "rgba" {
		c, ok = rgbColour(arguments)
	}
	if !ok {
		return c, fmt.Errorf("it uses the colour %q", text)
	}
	return c, nil
}

func hexColour(digits string) (colour, bool) {
	if len(digits) <= 4 {
		var doubled []byte
		for _, digit := range []byte(digits) {
			doubled = append(doubled, digit, digit)
		}
		digits = string(doubled)
	}
	c := colour{3: 1}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) < 3 || len(channels) > 4 {
		return c, false
	}
	for i, channel := range channels {
		c[i] = float64(channel) / 255
	}
	return c, true
}

func rgbColour(arguments string) (colour, bool) {
	c := colour{3: 1}
	channels := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune(separators+"/", r) })
	if len(channels) < 3 || len(channels) > 4 {
		return c, false
	}
	for i, channel := range channels {
		whole := colour{255, 255, 255, 1}[i]
		level, err := parseLength(channel, whole)
		if err != nil {
			return c, false
		}
		c[i] = unit(level / whole)
	}
	return c, true
}

// unit clamps v to the range from 0 to 1.
func unit(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return min(max(v, 0), 1)
}
