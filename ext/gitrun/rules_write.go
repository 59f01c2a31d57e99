package gitrun

import (
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

const (
	signOptions     = ` [no-]signoff S|gpg-sign? no-gpg-sign `
	sequenceOptions = ` continue abort skip quit `
	mergeOptions    = signOptions + ` q|quiet v|verbose n|no-stat stat [no-]log? [no-]squash [no-]commit no-edit [no-]ff ff-only
		s|strategy= X|strategy-option= allow-unrelated-histories [no-]autostash [no-]verify `
	switchOptions = ` q|quiet d|detach t|track? no-track [no-]guess orphan= [no-]recurse-submodules !f|force `
	fetchOptions  = ` q|quiet v|verbose all t|tags no-tags p|prune depth= deepen= shallow-since= unshallow dry-run set-upstream
		[no-]recurse-submodules? [no-]progress !f|force `
)

// writes change the repository.
var writes = []runner.Rule{
	{Commands: "add, stage", Effect: op.LocalWrite, Options: `n|dry-run v|verbose f|force u|update A|all
		N|intent-to-add renormalize ignore-errors ignore-removal sparse chmod=`},
	{Commands: "commit", Effect: op.LocalWrite, Options: signOptions + `m|message= F|file< a|all amend no-edit allow-empty
		allow-empty-message author= date= reset-author C|reuse-message= fixup= squash= s trailer= cleanup= n|no-verify
		o|only i|include q|quiet v|verbose dry-run short porcelain`},
	{Commands: "rm", Effect: op.LocalWrite, Options: `r cached n|dry-run q|quiet ignore-unmatch sparse !f|force`},
	{Commands: "mv", Effect: op.LocalWrite, Refine: move, Options: `k v|verbose n|dry-run sparse !f|force`},
	{Commands: "switch", Effect: op.LocalWrite, Options: switchOptions + `c|create= m|merge !C|force-create= !discard-changes`},
	{Commands: "checkout", Effect: op.LocalWrite, Refine: checkout, Options: switchOptions + `b= m|merge !B= !ours !theirs !conflict=`},
	{Commands: "restore", Effect: op.LocalWrite, Refine: restore, Options: `s|source= S|staged W|worktree ours theirs m|merge q|quiet`},
	{Commands: "reset", Effect: op.LocalWrite, Options: `soft mixed keep q|quiet N|intent-to-add !merge !hard`},
	{Commands: "merge", Effect: op.LocalWrite, Options: mergeOptions + `m|message= F|file< continue abort quit`},
	{Commands: "rebase", Effect: op.LocalWrite, Options: sequenceOptions + signOptions + `onto= keep-base root i|interactive
		[no-]autosquash [no-]autostash [no-]update-refs [no-]fork-point r|rebase-merges? f|force-rebase no-ff empty= keep-empty
		committer-date-is-author-date reset-author-date s|strategy= X|strategy-option= [no-]verify q|quiet v|verbose show-current-patch`},
	{Commands: "cherry-pick, revert", Effect: op.LocalWrite, Options: sequenceOptions + signOptions + `n|no-commit no-edit x s ff
		m|mainline= strategy= X|strategy-option= allow-empty keep-redundant-commits empty=`},
	{Commands: "am", Effect: op.LocalWrite, Options: sequenceOptions + signOptions + `3|3way s k|keep keep-cr q|quiet whitespace=
		ignore-whitespace committer-date-is-author-date show-current-patch? <`},
	{Commands: "stash push, stash save", Effect: op.LocalWrite, Options: `m|message= u|include-untracked a|all k|keep-index
		no-keep-index S|staged q|quiet`},
	{Commands: "stash pop, stash apply, stash branch", Effect: op.LocalWrite, Options: `index q|quiet`},
	{Commands: "stash drop, stash clear", Effect: op.LocalWrite, Options: `q|quiet !`},
	{Commands: "notes add, notes append, notes copy", Effect: op.LocalWrite, Options: `m|message= F|file< !f|force`},
	{Commands: "notes remove", Effect: op.LocalWrite, Options: `!`},
	{Commands: "bisect start, bisect good, bisect bad, bisect old, bisect new, bisect skip, bisect reset", Effect: op.LocalWrite,
		Options: `no-checkout first-parent`},
	{Commands: "init", Effect: op.LocalWrite, Refine: initialise, Options: `q|quiet bare b|initial-branch= object-format= ref-format=`},
	{Commands: "worktree add", Effect: op.LocalWrite, Options: `b= d|detach orphan [no-]checkout [no-]track lock q|quiet f|force !B=`},
	{Commands: "worktree remove, worktree move", Effect: op.LocalWrite, Options: `!f|force`},
	{Commands: "worktree prune, worktree lock, worktree unlock", Effect: op.LocalWrite, Options: `n|dry-run v|verbose reason=`},
	{Commands: "sparse-checkout set, sparse-checkout add, sparse-checkout init, sparse-checkout reapply, sparse-checkout disable",
		Effect: op.LocalWrite, Options: `[no-]cone`},
	{Commands: "update-index", Effect: op.LocalWrite, Options: `refresh q [no-]assume-unchanged [no-]skip-worktree chmod=`},
	{Commands: "gc", Effect: op.LocalWrite, Options: `auto aggressive q|quiet no-prune !prune?`},
	{Commands: "merge-tree", Effect: op.LocalWrite, Options: `write-tree name-only [no-]messages merge-base= z`},
	{Commands: "verify-commit, verify-tag", Effect: op.LocalWrite, Options: `v|verbose raw`},
	{Commands: "format-patch", Effect: op.LocalWrite, Options: `# stdout o|output-directory< n|numbered N|no-numbered s|signoff root
		cover-letter subject-prefix= v|reroll-count= base= k|keep-subject no-stat M|find-renames? q|quiet`},
	{Commands: "archive", Effect: op.LocalWrite, Options: `format= prefix= o|output> l|list`},
	{Commands: "bundle create, bundle verify, bundle list-heads", Effect: op.LocalWrite, Refine: bundle, Options: `q|quiet all branches? tags?`},
}

// transfers reach another repository, or say where it is.
var transfers = []runner.Rule{
	{Commands: "clone", Effect: op.LocalWrite, Refine: remoteAt(0), Options: `b|branch= o|origin= depth= shallow-since= filter=
		[no-]single-branch no-tags n|no-checkout sparse bare mirror recurse-submodules? recursive shallow-submodules j|jobs=
		q|quiet v|verbose progress`},
	{Commands: "fetch", Effect: op.LocalWrite, Refine: fetch, Options: fetchOptions + `j|jobs= atomic filter= refetch !P|prune-tags`},
	{Commands: "pull", Effect: op.LocalWrite, Refine: fetch, Options: mergeOptions + fetchOptions + `r|rebase? no-rebase`},
	{Commands: "push", Effect: op.RemoteWrite, Refine: push, Options: `u|set-upstream all tags follow-tags atomic n|dry-run porcelain
		q|quiet v|verbose progress [no-]verify o|push-option= recurse-submodules= force-if-includes
		!f|force !force-with-lease? !d|delete !mirror !prune`},
	{Commands: "ls-remote", Effect: op.LocalWrite, Refine: remoteAt(0), Options: `h|heads branches t|tags refs symref exit-code get-url sort= q|quiet`},
	{Commands: "remote add", Effect: op.LocalWrite, Refine: remoteAt(1), Options: `f|fetch t|track= m|master= [no-]tags`},
	{Commands: "remote set-url", Effect: op.LocalWrite, Refine: remoteAt(1), Options: `push add delete`},
	{Commands: "remote show, remote prune, remote update", Effect: op.LocalWrite, Options: `n dry-run p|prune @`},
	{Commands: "remote rename, remote remove, remote rm, remote set-head, remote set-branches", Effect: op.LocalWrite, Options: `a|auto d|delete add`},
	{Commands: "submodule add", Effect: op.LocalWrite, Refine: remoteAt(0), Options: `b|branch= name= depth=`},
	{Commands: "submodule update, submodule init, submodule sync, submodule deinit", Effect: op.LocalWrite, Options: `init recursive
		remote merge rebase checkout depth= jobs= all q|quiet !f|force`},
	{Commands: "lfs status, lfs ls-files, lfs track, lfs untrack, lfs pull, lfs fetch", Effect: op.LocalWrite},
}
