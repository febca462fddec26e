package client_test

import (
	"testing"

	"example.com/refleet/internal/testkit/fleet"
)

func TestMain(m *testing.M) { fleet.Main(m) }
