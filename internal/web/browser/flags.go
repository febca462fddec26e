package browser

import (
	"slices"
	"strings"

	"example.com/refleet/internal/web/fetch"
)

// sealed leaves a context's own proxy as the only way out.
var sealed = []string{
	// What belongs to no read goes to a proxy that does not exist. Loopback would otherwise pass any proxy by.
	"--proxy-server=http://nowhere.invalid", "--proxy-bypass-list=" + noBypass,
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	// No proxy carries UDP. The headless shell reads the first policy, and full Chromium the second.
	"--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--block-new-web-contents", "--deny-permission-prompts",
}

const noBypass = "<-loopback>"

// spare turns off what draws no text.
var spare = []string{
	"--blink-settings=imagesEnabled=false", "--disable-remote-fonts", "--mute-audio", "--autoplay-policy=user-gesture-required",
	"--disable-gpu", "--disable-3d-apis", "--disable-software-rasterizer",
	"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--password-store=basic", "--use-mock-keychain",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--disable-default-apps",
	"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-field-trial-config",
	"--disable-features=" + strings.Join([]string{
		// These two speak multicast on the local network.
		"WebRtcHideLocalIpsWithMdns", "MediaRouter",
		"Translate", "OptimizationHints", "AutofillServerCommunication", "BackForwardCache", "PaintHolding",
		"NetworkTimeServiceQuerying", "PreconnectToSearch", "HttpsUpgrades",
		// Full Chromium would draw each window's address bar in one more process.
		"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "AimEnabled", "PreloadTopChromeWebUI", "InitialWebUI", "LensOverlay",
		// A context has one page, which needs no spare process and no second frame.
		"SpareRendererForSitePerProcess", "RenderDocument", "ProactivelySwapBrowsingInstance",
	}, ","),
}

// unthrottled has every tab run as if it were in front.
var unthrottled = []string{
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor",
}

const noSandbox = "--no-sandbox"

func flags(config Config, profile string, gateway *identity) []string {
	all := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile, "--disable-dev-shm-usage",
		// The browser owns up to what it is.
		"--enable-automation", "--user-agent=" + fetch.UserAgent,
		// This trusts the gateway's key alone. Sites' certificates are verified beyond the gateway.
		"--ignore-certificate-errors-spki-list=" + gateway.pin,
		"--js-flags=--max-old-space-size=" + maxHeapMB,
	}
	if config.NoSandbox {
		all = append(all, noSandbox)
	}
	return slices.Concat(all, sealed, spare, unthrottled)
}
