package doctor

import (
	"context"

	"example.com/refleet/internal/web/browser"
)

const withoutBrowser = "so pages that need JavaScript are read without it"

// browser starts this machine's browser, and loads no page. A fleet's browsers are its workers' to vouch for.
func (e examination) browser(ctx context.Context) []Finding {
	const check = "browser"
	if e.Browser.Program == "" && e.Embedded() {
		return []Finding{found(check, OK, "REFLEET_BROWSER is not set, %s", withoutBrowser)}
	} else if e.Browser.Program == "" {
		return nil
	}
	tried := browser.New(e.Browser)
	defer tried.Close()
	switch version, err := tried.Start(ctx); {
	case err != nil:
		return []Finding{found(check, Problem, "%v", err).mend("Set REFLEET_BROWSER to a Chromium or headless shell that runs here, or unset it; see docs/browser.md.")}
	case e.Browser.NoSandbox:
		return []Finding{found(check, Warning, "%s runs, without its sandbox", version).mend(
			"Run as a user other than root, with user namespaces allowed, and unset REFLEET_BROWSER_SANDBOX.")}
	default:
		return []Finding{found(check, OK, "%s runs in its sandbox", version)}
	}
}

// undrawn reports a render queue that stands still. No job waits for it.
func undrawn(check string, paused bool) Finding {
	if paused {
		return found(check, Warning, "the render queue is paused, %s", withoutBrowser).mend("Resume it on any worker's /queues/ page.")
	}
	return found(check, OK, "no worker has a browser, %s", withoutBrowser)
}
