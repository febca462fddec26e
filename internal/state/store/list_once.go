package store

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
)

// ListOnce returns s for work that asks for many prefixes, each of which costs a directory, and some servers, a pass over
// the whole folder. Those that wanted chooses are answered from one listing of each folder, made when it is first needed.
// wanted must also choose every name that begins with such a prefix.
func ListOnce(s Store, wanted func(nameOrPrefix string) bool) Store {
	return &listedOnce{Store: s, wanted: wanted, folders: map[string][]Listed{}}
}

type listedOnce struct {
	Store
	wanted  func(string) bool
	mu      sync.Mutex
	folders map[string][]Listed
}

func (s *listedOnce) ListPrefix(ctx context.Context, folder, prefix string) iter.Seq2[Listed, error] {
	if !s.wanted(prefix) {
		return s.Store.ListPrefix(ctx, folder, prefix)
	}
	return func(yield func(Listed, error) bool) {
		all, err := s.listing(ctx, folder)
		if err != nil {
			yield(Listed{}, err)
			return
		}
		first, _ := slices.BinarySearchFunc(all, prefix, func(listed Listed, prefix string) int { return strings.Compare(listed.Name, prefix) })
		for _, listed := range all[first:] {
			if !strings.HasPrefix(listed.Name, prefix) || !yield(listed, nil) {
				return
			}
		}
	}
}

func (s *listedOnce) listing(ctx context.Context, folder string) ([]Listed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, known := s.folders[folder]
	if known {
		return all, nil
	}
	for listed, err := range s.List(ctx, folder) {
		if err != nil {
			return nil, err
		} else if s.wanted(listed.Name) {
			all = append(all, listed)
		}
	}
	s.folders[folder] = all
	return all, nil
}
