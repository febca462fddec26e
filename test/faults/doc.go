// Package faults tests the promise of docs/reliability.md on real processes, Redis and MinIO: no search is sent twice,
// no paid reply is needlessly lost, and every job ends.
package faults
