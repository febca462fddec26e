// Package evidence holds the documents that Refleet accepts and returns: requests, evidence, judgements, jobs and
// errors. Their JSON forms are the contract in docs/contract.md.
//
// A value that is not known is a nil pointer and reads as null. The package imports only the standard library.
package evidence
