package main

import (
	"time"

	"example.com/refleet/tasks/client"
)

// soundSecretLength is that of 128 random bits in base64.
const soundSecretLength = 22

type tokenCommand struct {
	Scope   string  `arg:"" help:"The tenant or user."`
	Expires *string `xor:"revoke" placeholder:"WHEN" help:"After a while (90m, 30d), at a time, or at the end of a UTC day. Never, unless given."`
	Revoke  bool    `xor:"revoke" help:"Make none, and end every token that has been made for the scope."`
}

func (t *tokenCommand) Run(c *console) (err error) {
	var expires time.Time
	if t.Expires != nil {
		if expires, err = client.ParseExpires(*t.Expires); err != nil {
			return err
		}
	}
	refleet, err := c.client()
	if err != nil {
		return err
	}
	secret := c.app.Settings.Token
	if t.Revoke {
		return t.revoke(c, refleet.Tokens(secret))
	}
	token, err := refleet.Tokens(secret).Issue(t.Scope, expires)
	if err != nil {
		return err
	}
	if len(secret) < soundSecretLength {
		c.say("REFLEET_TOKEN is short, and this token's bearer can try guesses at it offline. Use a random one: openssl rand -hex 32.")
	}
	return printJSON(c, token)
}

func (t *tokenCommand) revoke(c *console, tokens *client.Tokens) error {
	revocation, err := tokens.Revoke(c.ctx, t.Scope)
	if err != nil {
		return err
	}
	if c.app.Settings.Embedded() { // Making a token needs none of a fleet's settings, so they are easily left out here.
		c.say("Revoked for the folder %s. For a fleet, run this with its REDIS_URL and S3 settings.", c.app.Settings.DataDir)
	}
	return printJSON(c, revocation)
}
