package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/gate"
	"example.com/refleet/internal/state/live"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

// maxNamed is how many workers a finding names.
const maxNamed = 3

// key judges this host's own key by its form. Only a search could show that the provider takes it.
func (e examination) key() []Finding {
	const check = "provider.key"
	provider, err := search.New(e.Search)
	if err != nil {
		return []Finding{found(check, Skipped, "the search settings are not valid")}
	}
	defer provider.Close()
	switch err := provider.Ready(); {
	case provider.OddPath() != "":
		return []Finding{oddEndpoint("this host", provider.OddPath())}
	case err == nil:
		return []Finding{found(check, OK, "this host has what %s needs; no search was sent to try it", provider.Provider())}
	case e.Search.Key == "" && !e.Embedded():
		return []Finding{found(check, OK, "this host has no search key, and needs none to submit jobs")}
	default:
		return []Finding{found(check, Problem, "%s", evidence.Detail(err)).mend(
			"Set WEB_SEARCH_API_KEY to a key of the provider that WEB_SEARCH_PROVIDER names. Requests with only links work without one.")}
	}
}

func oddEndpoint(where string, path search.OddPath) Finding {
	const check, remedy = "provider.endpoint", "End WEB_SEARCH_ENDPOINT with /search, as in http://localhost:8888/search, and restart any worker that has it."
	if path == search.RootPath {
		return found(check, Problem, "on %s, the SearXNG endpoint lacks /search: the instance redirects each search, which then fails", where).mend(remedy)
	}
	return found(check, Warning, "on %s, the SearXNG endpoint does not end with /search, so searches fail unless a proxy maps it there", where).mend(remedy)
}

// searchers reports what the workers on the search queue say of their own keys, and each key's breaker.
func searchers(ctx context.Context, s *state.State, workers []live.Worker) []Finding {
	unfit, byKey := map[string][]live.Worker{}, map[string][]live.Worker{}
	for _, worker := range workers {
		switch {
		case !slices.Contains(worker.Queues, tasks.Search):
		case worker.SearchProblem != "":
			unfit[worker.SearchProblem] = append(unfit[worker.SearchProblem], worker)
		default:
			byKey[worker.Fingerprint] = append(byKey[worker.Fingerprint], worker)
		}
	}
	var findings []Finding
	for _, reason := range slices.Sorted(maps.Keys(unfit)) {
		findings = append(findings, found("provider.workers", Problem, "%s can send no search: %s", name(unfit[reason]), reason).mend(
			`Mend that where those workers run and restart them, or take search out of their --queues. Then "enqueue resume" the failed jobs.`))
	}
	var groups []string
	var breakers []Finding
	for _, fingerprint := range slices.Sorted(maps.Keys(byKey)) {
		group := byKey[fingerprint]
		if path := search.OddPath(group[0].OddPath); path != "" {
			findings = append(findings, oddEndpoint(name(group), path))
		}
		groups = append(groups, group[0].Provider+" on "+name(group))
		breakers = append(breakers, breaker(ctx, s, group[0].Provider+" on "+name(group), gate.Shared{Redis: s.Redis, Fingerprint: fingerprint}))
	}
	switch {
	case len(groups) > 1:
		findings = append(findings, found("provider.same_key", Warning, "workers differ in provider, endpoint or key: %s", strings.Join(groups, "; ")).mend(
			"Unless a change of key is being rolled out, give all search workers the same WEB_SEARCH_ settings and restart them."))
	case len(groups) == 1 && len(unfit) == 0:
		findings = append(findings, found("provider.workers", OK, "every search worker is set up alike: %s", groups[0]))
	case len(unfit) == 0:
		findings = append(findings, found("provider.workers", Skipped, "no worker serves the search queue"))
	}
	return append(findings, breakers...)
}

// ownBreaker reads what earlier embedded processes left in the folder about this host's key.
func (e examination) ownBreaker(ctx context.Context, s *state.State) Finding {
	provider, err := search.New(e.Search)
	if err != nil {
		return found("provider.breaker", Skipped, "the search settings are not valid")
	}
	defer provider.Close()
	if err := gate.NewBreaker(s.Redis, s.Store, provider.Fingerprint()).Recall(ctx); err != nil {
		return unreadable("provider.breaker", err)
	}
	return breaker(ctx, s, provider.Provider(), gate.Shared{Redis: s.Redis, Dir: s.Dir, Fingerprint: provider.Fingerprint()})
}

func breaker(ctx context.Context, s *state.State, whose string, shared gate.Shared) Finding {
	const check = "provider.breaker"
	trouble, err := gate.NewBreaker(s.Redis, s.Store, shared.Fingerprint).Trouble(ctx)
	busy, busyErr := gate.NewHoldback(shared, 0).Holds(ctx)
	if err := cmp.Or(err, busyErr); err != nil {
		return unreadable(check, err)
	}
	if busy && trouble.Code == "" {
		return found("provider.busy", Warning, "the last search with %s found the provider busy or failing, so jobs wait until one gets through", whose).
			mend(`They go on by themselves. If the workers' log has "search failed" for the rate, lower WEB_SEARCH_QPS.`)
	}
	remedy := "Check WEB_SEARCH_ENDPOINT, and that the workers can reach it."
	switch trouble.Code {
	case "":
		return found(check, OK, "searches with %s are not held back", whose)
	case evidence.CodeAuth:
		remedy = "The provider refuses the key: replace WEB_SEARCH_API_KEY and restart the workers."
	case evidence.CodeQuota:
		remedy = "The provider's quota is spent: top it up, or replace WEB_SEARCH_API_KEY."
	}
	return found(check, Problem, "searches with %s last failed with %s, so jobs are held back, and one a minute is let through to try", whose, trouble.Code).
		mend(remedy + ` Then "enqueue resume" the jobs of "enqueue list --state failed".`)
}

func name(workers []live.Worker) string {
	var names []string
	for _, worker := range workers[:min(len(workers), maxNamed)] {
		names = append(names, worker.ID+"@"+worker.Host)
	}
	if more := len(workers) - maxNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
