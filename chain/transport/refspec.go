package transport

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// resolve reads refspecs.
func resolve(ctx context.Context, g git.Runner, refspecs []string) (updates []*Update, _ error) {
	var sources strings.Builder
	for _, refspec := range refspecs {
		u := &Update{}
		refspec, u.Force = strings.CutPrefix(refspec, "+")
		if u.Source = refspec; strings.Contains(refspec, ":") {
			at := strings.LastIndexByte(refspec, ':')
			u.Source, u.Ref = refspec[:at], refspec[at+1:]
		}
		if u.Source+u.Ref == "" || strings.HasPrefix(u.Source, "-") || strings.ContainsAny(refspec, "*\r\n") {
			return nil, op.BadField("refspec", "%.200q is not [+]SOURCE[:REF] or :REF", refspec)
		}
		if !strings.HasPrefix(u.Ref, "refs/") {
			var full string
			if u.Source != "" {
				full, _ = g.Output(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", u.Source) // a missing one is reported below
			}
			switch {
			case u.Ref == "":
				u.Ref = full
			case strings.HasPrefix(full, tags):
				u.Ref = tags + u.Ref
			default:
				u.Ref = heads + u.Ref
			}
			u.Source = cmp.Or(full, u.Source)
		}
		updates = append(updates, u)
		sources.WriteString(u.Source + "\n")
	}
	g.Stdin = strings.NewReader(sources.String())
	out, err := g.Output(ctx, "cat-file", "--batch-check=%(objectname)")
	ids := strings.Split(out, "\n")
	for i, u := range updates {
		switch {
		case err != nil:
			return nil, err
		case u.Source == "":
		case strings.Contains(ids[i], " "), !strings.HasPrefix(u.Ref, "refs/"):
			return nil, op.Errorf(op.NotFound, "%.200q does not name one branch or tag here, with a commit", u.Source)
		default:
			u.New = ids[i]
		}
	}
	return updates, nil
}

// follower returns the local ref into which a refspec fetches a remote's, or "".
func follower(refspec, ref string) string {
	from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	prefix, suffix, isPattern := strings.Cut(from, "*")
	middle, starts := strings.CutPrefix(ref, prefix)
	middle, ends := strings.CutSuffix(middle, suffix)
	if !starts || !ends || !isPattern && middle != "" {
		return ""
	}
	return strings.Replace(to, "*", middle, 1)
}
