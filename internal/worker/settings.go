package worker

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks"
)

// sharedSettings returns what the worker must agree on with the others. It leaves out what its queues do not use.
func (w *Worker) sharedSettings() map[string]string {
	settings := map[string]string{}
	if bucket, ok := w.State.Store.(*store.S3); ok {
		settings["S3_ENDPOINT"], settings["S3_BUCKET"] = bucket.Address()
	}
	if slices.Contains(w.self.Queues, tasks.Search) {
		settings["WEB_SEARCH_QPS"] = strconv.FormatFloat(w.Search.PerSecond, 'f', -1, 64)
		settings["WEB_SEARCH_DAILY_LIMIT"] = limitText(w.Search.Daily.Fleet)
		settings["WEB_SEARCH_SCOPE_DAILY_LIMIT"] = limitText(w.Search.Daily.Scope)
	}
	if slices.ContainsFunc(w.self.Queues, func(q tasks.Queue) bool { return q != tasks.Search && q != tasks.Assemble }) {
		settings["REFLEET_SITE_CONCURRENCY"] = strconv.Itoa(cmp.Or(w.SiteConcurrency, DefaultSiteConcurrency))
	}
	return settings
}

func limitText(limit *int) string {
	if limit == nil {
		return "no limit"
	}
	return strconv.Itoa(*limit)
}
