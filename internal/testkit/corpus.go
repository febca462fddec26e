// Package testkit gives tests what they need from outside the process: the corpus, and servers of their own.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Missing skips a test for want of something outside Go. With REFLEET_TEST_STRICT set, as in CI, it fails instead.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("REFLEET_TEST_STRICT") != "" {
		tb.Fatalf("REFLEET_TEST_STRICT is set and this test needs %s", what)
	}
	tb.Skipf("this test needs %s", what)
}

// Slow skips a test under -short. Whatever starts a real server, builds a program or reads the corpus calls it.
func Slow(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("too slow for -short")
	}
}

// root is found before any test can leave its package's folder.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Root returns the folder that holds go.mod.
func Root() string { return root }

// Corpus returns the path of a file or folder in the corpus of real pages and images, which lives outside the
// repository: in $REFLEET_CORPUS, or else in ../shared/corpus.
func Corpus(tb testing.TB, elem ...string) string {
	tb.Helper()
	Slow(tb)
	dir := os.Getenv("REFLEET_CORPUS")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "corpus")
	}
	if _, err := os.Stat(dir); err != nil {
		Missing(tb, "the corpus (set REFLEET_CORPUS to its folder)")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// CorpusFile returns the bytes of a corpus file.
func CorpusFile(tb testing.TB, elem ...string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Corpus(tb, elem...))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}
