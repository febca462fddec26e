package client_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/testkit/fleet"
)

// BenchmarkResearch runs whole jobs of one search, two tiny pages and two small pictures.
func BenchmarkResearch(b *testing.B) {
	for name, start := range map[string]func(testing.TB) *fleet.Fleet{"servers": fleet.OnServers, "embedded": fleet.Embedded} {
		b.Run(name, func(b *testing.B) {
			process, _ := start(b).Work(b)
			var jobs atomic.Int64
			research := func(text string) {
				_, err := process.Client.Research(b.Context(), fleet.Request(text, text))
				assert.NoError(b, err)
			}
			b.Run("one by one", func(b *testing.B) {
				for b.Loop() {
					research(fmt.Sprint(jobs.Add(1)))
				}
			})
			b.Run("many at once", func(b *testing.B) {
				b.SetParallelism(16)
				b.RunParallel(func(loop *testing.PB) {
					for loop.Next() {
						research(fmt.Sprint(jobs.Add(1)))
					}
				})
			})
			b.Run("repeat", func(b *testing.B) {
				research("repeat")
				for b.Loop() {
					research("repeat")
				}
			})
		})
	}
}
