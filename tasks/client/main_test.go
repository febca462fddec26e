package client_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func TestMain(m *testing.M) { fleet.Main(m) }

// working returns the client of a new process that has a worker.
func working(t *testing.T, f *fleet.Fleet) *client.Client {
	t.Helper()
	process, _ := f.Work(t)
	return process.Client
}

func submit(t *testing.T, c *client.Client, request evidence.Request) *client.Ticket {
	t.Helper()
	ticket, err := c.Submit(t.Context(), request)
	require.NoError(t, err)
	return ticket
}

func research(t *testing.T, c *client.Client, request evidence.Request) *evidence.Evidence {
	t.Helper()
	doc, err := c.Research(t.Context(), request)
	require.NoError(t, err)
	return doc
}

// list returns the texts of the jobs that filter chooses, through all its pages.
func list(t *testing.T, c *client.Client, filter evidence.JobFilter) []string {
	t.Helper()
	var texts []string
	for {
		page, err := c.List(t.Context(), filter)
		require.NoError(t, err)
		for _, job := range page.Jobs {
			texts = append(texts, job.Text)
		}
		if filter.Cursor = page.Next; page.Next == "" {
			return texts
		}
	}
}
