package page

import (
	"bytes"
	"encoding/csv"

	"example.com/refleet/internal/read/layout"
)

// separators are tried in this order. Where a comma is the decimal mark, a spreadsheet saves semicolons.
const separators = "\t;,"

// fromCSV makes a table of separated values. Its first rows show which separator it has.
func fromCSV(data []byte) Document {
	if hint, rest, _ := bytes.Cut(data, []byte("\n")); bytes.HasPrefix(hint, []byte("sep=")) {
		data = rest // a note to Excel
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	separator, most := ',', 0
	for _, candidate := range separators {
		if rows := partedRows(data, candidate); rows > most {
			separator, most = candidate, rows
		}
	}
	var b layout.Builder
	b.OpenTable()
	for rows := csvReader(data, separator); ; b.EndRow() {
		row, err := rows.Read()
		if err != nil { // with lazy quotes, only the end
			return FromLayout("", &b)
		}
		for _, value := range row {
			b.Cell(false, 1, 1)
			b.WriteLines([]byte(value))
		}
	}
}

// partedRows counts those among the first rows that a separator parts.
func partedRows(data []byte, separator rune) (parted int) {
	const sample = 20
	rows := csvReader(data[:min(len(data), 64<<10)], separator)
	for range sample {
		if row, _ := rows.Read(); len(row) > 1 {
			parted++
		}
	}
	return parted
}

func csvReader(data []byte, separator rune) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(data))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.ReuseRecord = separator, -1, true, true
	rows.TrimLeadingSpace = separator != '\t'
	return rows
}
