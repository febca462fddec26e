package store

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// DefaultBucket is used when S3Config names none.
const DefaultBucket = "refleet"

// S3Config says where a bucket is.
type S3Config struct {
	Endpoint                           string
	Bucket, Region                     string
	AccessKey, SecretKey, SessionToken string
	// Credentials and Addressing are the words of S3_CREDENTIALS and S3_ADDRESSING.
	Credentials, Addressing string
}

var addressings = map[string]minio.BucketLookupType{
	"": minio.BucketLookupAuto, "auto": minio.BucketLookupAuto, "path": minio.BucketLookupPath, "virtual": minio.BucketLookupDNS,
}

// Validate reports every bad value, under the name of its setting.
func (c S3Config) Validate() error {
	var problems []error
	endpoint, err := url.Parse(c.Endpoint)
	switch {
	case c.Endpoint == "":
		problems = append(problems, errors.New("S3_ENDPOINT is required with REDIS_URL"))
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" ||
		strings.Trim(endpoint.Path, "/") != "" || endpoint.User != nil:
		problems = append(problems, errors.New("S3_ENDPOINT must be a URL with only a scheme and a host, such as http://127.0.0.1:9000"))
	}
	if err := s3utils.CheckValidBucketNameStrict(cmp.Or(c.Bucket, DefaultBucket)); err != nil {
		problems = append(problems, fmt.Errorf("S3_BUCKET: %w", err))
	}
	problems = append(problems, c.checkAddressing(endpoint))
	problems = append(problems, c.checkCredentials()...)
	return errors.Join(problems...)
}

func (c S3Config) checkAddressing(endpoint *url.URL) error {
	switch lookup, known := addressings[strings.ToLower(c.Addressing)]; {
	case !known:
		return errors.New("S3_ADDRESSING must be auto, path or virtual")
	case lookup == minio.BucketLookupDNS && endpoint != nil && net.ParseIP(endpoint.Hostname()) != nil:
		return errors.New("S3_ADDRESSING=virtual puts the bucket before the endpoint's host, which must then be a name and not an IP address")
	}
	return nil
}

func (c S3Config) checkCredentials() []error {
	if c.UsesRole() {
		return nil
	}
	var problems []error
	if c.Credentials != "" && !strings.EqualFold(c.Credentials, "keys") {
		problems = append(problems, errors.New("S3_CREDENTIALS must be keys or role"))
	}
	if c.AccessKey == "" {
		problems = append(problems, errors.New("AWS_ACCESS_KEY_ID is required with REDIS_URL"))
	}
	if c.SecretKey == "" {
		problems = append(problems, errors.New("AWS_SECRET_ACCESS_KEY is required with REDIS_URL"))
	}
	return problems
}

// UsesRole reports whether the platform is asked for credentials.
func (c S3Config) UsesRole() bool { return strings.EqualFold(c.Credentials, "role") }

// signer never falls back from one source to the other, so missing keys cannot lead to a metadata service.
func (c S3Config) signer() credentials.Provider {
	if c.UsesRole() {
		return newRole()
	}
	return &credentials.Static{Value: credentials.Value{
		AccessKeyID: c.AccessKey, SecretAccessKey: c.SecretKey, SessionToken: c.SessionToken, SignerType: credentials.SignatureV4,
	}}
}
