package client

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// Config says where a fleet's Redis and store are.
type Config struct {
	// RedisURL is redis:// or rediss://. With master_name in its query, it is the address of Sentinels.
	RedisURL string
	S3       S3
	// AllowNetworks are ranges that a request's links may point into although they are not public. Give the workers
	// the same ones.
	AllowNetworks []netip.Prefix
	// TracerProvider gives each submission an OpenTelemetry span. If it is nil, that of the span in the call's context
	// does. Either way the job's steps continue the context's trace.
	TracerProvider trace.TracerProvider
	// Embedded is for Refleet's own commands, which run a Redis and a worker in their process. Hosts leave it nil.
	Embedded *Embedded
}

// S3 names a bucket.
type S3 struct {
	// Endpoint is a URL such as https://s3.eu-west-1.amazonaws.com.
	Endpoint string
	// Bucket is "refleet" if empty. Region is asked of the store if empty.
	Bucket, Region                     string
	AccessKey, SecretKey, SessionToken string
	// Credentials is "keys" if empty. With "role" the platform is asked for them, as the process's AWS_ variables direct.
	Credentials string
	// Addressing is "auto" if empty, or "path" or "virtual".
	Addressing string
}

// Embedded puts the store in a directory.
type Embedded struct {
	Dir string
	// Demo gives every request the scope evidence.DemoScope, which a directory refuses otherwise.
	Demo bool
}

// ConfigFromEnv reads a fleet's settings through getenv, such as os.Getenv. Its CodeConfig error names every bad one.
func ConfigFromEnv(getenv func(string) string) (Config, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	config := Config{RedisURL: get("REDIS_URL"), S3: S3{
		Endpoint: get("S3_ENDPOINT"), Bucket: get("S3_BUCKET"), Region: get("AWS_REGION"),
		AccessKey: get("AWS_ACCESS_KEY_ID"), SecretKey: get("AWS_SECRET_ACCESS_KEY"), SessionToken: get("AWS_SESSION_TOKEN"),
		Credentials: get("S3_CREDENTIALS"), Addressing: get("S3_ADDRESSING"),
	}}
	var problems []error
	if config.RedisURL != "" {
		problems = append(problems, config.state().Validate())
	}
	for _, text := range strings.Fields(strings.ReplaceAll(getenv("REFLEET_ALLOW_NETWORKS"), ",", " ")) {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			problems = append(problems, fmt.Errorf("REFLEET_ALLOW_NETWORKS: %q is not a CIDR range such as 10.0.0.0/8", text))
		}
		config.AllowNetworks = append(config.AllowNetworks, network.Masked())
	}
	if err := errors.Join(problems...); err != nil {
		return config, evidence.Errorf(evidence.CodeConfig, "%w", err)
	}
	return config, nil
}

func (c Config) state() state.Config {
	config := state.Config{Mode: state.Fleet, RedisURL: c.RedisURL, S3: store.S3Config(c.S3)}
	if c.Embedded != nil {
		config.Mode, config.Dir = state.Folder, c.Embedded.Dir
	}
	return config
}
