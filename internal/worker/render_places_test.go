package worker_test

import (
	"context"
	"crypto/x509"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/internal/web/fetch"
)

// fillSite does what a page with many requests does: it keeps them open until one has waited in vain for a place, and returns
// that one's error.
func (f *troubled) fillSite(ctx context.Context, url string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(f.Settings.Roots)
	network := fetch.New(fetch.Config{Policy: urlpolicy.Policy{Allow: f.Settings.Client.AllowNetworks}, RootCAs: roots})
	defer network.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	for err == nil {
		var response *http.Response
		if response, err = network.RoundTrip(request); err == nil {
			defer response.Body.Close()
		}
	}
	return err
}

// The wait for a place is longer than the time that a search's result has in the browser.
func TestADrawingThatWaitsForAPlaceIsNoStraggler(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	var drawings atomic.Int32
	f.startRenderer(func(ctx context.Context, url string) (browser.Page, error) {
		if drawings.Add(1) > 1 {
			return drawnAs(url, "<p>Height 310 mm"), nil
		}
		err := f.fillSite(ctx, url)
		assert.ErrorAs(t, err, new(queue.SiteFull))
		return browser.Page{}, err
	})
	doc := f.collect(f.finding(f.Web.Page("/lamp", shell), f.Web.Page("/static", "<p>"+fakeweb.Size)))
	assert.Equal(t, []string{"rendered", ""}, marks(doc))
}

func TestAPageThatFillsItsOwnSiteStartsOverOnlyTwice(t *testing.T) {
	f := newTroubled(t)
	f.startReader(true)
	var drawings atomic.Int32
	f.startRenderer(func(ctx context.Context, url string) (browser.Page, error) {
		if drawings.Add(1) <= 2 { // What fillSite would return, without its wait.
			return browser.Page{}, queue.SiteFull{Site: urlpolicy.Site(url)}
		}
		assert.ErrorIs(t, f.fillSite(ctx, url), fetch.ErrNoPlace, "only the one request fails")
		return drawnAs(url, "<p>Height 310 mm"), nil
	})
	assert.Equal(t, []string{"rendered"}, marks(f.collect(linking(f.Web.Page("/lamp", shell)))))
	assert.EqualValues(t, 3, drawings.Load())
}
