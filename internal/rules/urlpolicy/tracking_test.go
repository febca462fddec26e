package urlpolicy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/urlpolicy"
)

func TestTrackingParametersAreNoPartOfAPagesKey(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		"?UTM_Medium=a&gclid=b#top":     "",
		"?spm=a1.b2&":                   "",
		"?b=%2F&fbclid=x&a=1+2&pd_rd_w": "?b=%2F&a=1+2",
		"?ref=T17&id=utm_source&sku=":   "?ref=T17&id=utm_source&sku=",
		"?utmost=1&&x":                  "?utmost=1&&x",
	} {
		key := urlpolicy.Key("https://shop.example/jug" + query)
		assert.Equal(t, "https://shop.example/jug"+want, key, query)
		assert.Equal(t, key, urlpolicy.Key(key), query)
	}
}
