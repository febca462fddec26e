package doctor

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/minio/minio-go/v7"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// bucket checks a fleet's store. It leaves a missing bucket missing: the name may be a slip.
func (e examination) bucket(ctx context.Context) []Finding {
	config := store.S3Config(e.Client.S3)
	bucket, err := store.NewS3(config)
	if err != nil || config.Validate() != nil {
		return []Finding{found("store.reachable", Skipped, "the store's settings are not valid")}
	}
	defer bucket.Close()
	name := cmp.Or(config.Bucket, store.DefaultBucket)
	err = bucket.Ping(ctx)
	var finding Finding
	switch refusal, _ := errors.AsType[minio.ErrorResponse](err); {
	case err == nil:
		return []Finding{
			found("store.reachable", OK, "the bucket %s at %s exists, and the credentials are accepted", name, config.Endpoint),
			createOnly(ctx, bucket, "Let these credentials read, write and list the bucket, and see that the store has room.",
				"Use a store that honours If-None-Match on PUT, such as Amazon S3 or a recent MinIO, with no proxy that drops the header; docs/platforms.md lists them. Then restart the workers."),
		}
	case errors.Is(err, store.ErrNoBucket):
		finding = found("store.bucket", Problem, "the store at %s has no bucket %s", config.Endpoint, name).mend(
			"Correct S3_BUCKET. If the fleet is new, start a worker, which creates the bucket.")
	case errors.Is(err, store.ErrNoRole):
		finding = found("store.credentials", Problem, "%s", evidence.Detail(err)).mend(
			"Give this machine, task or pod a role, or unset S3_CREDENTIALS and give keys; see docs/platforms.md.")
	case refusal.StatusCode == http.StatusUnauthorized || refusal.StatusCode == http.StatusForbidden:
		check := "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, that they may use this bucket"
		if config.UsesRole() {
			check = "Check that the role may use this bucket"
		}
		finding = found("store.credentials", Problem, "%s", evidence.Detail(err)).mend(
			check + ", and this machine's clock. A store that needs S3_ADDRESSING=virtual may answer the same.")
	default:
		finding = found("store.reachable", Problem, "%s", evidence.Detail(err)).mend(
			"Start the store, or correct S3_ENDPOINT (the scheme, and the port of its S3 API), AWS_REGION and S3_ADDRESSING.")
	}
	return []Finding{finding, found("store.create_only", Skipped, "the bucket cannot be used")}
}

func createOnly(ctx context.Context, s store.Store, ifUnwritable, ifUnfit string) Finding {
	switch err := store.CheckCreateOnly(ctx, s); {
	case errors.Is(err, store.ErrOverwrites):
		return found("store.create_only", Problem, "%s; paying once rests on that, so workers send no search", err).mend(ifUnfit)
	case errors.Is(err, store.ErrNoCreateOnly):
		return found("store.create_only", Problem, "%s; the credentials are good, but no search worker can start", evidence.Detail(err)).mend(ifUnfit)
	case err != nil:
		return found("store.write", Problem, "%s", evidence.Detail(err)).mend(ifUnwritable)
	}
	return found("store.create_only", OK, "the store takes writes, and refuses to create an object twice")
}

// embedded checks the data folder, and what earlier processes left in it.
func (e examination) embedded(ctx context.Context) []Finding {
	const remedy = "Set REFLEET_DATA_DIR to a folder that you can write to, on a disk that has room and hard links."
	unusable := func(err error) []Finding {
		return []Finding{found("store.reachable", Problem, "%s", evidence.Detail(err)).mend(remedy)}
	}
	opened, err := app.Open(e.Settings)
	if err != nil {
		return unusable(err)
	}
	defer opened.Close()
	s, err := opened.OpenState()
	if err != nil {
		return unusable(err)
	}
	if err := s.Store.Prepare(ctx); err != nil {
		return unusable(err)
	}
	writes := createOnly(ctx, s.Store, remedy, remedy)
	if writes.Status != OK {
		return []Finding{writes}
	}
	return []Finding{
		e.ownBreaker(ctx, s), found("store.reachable", OK, "jobs run in this process, and are kept in %s", e.DataDir), writes, doubtfulInFolder(ctx, s),
	}
}
