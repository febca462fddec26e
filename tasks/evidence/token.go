package evidence

// Token lets its bearer submit and read within one scope.
type Token struct {
	Token string `json:"token"`
	Scope string `json:"scope"`
	// ExpiresAt is zero for a token that lasts until it is revoked.
	ExpiresAt Time `json:"expires_at,omitzero"`
}

// Revocation says that no token of a scope that was made until RevokedAt is accepted any more.
type Revocation struct {
	Scope     string `json:"scope"`
	RevokedAt Time   `json:"revoked_at"`
}
