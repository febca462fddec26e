package httpapi

import (
	"net/http"
	"runtime/debug"
	"strings"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/surface/query"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// serve runs the one of a path's routes that has the request's method, behind guard, and answers its error.
// A route without a method takes any.
func (a *api) serve(guard func(*http.Request) (*client.Client, error), routes ...route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer a.rescue(w, r)
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		caller, err := guard(r)
		var route route
		if err == nil {
			route, err = choose(w, r, routes)
		}
		if err == nil && strings.HasPrefix(route.path, apiPrefix) {
			err = query.Check(r, route.takes)
		}
		if err == nil {
			ctx := tracing.Continue(r.Context(), r.Header.Get(tracing.Header))
			ctx, closeScope := memory.Open(ctx) // What a reply is made from stays counted until it is sent.
			defer closeScope()
			own := *a
			own.Client = caller
			err = route.handle(&own, w, r.WithContext(ctx))
		}
		if err != nil {
			a.fail(w, r, err)
		}
	})
}

func (a *api) rescue(w http.ResponseWriter, r *http.Request) {
	switch cause := recover(); cause {
	case nil:
	case http.ErrAbortHandler:
		panic(cause)
	default:
		a.Log.Error().Bytes("stack", debug.Stack()).Msgf("a handler panicked: %v", cause)
		a.fail(w, r, evidence.Errorf(evidence.CodeInternal, "a fault of the program; the worker's log has the details"))
	}
}

func choose(w http.ResponseWriter, r *http.Request, routes []route) (route, error) {
	var methods []string
	for _, route := range routes {
		if route.method == "" || r.Method == route.method || r.Method == http.MethodHead && route.method == http.MethodGet {
			return route, nil
		}
		methods = append(methods, route.method)
	}
	w.Header().Set("Allow", strings.Replace(strings.Join(methods, ", "), http.MethodGet, "GET, HEAD", 1))
	return route{}, evidence.Errorf(codeMethodNotAllowed, "%.200q takes %s, not %.20s", r.URL.Path, strings.Join(methods, " or "), r.Method)
}
