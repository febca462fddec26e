package document

// Clip returns the first limit characters of text.
func Clip(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset]
		}
		limit--
	}
	return text
}

// Shorten leaves out the middle of a text that has more than limit characters, since titles often differ only at the end.
func Shorten(text string, limit int) string {
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	end := limit / 3
	return string(characters[:limit-end-1]) + "…" + string(characters[len(characters)-end:])
}
