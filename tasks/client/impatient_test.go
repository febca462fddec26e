package client

import "time"

// Impatient shortens c's wait for writers, for a test that has none under way when it deletes blobs.
func Impatient(c *Client) *Client {
	c.state.Archive.NamingTime = 10 * time.Millisecond
	return c
}
