package app

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adrg/xdg"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/state/quota"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker"
	"example.com/refleet/internal/worker/webhook"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// Settings is the environment, checked. docs/settings.md describes each variable.
type Settings struct {
	// Client has no RedisURL in the embedded mode.
	Client  client.Config
	DataDir string
	// Search has a key only in a process that may send searches.
	Search            search.Config
	SearchesPerSecond float64
	Daily             quota.Limits
	DNSServers        []netip.AddrPort
	Proxy             *fetch.Proxy
	ObeyRobots        bool
	SiteConcurrency   int
	Converter         string
	Token             string
	Webhook           webhook.Endpoint
	Traces            Traces
	// Browser has no Program unless there is one.
	Browser browser.Config
	// Roots is the PEM of more roots to trust. Go itself reads SSL_CERT_FILE on some systems only.
	Roots []byte
	// LogLevel is zerolog.NoLevel unless it was set.
	LogLevel zerolog.Level
}

// Embedded reports whether the process is its own fleet.
func (s Settings) Embedded() bool { return s.Client.RedisURL == "" }

// Override returns getenv with some values replaced. An empty one hides a variable.
func Override(getenv func(string) string, values map[string]string) func(string) string {
	return func(name string) string {
		if value, overridden := values[name]; overridden {
			return value
		}
		return getenv(name)
	}
}

// ForDemo hides what would let the demo reach a fleet, pay for a search, trust another web or start a browser.
func ForDemo(getenv func(string) string) func(string) string {
	return Override(getenv, map[string]string{"REDIS_URL": "", "WEB_SEARCH_API_KEY": "", "SSL_CERT_FILE": "", "REFLEET_BROWSER": ""})
}

// Load reads the settings through getenv. The search key is read only if withKey is set, or in the embedded mode. A
// CodeConfig error holds BadSettings.
func Load(getenv func(string) string, withKey bool) (Settings, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	s := Settings{
		DataDir:   cmp.Or(getenv("REFLEET_DATA_DIR"), filepath.Join(xdg.DataHome, "refleet")),
		Search:    search.Config{Provider: get("WEB_SEARCH_PROVIDER"), Endpoint: get("WEB_SEARCH_ENDPOINT")},
		Converter: get("ABELIEN_REFERENCE_IMAGE_CONVERTER"), Token: get("REFLEET_TOKEN"), Traces: readTraces(get),
	}
	var bad BadSettings
	note := bad.add

	var err error
	s.Client, err = client.ConfigFromEnv(getenv)
	note("", err)
	if withKey || s.Embedded() {
		s.Search.Key = get("WEB_SEARCH_API_KEY")
	}
	provider, err := search.New(s.Search)
	note("", err)
	_, err = picture.New(s.Converter)
	note("ABELIEN_REFERENCE_IMAGE_CONVERTER", err)
	s.SearchesPerSecond, err = parseRate(get("WEB_SEARCH_QPS"))
	note("WEB_SEARCH_QPS", err)
	if s.SearchesPerSecond == 0 && provider != nil {
		s.SearchesPerSecond = provider.DefaultRate()
	}
	s.Daily.Fleet, err = parseLimit(get("WEB_SEARCH_DAILY_LIMIT"))
	note("WEB_SEARCH_DAILY_LIMIT", err)
	s.Daily.Scope, err = parseLimit(get("WEB_SEARCH_SCOPE_DAILY_LIMIT"))
	note("WEB_SEARCH_SCOPE_DAILY_LIMIT", err)
	s.DNSServers, err = parseServers(get("REFLEET_DNS_SERVERS"))
	note("REFLEET_DNS_SERVERS", err)
	s.Proxy, err = fetch.ParseProxy(get("REFLEET_PROXY"))
	note("REFLEET_PROXY", err)
	s.ObeyRobots, err = parseSwitch(get("REFLEET_ROBOTS"), "ignore", "obey")
	note("REFLEET_ROBOTS", err)
	if s.Browser.Program = get("REFLEET_BROWSER"); s.Browser.Program != "" {
		_, err = exec.LookPath(s.Browser.Program)
		note("REFLEET_BROWSER", err)
	}
	s.Browser.NoSandbox, err = parseSwitch(get("REFLEET_BROWSER_SANDBOX"), "on", "off")
	note("REFLEET_BROWSER_SANDBOX", err)
	s.SiteConcurrency, err = parseSiteConcurrency(get("REFLEET_SITE_CONCURRENCY"))
	note("REFLEET_SITE_CONCURRENCY", err)
	s.Webhook, err = webhook.ParseEndpoint(get("REFLEET_WEBHOOK_URL"), get("REFLEET_WEBHOOK_SECRET"))
	note("", err)
	s.Roots, err = readRoots(getenv("SSL_CERT_FILE"))
	note("SSL_CERT_FILE", err)
	if s.LogLevel, err = zerolog.ParseLevel(get("REFLEET_LOG_LEVEL")); err != nil {
		note("REFLEET_LOG_LEVEL", errors.New("must be debug, info, warn, error or disabled"))
	}
	if len(bad) > 0 {
		return s, evidence.Errorf(evidence.CodeConfig, "%w", bad)
	}
	return s, nil
}

// readRoots parses only up to the first sound certificate: a system's bundle has a hundred or more, and most commands
// need none.
func readRoots(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	roots, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for block, rest := pem.Decode(roots); block != nil; block, rest = pem.Decode(rest) {
		if x509.NewCertPool().AppendCertsFromPEM(pem.EncodeToMemory(block)) {
			return roots, nil
		}
	}
	return nil, fmt.Errorf("%s holds no PEM certificate", path)
}

// parseSwitch reports whether text is the other word, and not the usual one or empty.
func parseSwitch(text, usual, other string) (bool, error) {
	if text != "" && !strings.EqualFold(text, usual) && !strings.EqualFold(text, other) {
		return false, fmt.Errorf("%q is neither %s nor %s", text, usual, other)
	}
	return strings.EqualFold(text, other), nil
}

func parseRate(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(rate) || rate < 0.001 || rate > 1e9 {
		return 0, fmt.Errorf("%q is not a number of searches a second, such as 5 or 0.5", text)
	}
	return rate, nil
}

func parseLimit(text string) (*int, error) {
	if text == "" {
		return nil, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 0 {
		return nil, fmt.Errorf("%q is not a whole number of searches a day", text)
	}
	return &limit, nil
}

func parseSiteConcurrency(text string) (int, error) {
	if text == "" {
		return worker.DefaultSiteConcurrency, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return 0, fmt.Errorf("%q is not a whole number of requests at once, of 1 or more", text)
	}
	return limit, nil
}

func parseServers(list string) ([]netip.AddrPort, error) {
	var servers []netip.AddrPort
	for _, text := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		server, err := netip.ParseAddrPort(text)
		if addr, bareErr := netip.ParseAddr(strings.Trim(text, "[]")); bareErr == nil {
			server, err = netip.AddrPortFrom(addr, 53), nil
		}
		if err != nil || server.Port() == 0 {
			return nil, fmt.Errorf("%q is not an IP address with an optional port, such as 192.0.2.53 or [2001:db8::53]:5353", text)
		}
		servers = append(servers, server)
	}
	return servers, nil
}
