package client

import (
	"context"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// TokenPrefix begins every scope's token.
const TokenPrefix = "rfs1."

const (
	// RevocationDelay is the longest that a process goes on accepting tokens which another has revoked.
	RevocationDelay = 2 * time.Second
	// keyRounds slows down a tenant who tries guesses at the operator's token against the signature of its own.
	keyRounds = 600_000
	keySalt   = "refleet scope tokens"
	// lastYear is the last that RFC 3339 can write.
	lastYear = 9999
)

// Tokens makes, checks and revokes the tokens of scopes. A token is signed and not stored, so making one needs no
// server. It is safe for concurrent use.
type Tokens struct {
	client *Client
	key    func() ([]byte, error)

	mu sync.Mutex
	// revoked is what the store has said of each scope since the time in asked.
	revoked map[string]evidence.Time
	asked   time.Time
}

// grant is what a token says.
type grant struct {
	Scope     string        `json:"scope"`
	IssuedAt  evidence.Time `json:"issued_at"`
	ExpiresAt evidence.Time `json:"expires_at,omitzero"`
}

// Tokens returns the tokens that are signed with secret, the fleet's REFLEET_TOKEN. A limited client may make none.
func (c *Client) Tokens(secret string) *Tokens {
	return &Tokens{client: c, key: sync.OnceValues(func() ([]byte, error) {
		switch secret = strings.TrimSpace(secret); {
		case c.limit != nil:
			return nil, errOperators
		case secret == "":
			return nil, evidence.Errorf(evidence.CodeConfig, "a scope's token is signed with REFLEET_TOKEN, which is not set; give it the workers' value")
		}
		return pbkdf2.Key(sha256.New, secret, []byte(keySalt), keyRounds, sha256.Size)
	})}
}

// Issue returns a token for scope. With a zero expires it lasts until it is revoked.
func (t *Tokens) Issue(scope string, expires time.Time) (*evidence.Token, error) {
	scope, err := document.ParseScope(scope)
	if err != nil {
		return nil, err
	}
	if !expires.IsZero() && !expires.After(time.Now()) || expires.UTC().Year() > lastYear {
		return nil, evidence.Invalid(evidence.Failure{Field: "expires", Message: "must be in the future, and before the year 10000"})
	}
	key, err := t.key()
	if err != nil {
		return nil, err
	}
	granted := grant{Scope: scope, IssuedAt: evidence.At(time.Now()), ExpiresAt: evidence.At(expires)}
	data, err := json.Marshal(granted)
	if err != nil {
		return nil, err
	}
	return &evidence.Token{Token: sign(key, data), Scope: scope, ExpiresAt: granted.ExpiresAt}, nil
}

func sign(key, grant []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(grant)
	return TokenPrefix + base64.RawURLEncoding.EncodeToString(grant) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Open returns the client for a token's bearer: see [Client.Within]. A token that was not made with this secret, has
// expired or was revoked is CodeUnauthorized.
func (t *Tokens) Open(ctx context.Context, token string) (*Client, error) {
	key, err := t.key()
	if err != nil {
		return nil, err
	}
	encoded, _, _ := strings.Cut(strings.TrimPrefix(token, TokenPrefix), ".")
	data, _ := base64.RawURLEncoding.DecodeString(encoded)
	var granted grant
	if !hmac.Equal([]byte(token), []byte(sign(key, data))) || json.Unmarshal(data, &granted) != nil {
		return nil, evidence.Errorf(evidence.CodeUnauthorized, "the token is not whole, or was made with another REFLEET_TOKEN")
	}
	if end := granted.ExpiresAt; !end.IsZero() && !time.Now().Before(end.Time) {
		return nil, evidence.Errorf(evidence.CodeUnauthorized, "the token expired at %s", end.Format(time.RFC3339))
	}
	switch revoked, err := t.revocation(ctx, granted.Scope); {
	case err != nil:
		return nil, err
	case !granted.IssuedAt.After(revoked.Time):
		return nil, evidence.Errorf(evidence.CodeUnauthorized, "the token was revoked at %s", revoked.Format(time.RFC3339))
	}
	return t.client.Within(granted.Scope)
}

// Revoke ends every token that has been made for scope, in all processes within RevocationDelay. Later ones are good.
func (t *Tokens) Revoke(ctx context.Context, scope string) (*evidence.Revocation, error) {
	scope, err := document.ParseScope(scope)
	if err != nil {
		return nil, err
	}
	now := evidence.At(time.Now())
	if err := t.client.state.Archive.SaveRevocation(ctx, scope, now); err != nil {
		return nil, err
	}
	time.Sleep(time.Until(now.Add(time.Millisecond))) // So that the caller's next token has a later time.
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asked = time.Time{}
	return &evidence.Revocation{Scope: scope, RevokedAt: now}, nil
}

// revocation asks the store about a scope once in each RevocationDelay, and remembers only the scopes in use.
func (t *Tokens) revocation(ctx context.Context, scope string) (evidence.Time, error) {
	t.mu.Lock()
	if time.Since(t.asked) > RevocationDelay {
		t.revoked, t.asked = map[string]evidence.Time{}, time.Now()
	}
	revoked := t.revoked // A slow answer must not be taken for a fresh one.
	at, known := revoked[scope]
	t.mu.Unlock()
	if known {
		return at, nil
	}
	at, err := t.client.state.Archive.Revocation(ctx, scope)
	if err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		revoked[scope] = at
	}
	return at, err
}
