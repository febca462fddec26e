//go:build !race

package picture

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/testkit"
)

// A photo's converted bytes are in its request's plan id, so other bytes would pay for the same searches again. The
// digests are those of release 330e3f2, and are never regenerated: a decoder, the resizer or deflate must keep to them.
func TestAPhotoConvertsToTheBytesThatItAlwaysHas(t *testing.T) {
	t.Parallel()
	const pinned = "testdata/pinned"
	for list, folder := range map[string]func(*testing.T) string{
		"digests.txt": func(*testing.T) string { return pinned },
		"corpus-digests.txt": func(t *testing.T) string {
			testkit.Slow(t)
			return testkit.Corpus(t, "images")
		},
	} {
		lines, err := os.ReadFile(filepath.Join(pinned, list))
		require.NoError(t, err)
		for line := range strings.Lines(string(lines)) {
			digest, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				file, err := os.ReadFile(filepath.Join(folder(t), name))
				require.NoError(t, err)
				png, err := Photo(t.Context(), file)
				require.NoError(t, err)
				assert.Equal(t, digest, document.Digest(png))
			})
		}
	}
}
