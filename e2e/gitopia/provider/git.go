package provider

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Like the real hooks, these read only the first ref of a push, and take a
// branch's name to end at its first slash.
const (
	firstRef = `#!/bin/sh
read old new ref
zero=0000000000000000000000000000000000000000
forced() { [ $old != $zero ] && [ $new != $zero ] && ! git merge-base --is-ancestor $old $new; }
`
	preReceive = firstRef + `[ -n "$PROTECTED" ] || exit 0
case " $PROTECTED " in *" $(echo "$ref" | cut -d/ -f3) "*)
	if forced; then echo "non fast-forward pushes are not allowed" >&2; exit 1; fi
esac
`
	postReceive = firstRef + `if [ $new = $zero ] || forced; then git update-ref refs/dangling/$old $old; fi
`
)

func (p *Provider) writeHooks() error {
	return errors.Join(
		write(filepath.Join(p.config.Dir, "hooks", "pre-receive"), []byte(preReceive), 0o755),
		write(filepath.Join(p.config.Dir, "hooks", "post-receive"), []byte(postReceive), 0o755))
}

// repositoryRequest serves the paths under /{id}.git/, which it knows by their ends.
func (p *Provider) repositoryRequest(w http.ResponseWriter, r *http.Request) error {
	number, rest, _ := strings.Cut(r.URL.Path[1:], ".git/")
	id, err := strconv.ParseUint(number, 10, 64)
	if err != nil {
		return refusal(http.StatusForbidden)
	}
	oid, isObject := strings.CutPrefix(rest, objectsPath)
	switch route := r.Method + " " + rest; {
	case route == "GET info/refs":
		_, err := p.backend(w, r, Advertise, id)
		return err
	case route == "POST git-upload-pack":
		_, err := p.backend(w, r, Fetch, id)
		return err
	case route == "POST git-receive-pack":
		return p.receive(w, r, id)
	case r.Method == http.MethodPost && strings.HasSuffix(rest, "objects/batch"):
		return p.batch(w, r, id)
	case r.Method == http.MethodPost && strings.HasSuffix(rest, "locks/verify"):
		return sendLFS(w, struct{}{})
	case route == "POST "+objectsPath+"verify":
		return p.verifyObject(r)
	case isObject && validOID.MatchString(oid) && r.Method == http.MethodPut:
		return p.uploadObject(r, id, oid)
	case isObject && validOID.MatchString(oid) && r.Method == http.MethodGet:
		return p.downloadObject(w, id, oid)
	}
	return refusal(http.StatusForbidden)
}

// receive stores after every request that git has answered, even one that
// changed nothing, such as the probe before a large push.
func (p *Provider) receive(w http.ResponseWriter, r *http.Request, id uint64) error {
	user, err := p.authorise(r, id)
	if err != nil {
		if r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", `Basic realm=""`)
		}
		return err
	}
	c, err := p.backend(w, r, Receive, id)
	if err != nil {
		return err
	}
	_ = http.NewResponseController(w).Flush() // a client that has left does not stop what follows
	if err := p.proposePack(c, user, ""); !errors.Is(err, errUntold) {
		return err
	}
	return nil
}

func (p *Provider) backend(w http.ResponseWriter, r *http.Request, step Step, id uint64) (cached, error) {
	body, readErr := io.ReadAll(r.Body) // CGI takes no chunks
	program, err := exec.LookPath("git")
	if err = errors.Join(readErr, err); err != nil {
		return cached{}, err
	}
	c, err := p.open(step, id)
	if err != nil {
		return c, err
	}
	if step == Advertise {
		if err := p.cacheLFS(id); err != nil {
			return c, err
		}
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	r.Header.Del("Git-Protocol") // a real provider speaks only version 0
	(&cgi.Handler{
		Path: program, Dir: c.Dir, Logger: p.config.Log, Stderr: p.config.Log.Writer(),
		Args: []string{
			"-c", "http.receivePack=true", "-c", "receive.autoGC=false", "-c", "core.hooksPath=" + filepath.Join(p.config.Dir, "hooks"),
			"http-backend",
		},
		Env: append([]string{"GIT_PROJECT_ROOT=" + p.cache(), "GIT_HTTP_EXPORT_ALL=1", "PROTECTED=" + strings.Join(c.protected, " ")}, isolated...),
	}).ServeHTTP(w, r)
	return c, nil
}
