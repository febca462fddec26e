// Package speed holds the benchmarks of docs/performance.md that run the built programs.
package speed
