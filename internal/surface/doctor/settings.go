package doctor

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/refleet/internal/app"
)

// minSecretLength keeps a password such as "a" from blotting out the report, and so from being spelled out by it.
const minSecretLength = 4

func (e examination) get(name string) string { return strings.TrimSpace(e.getenv(name)) }

// settings makes a finding of each bad setting. bad is app.Load's error, which has them all, each under its name.
func (e examination) settings(bad error) []Finding {
	messages, _ := errors.AsType[app.BadSettings](bad)
	var findings []Finding
	for _, message := range messages {
		findings = append(findings, found("settings", Problem, "%s", message).mend("Correct the variable; docs/settings.md describes each one."))
	}
	if len(findings) == 0 {
		findings = append(findings, found("settings", OK, "every setting is well formed"))
	}
	// The AWS variables are not counted: other programs read them too.
	if e.Embedded() && cmp.Or(e.get("S3_ENDPOINT"), e.get("S3_BUCKET")) != "" {
		findings = append(findings, found("settings.mode", Problem,
			"an S3 store is named but REDIS_URL is not set, so it is ignored: jobs run in this process and are kept in %s", e.DataDir,
		).mend("Set REDIS_URL to use the fleet, or unset S3_ENDPOINT and S3_BUCKET."))
	}
	return findings
}

// traces is silent unless they were asked for. It sends the collector nothing.
func (e examination) traces() []Finding {
	const check = "settings.traces"
	switch {
	case e.Traces.Problem != nil:
		return []Finding{found(check, Warning, "traces are off: %v", e.Traces.Problem).mend("Correct the variable; see docs/tracing.md.")}
	case e.Traces.URL != "":
		return []Finding{found(check, OK, "traces are on; the collector was not tried")}
	}
	return nil
}

// redactor removes every secret of the environment from a message, which may quote a server or a misplaced value.
func (e examination) redactor() *strings.Replacer {
	var secrets []string
	for _, name := range []string{"WEB_SEARCH_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "REFLEET_TOKEN"} {
		secrets = append(secrets, e.get(name))
	}
	for _, name := range []string{"REDIS_URL", "S3_ENDPOINT", "WEB_SEARCH_ENDPOINT", "REFLEET_PROXY"} {
		if address, err := url.Parse(e.get(name)); err == nil {
			password, _ := address.User.Password()
			secrets = append(secrets, password, address.Query().Get("password"))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // One may begin with another.
	var pairs []string
	for _, secret := range secrets {
		if quoted := strconv.Quote(secret); len(secret) >= minSecretLength {
			pairs = append(pairs, secret, "[redacted]", quoted[1:len(quoted)-1], "[redacted]")
		}
	}
	return strings.NewReplacer(pairs...)
}
