// Command notices prints THIRD-PARTY-NOTICES.txt: the licence files of Go and of each module that the programs link.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

const preface = `Third-party notices

The programs worker and enqueue, built for Linux, hold code from Go and from the modules below. Each text is a file that
the module ships beside the linked code or in a folder above it. To make this file again, at the repository's root:

    go run ./deploy/notices > THIRD-PARTY-NOTICES.txt

The modules ship no licence file for these, which they embed, so none is here: PDFium and the libraries inside it
(github.com/klippa-app/go-pdfium), libyuv (github.com/gen2brain/avif) and the Public Suffix List (golang.org/x/net).
Through PDFium, this software is based in part on the work of the FreeType Team and of the Independent JPEG Group.
`

func main() {
	text, err := notices()
	if err == nil {
		_, err = io.WriteString(os.Stdout, text)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// notices gives a text that several files share once, and refers to it afterwards.
func notices() (string, error) {
	modules, err := linked()
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString(preface)
	firstIn := map[string]string{}
	for _, m := range modules {
		if len(m.notices) == 0 {
			return "", fmt.Errorf("%s ships no licence", m.name)
		}
		fmt.Fprintf(&out, "\n%s\n%s\n%[1]s\n", strings.Repeat("=", 80), m.name)
		for _, wasm := range m.bareWasm {
			fmt.Fprintf(&out, "\nThis module embeds the WebAssembly %s,\nand ships NO licence file for the code inside it.\n", wasm)
		}
		for _, file := range m.notices {
			text, err := m.read(file)
			if err != nil {
				return "", err
			}
			if first, seen := firstIn[text]; seen {
				text = "The same text as " + first + ", above."
			} else {
				firstIn[text] = file + " of " + m.name
			}
			fmt.Fprintf(&out, "\n--- %s ---\n\n%s\n", file, text)
		}
	}
	return out.String(), nil
}
