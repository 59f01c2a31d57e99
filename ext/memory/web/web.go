// Package web serves a page that shows a memory to whoever holds its address.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/op"
)

//go:embed page
var embedded embed.FS

// contentPolicy lets the page load nothing but its own files, and makes the
// browser refuse any text that a script offers it as markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Site is the page, and the operations that answer it.
type Site struct {
	// Call gives the folder, the paths in reach and the process's scope.
	Call *op.Call
	// Reads answer GET api/NAME?args=JSON, as they would answer a tool call.
	Reads map[string]*op.Op
}

// Serve listens on loopback, reports the page's address, and serves until ctx
// ends. A port of zero is any that is free.
func (s Site) Serve(ctx context.Context, port int, ready func(address string)) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return op.BadField("port", "cannot be used: %v", err).Hintf("give another, or none for any that is free")
	}
	key := rand.Text()
	server := &http.Server{Handler: gate(key, s.routes()), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // a read has nothing to finish
	ready("http://" + listener.Addr().String() + "/" + key + "/")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// gate passes on the requests under /KEY/. The key is in the path because a
// cookie would go to every other port of this machine too.
func gate(key string, next http.Handler) http.Handler {
	next = http.StripPrefix("/"+key, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")

		// Any port will do, so that the page can be reached through a tunnel.
		host := (&url.URL{Host: r.Host}).Hostname()
		given, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case host != "127.0.0.1" && !strings.EqualFold(host, "localhost"):
			http.Error(w, "This page is served to localhost only.", http.StatusMisdirectedRequest)
		case subtle.ConstantTimeCompare([]byte(given), []byte(key)) != 1:
			http.Error(w, "Open the whole address that 'git gcc web' printed. It changes at every start.", http.StatusNotFound)
		case !inside:
			http.Redirect(w, r, "/"+key+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s Site) routes() http.Handler {
	page, _ := fs.Sub(embedded, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	for name, o := range s.Reads {
		mux.HandleFunc("GET /api/"+name, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, o) })
	}
	return mux
}

// answer sends an operation's structured result, or its error. The call is
// frozen, and stays in the site's folder whatever its arguments say.
func (s Site) answer(w http.ResponseWriter, r *http.Request, o *op.Op) {
	var session op.Scope
	defer session.Close()
	c := &op.Call{
		Op: o, Input: o.NewInput(), Dir: s.Call.Dir, Allowed: s.Call.Allowed, Mapped: s.Call.Mapped, Frozen: true,
		Progress: func(_, _ int64) {}, Session: &session, Process: s.Call.Process,
	}
	c.Invalid = o.Params().Decode([]byte(cmp.Or(r.URL.Query().Get("args"), "{}")), c.Input, nil)
	if c.Invalid == nil && c.Effect() != op.Read {
		c.Invalid = op.Errorf(op.PermissionDenied, "the page only reads").Hintf("make the change with 'git gcc %s'", o.Command)
	}
	result, failure := op.Run(r.Context(), c)
	body, err := op.Encode(result, failure, c.Meta)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // the browser has moved on
}
