package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	// A store that is down or frozen is reported within seconds. Whoever can wait longer tries again.
	dialTimeout   = 2 * time.Second
	answerTimeout = 4 * time.Second
	callAttempts  = 2
	// callTimeout bounds a transfer that stalls after it began.
	callTimeout = time.Minute

	maxConnections = 32
)

// S3 is a Store in a bucket. It makes only plain S3 calls.
type S3 struct {
	core      *minio.Core
	transport *http.Transport
	config    S3Config
}

// NewS3 returns the store for a valid config. It makes no request.
func NewS3(config S3Config) (*S3, error) { return newS3(config, config.signer()) }

func newS3(config S3Config, signer credentials.Provider) (*S3, error) {
	endpoint, err := url.Parse(config.Endpoint)
	if err != nil {
		return nil, err
	}
	config.Bucket = cmp.Or(config.Bucket, DefaultBucket)
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout}).DialContext
	transport.TLSHandshakeTimeout, transport.ResponseHeaderTimeout = answerTimeout, answerTimeout
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = maxConnections, maxConnections
	transport.WriteBufferSize = oneWriteSize
	core, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds: credentials.New(signer), BucketLookup: addressings[strings.ToLower(config.Addressing)],
		Secure: secure, Region: config.Region, Transport: oneWrite{transport}, MaxRetries: callAttempts,
	})
	return &S3{core: core, transport: transport, config: config}, err
}

// Address returns the store's endpoint, without a closing slash, and its bucket.
func (s *S3) Address() (endpoint, bucket string) {
	return strings.ToLower(strings.TrimRight(s.config.Endpoint, "/")), s.config.Bucket
}

// Prepare implements Store.
func (s *S3) Prepare(ctx context.Context) error {
	if err := s.Ping(ctx); !errors.Is(err, ErrNoBucket) {
		return err
	}
	err := s.core.MakeBucket(ctx, s.config.Bucket, minio.MakeBucketOptions{Region: s.config.Region})
	if minio.ToErrorResponse(err).Code == minio.BucketAlreadyOwnedByYou {
		return nil
	}
	return s.explain(err)
}

// Ping implements Store.
func (s *S3) Ping(ctx context.Context) error {
	exists, err := s.core.BucketExists(ctx, s.config.Bucket)
	if err == nil && !exists {
		err = ErrNoBucket
	}
	return s.explain(err)
}

// Close implements Store.
func (s *S3) Close() { s.transport.CloseIdleConnections() }

func (s *S3) explain(err error) error {
	if err == nil {
		return nil
	}
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchKey:
		return ErrNotFound
	case minio.PreconditionFailed:
		return ErrExists
	case minio.NoSuchBucket:
		err = fmt.Errorf("%w: %w", ErrNoBucket, ErrNotFound)
	}
	return fault(fmt.Sprintf("bucket %s at %s", s.config.Bucket, s.config.Endpoint), err)
}
