package gitrun

import (
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// The options that several commands share. See [runner.Rule] for the notation.
const (
	diffOptions = ` p|patch u s|no-patch U|unified? raw stat? stat-width= numstat shortstat dirstat? summary compact-summary
		patch-with-stat name-only name-status z check full-index binary abbrev? no-abbrev M|find-renames? C|find-copies?
		B|break-rewrites? no-renames find-copies-harder D|irreversible-delete diff-filter= S= G= find-object= pickaxe-all
		pickaxe-regex R relative? a|text b|ignore-space-change w|ignore-all-space ignore-space-at-eol ignore-cr-at-eol
		ignore-blank-lines I|ignore-matching-lines= W|function-context inter-hunk-context= minimal patience histogram
		diff-algorithm= word-diff? word-diff-regex= color-words? [no-]color-moved? [no-]color? no-prefix src-prefix=
		dst-prefix= exit-code quiet no-ext-diff no-textconv ignore-submodules? `
	walkOptions = ` # n|max-count= skip= since= after= until= before= author= committer= grep= all-match invert-grep
		i|regexp-ignore-case E|extended-regexp F|fixed-strings P|perl-regexp [no-]merges min-parents= max-parents=
		first-parent not all branches? tags? remotes? glob= exclude= reflog cherry cherry-mark cherry-pick left-only
		right-only left-right g|walk-reflogs merge boundary simplify-by-decoration full-history simplify-merges
		ancestry-path? date-order author-date-order topo-order reverse no-walk? end-of-options `
	prettyOptions = ` pretty? format= oneline [no-]abbrev-commit date= relative-date parents children graph [no-]notes?
		encoding= no-show-signature `
	logOptions = diffOptions + walkOptions + prettyOptions + ` [no-]decorate? decorate-refs= decorate-refs-exclude= source
		[no-]mailmap follow full-diff L= c cc m root `
	refFilters = ` contains? no-contains? merged? no-merged? points-at= sort= format= ignore-case omit-empty [no-]color? `
)

// reads are the commands that only read.
var reads = []runner.Rule{
	{Commands: "status", Options: `s|short b|branch show-stash porcelain? long v|verbose z|null u|untracked-files? ignored?
		ignore-submodules? [no-]ahead-behind [no-]renames [no-]column?`},
	{Commands: "diff", Options: diffOptions + `cached staged merge-base base ours theirs c cc end-of-options`},
	{Commands: "diff-tree", Options: diffOptions + prettyOptions + `r t root no-commit-id c cc m`},
	{Commands: "diff-index, diff-files", Options: diffOptions + `cached`},
	{Commands: "log, show, reflog show, stash list", Options: logOptions},
	{Commands: "stash show", Options: `u|include-untracked only-untracked` + diffOptions},
	{Commands: "shortlog", Options: `n|numbered s|summary e|email c|committer group= format= max-count=` + walkOptions},
	{Commands: "rev-list", Options: walkOptions + prettyOptions + `count objects disk-usage? timestamp abbrev? quiet`},
	{Commands: "range-diff", Options: `creation-factor= left-only right-only no-dual-color s|no-patch stat? [no-]color?`},
	{Commands: "blame, annotate", Options: `L= l t s w b c e|show-email f|show-name n|show-number p|porcelain line-porcelain root
		M? C? date= since= abbrev? reverse first-parent ignore-rev= ignore-revs-file< contents< <`},
	{Commands: "grep", Options: `# e= f< and or not all-match cached untracked [no-]exclude-standard v|invert-match i|ignore-case
		w|word-regexp a|text I E|extended-regexp G|basic-regexp F|fixed-strings P|perl-regexp n|line-number column h H
		full-name l|files-with-matches name-only L|files-without-match z|null o|only-matching c|count break heading
		C|context= B|before-context= A|after-context= p|show-function W|function-context q|quiet m|max-count= max-depth=
		r|recursive [no-]color?`},
	{Commands: "ls-files", Options: `z t v c|cached d|deleted m|modified o|others i|ignored s|stage u|unmerged directory
		no-empty-directory eol x|exclude= X|exclude-from< exclude-standard full-name error-unmatch abbrev? deduplicate format=`},
	{Commands: "ls-tree", Options: `d r t z l|long name-only name-status object-only full-name full-tree format= abbrev?`},
	{Commands: "cat-file", Options: `t s e p batch? batch-check? batch-all-objects`},
	{Commands: "rev-parse", Options: `verify q|quiet short? abbrev-ref? symbolic symbolic-full-name all branches? tags? remotes?
		show-toplevel show-prefix show-cdup git-dir absolute-git-dir git-common-dir git-path path-format= is-inside-work-tree
		is-inside-git-dir is-bare-repository is-shallow-repository show-superproject-working-tree show-object-format? end-of-options`},
	{Commands: "describe", Options: `all tags contains long first-parent abbrev? exact-match candidates= match= exclude= always +dirty?`},
	{Commands: "for-each-ref", Options: refFilters + `count= exclude=`},
	{Commands: "show-ref", Options: `head heads branches tags d|dereference s|hash? abbrev? verify exists q|quiet`},
	{Commands: "show-branch", Options: `a|all r|remotes current more? list merge-base independent topo-order date-order sha1-name`},
	{Commands: "merge-base", Options: `a|all octopus independent is-ancestor fork-point`},
	{Commands: "name-rev", Options: `name-only tags refs= exclude= all always no-undefined`},
	{Commands: "cherry", Options: `v|verbose abbrev?`},
	{Commands: "check-ignore", Options: `q|quiet v|verbose n|non-matching no-index stdin z`},
	{Commands: "check-attr", Options: `a|all cached stdin z`},
	{Commands: "check-ref-format", Options: `branch normalize allow-onelevel`},
	{Commands: "count-objects", Options: `v|verbose H|human-readable`},
	{Commands: "fsck", Options: `full strict unreachable [no-]dangling no-reflogs connectivity-only no-progress`},
	{Commands: "hash-object", Options: `t= stdin no-filters +w <`},
	{Commands: "worktree list", Options: `porcelain v|verbose z`},
	{Commands: "remote", Options: `v|verbose .`},
	{Commands: "remote get-url", Options: `push all`},
	{Commands: "notes, submodule", Options: `.`},
	{Commands: "submodule status", Options: `cached`},
	{Commands: "version, notes list, notes show, reflog list, reflog exists, bisect log, sparse-checkout list"},
}

// listings read in some forms, and write in others.
var listings = []runner.Rule{
	{Commands: "branch", Refine: listsOrCreates, Options: refFilters + `l|list a|all r|remotes v|verbose q|quiet show-current abbrev?
		[no-]column? +d|delete +m|move +c|copy +t|track? +no-track +u|set-upstream-to= +unset-upstream !D !M !C !f|force`},
	{Commands: "tag", Refine: listsOrCreates, Options: refFilters + `l|list n? [no-]column? +a|annotate +m|message= +F|file<
		+s|sign +no-sign +u|local-user= +cleanup= !d|delete !f|force`},
	{Commands: "symbolic-ref", Refine: symbolicRef, Options: `q|quiet short`},
	{Commands: "config", Refine: config, Options: configOptions + `l|list get get-all get-regexp +add +replace-all +unset +unset-all`},
	{Commands: "config get, config list", Refine: config, Options: configOptions + `all regexp show-names`},
	{Commands: "config set, config unset", Effect: op.LocalWrite, Refine: config, Options: configOptions + `all append`},
	{Commands: "clean", Effect: op.LocalWrite, Refine: clean, Options: `n|dry-run f|force d x X q|quiet e|exclude= !`},
	{Commands: "apply", Effect: op.LocalWrite, Refine: apply, Options: `check stat numstat summary index cached 3|3way R|reverse reject
		p= C= z v|verbose q|quiet whitespace= ignore-whitespace ignore-space-change unidiff-zero recount allow-empty
		N|intent-to-add exclude= include= directory< <`},
}

const configOptions = ` local global system worktree show-origin show-scope name-only z|null type= bool int default= `

var advice = []runner.Advice{
	{Words: "-c, --config-env, clone -c, clone --config, --template", Why: "brings in settings, and settings can run programs",
		Use: "use the command's own options, or set an everyday key with config"},
	{Words: "-C, --git-dir, --work-tree, --separate-git-dir", Why: "leaves the repository", Use: "give the folder as cwd"},
	{Words: "--output, fsck --lost-found", Why: "writes a file", Use: "leave it out: the output is returned, and can be paged"},
	{Words: "--no-index, --pathspec-from-file, blame -S, config --file, config -f, --unsafe-paths", Why: "reaches files outside the repository",
		Use: "name paths in the repository as arguments"},
	{Words: `--exec-path, --paginate, grep -O, --open-files-in-pager, --upload-pack, clone -u, --receive-pack, --exec, rebase -x,
		--ext-diff, --textconv, --filters, --show-signature, --remerge-diff, archive --remote`,
		Why: "runs another program", Use: "leave it out, or ask the user to run the command"},
	{Words: "difftool, mergetool, help, --help, bisect run, submodule foreach, filter-branch, hook, instaweb, send-email, maintenance",
		Why: "runs another program", Use: "take the steps one by one, or ask the user to run the command"},
	{Words: "gitopia, gcc", Why: "has guards and approvals of its own", Use: "use its own tools, or ask the user to run the command"},
	{Words: "credential, credential-store, credential-cache, var", Why: "can reveal a credential", Use: "git signs in by itself where it must"},
	{Words: "--patch, --interactive, --edit, add -p, add -i, commit -p, config -e, --edit-description", Why: "needs a person at a terminal",
		Use: "name whole files, or pass a patch to apply --cached as stdin"},
	{Words: "reflog expire, reflog delete, reflog drop, prune, update-ref", Why: "removes the means to recover work",
		Use: "use branch, tag or reset, or ask the user to run the command"},
}
