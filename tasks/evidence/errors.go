package evidence

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Code is the stable name of a kind of failure.
type Code string

// Codes of a refused call or a stopped job.
const (
	CodeValidation             Code = "VALIDATION"
	CodeNotFound               Code = "NOT_FOUND"
	CodeForgotten              Code = "FORGOTTEN"
	CodeReconciliationRequired Code = "REFERENCE_WEB_RECONCILIATION_REQUIRED"
	CodeCheckpointConflict     Code = "CAPABILITY_CHECKPOINT_CONFLICT"
	CodeCancelled              Code = "CANCELLED"
	CodeConfig                 Code = "REFERENCE_WEB_CONFIG"
	CodeCheckpointRequired     Code = "REFERENCE_WEB_CHECKPOINT_REQUIRED"
	CodeHost                   Code = "REFERENCE_HOST"
	CodeInternal               Code = "INTERNAL"
)

// Codes of a caller who is not let in.
const (
	CodeUnauthorized Code = "UNAUTHORIZED"
	CodeForbidden    Code = "FORBIDDEN"
)

// Codes of a failed search. A job that has sent nothing stops with one when its searches would fail the same way.
const (
	CodeDNS       Code = "REFERENCE_WEB_DNS"
	CodeTransport Code = "REFERENCE_WEB_TRANSPORT"
	CodeTimeout   Code = "REFERENCE_WEB_TIMEOUT"
	CodeAuth      Code = "REFERENCE_WEB_AUTH"
	CodeQuota     Code = "REFERENCE_WEB_QUOTA"
	CodeRateLimit Code = "REFERENCE_WEB_RATE_LIMIT"
	CodeRejected  Code = "REFERENCE_WEB_REJECTED"
	CodeResponse  Code = "REFERENCE_WEB_RESPONSE"
)

// HTTPStatus returns the status that goes with the code.
func (c Code) HTTPStatus() int {
	switch {
	case c == CodeValidation:
		return http.StatusBadRequest
	case c == CodeUnauthorized:
		return http.StatusUnauthorized
	case c == CodeForbidden:
		return http.StatusForbidden
	case c == CodeNotFound:
		return http.StatusNotFound
	case c == CodeForgotten:
		return http.StatusGone
	case c == CodeReconciliationRequired || c == CodeCheckpointConflict || c == CodeCancelled:
		return http.StatusConflict
	case strings.HasPrefix(string(c), "REFERENCE_"): // A setting, Redis, the store or a search.
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Error is a failure with a stable code and a message that is safe to show to any caller. What only an operator should
// see, such as a server's address, is in its private cause: see [Error.Because] and [Detail].
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// JobID is set when the error is why a job stopped.
	JobID string `json:"job_id,omitzero"`
	// Failures lists every broken rule of a CodeValidation error.
	Failures []Failure `json:"failures,omitempty"`

	cause error
}

// Failure is one broken rule of a request or a judgement.
type Failure struct {
	// Field is the path to the value, such as plan.queries[0].count. It is empty for the document as a whole.
	Field   string `json:"field"`
	Message string `json:"message"`
	// Nearest is the page's passage most like a quote that was not found. It can be pasted as the quote.
	Nearest string `json:"nearest,omitzero"`
}

// String returns the failure as one line.
func (f Failure) String() string {
	if f.Field == "" {
		return f.Message
	}
	return f.Field + ": " + f.Message
}

// Errorf returns an Error whose message and cause are those of fmt.Errorf.
func Errorf(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: cause}
}

// Invalid returns the CodeValidation error that lists failures.
func Invalid(failures ...Failure) *Error {
	lines := make([]string, len(failures))
	for i, failure := range failures {
		lines[i] = failure.String()
	}
	return &Error{Code: CodeValidation, Message: strings.Join(lines, "; "), Failures: failures}
}

// For returns a copy of the error that names the job that it stopped.
func (e *Error) For(jobID string) *Error {
	named := *e
	named.JobID = jobID
	return &named
}

// Because returns a copy of the error with a private cause. errors.Is and errors.As find it, and [Detail] prints it, but
// it is in neither the error's text nor its JSON.
func (e *Error) Because(cause error) *Error {
	explained := *e
	explained.cause = errors.Join(private{cause}, e.cause)
	return &explained
}

type private struct{ error }

func (p private) Unwrap() error { return p.error }

// PrivateCause returns the text of the private cause in err's chain, or "".
func PrivateCause(err error) string {
	cause, found := errors.AsType[private](err)
	if !found {
		return ""
	}
	return withCause(cause.Error(), cause.error)
}

// Detail returns err's message with its private cause, for a log or an operator.
func Detail(err error) string {
	coded := AsError(err)
	return withCause(coded.Message, coded)
}

func withCause(text string, err error) string {
	if cause := PrivateCause(err); cause != "" {
		return text + ": " + cause
	}
	return text
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// AsError returns the Error in err's chain. An error without a code becomes the private cause of a CodeInternal.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return Errorf(CodeInternal, "a fault of the program").Because(err)
}

// CodeOf returns err's code, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return AsError(err).Code
}

// ErrorBody is the JSON form of a failure on every interface.
type ErrorBody struct {
	Error *Error `json:"error"`
}
