package ghrun

import (
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// The options that several commands share. See [runner.Rule] for the notation.
const (
	repo    = ` R|repo@ `
	export  = ` json= q|jq= t|template= `
	list    = export + ` L|limit= `
	body    = ` b|body= F|body-file< attach< `
	filters = repo + list + ` a|assignee= A|author= app= l|label= S|search= s|state= `
	creates = repo + body + ` t|title= a|assignee= l|label= m|milestone= p|project= T|template< `
	edits   = repo + body + ` t|title= m|milestone= remove-milestone add-assignee= remove-assignee= add-label= remove-label=
		add-project= remove-project= `
	search  = list + ` R|repo= owner= language= match= order= sort= visibility= archived created= updated= `
	project = ` owner= format= q|jq= t|template= `
	scope   = repo + ` e|env= o|org= `
	notes   = repo + ` t|title= n|notes= F|notes-file< d|draft p|prerelease latest target= verify-tag discussion-category= `
)

var reads = []runner.Rule{
	{Commands: "api", Refine: api, Options: `X|method= f|raw-field= F|field= input< H|header= hostname= i|include paginate slurp
		p|preview= silent q|jq= t|template=`},
	{Commands: "issue list", Options: filters + `mention= m|milestone= type=`},
	{Commands: "pr list", Options: filters + `B|base= H|head= d|draft`},
	{Commands: "issue view, pr view", Options: repo + export + `c|comments`},
	{Commands: "issue status, pr status", Options: repo + export + `c|conflict-status`},
	{Commands: "pr diff", Options: repo + `name-only patch color= e|exclude=`},
	{Commands: "pr checks", Options: repo + export + `required watch fail-fast i|interval=`},
	{Commands: "repo view", Options: export + `b|branch= @`},
	{Commands: "repo list", Options: list + `archived no-archived fork source l|language= topic= visibility=`},
	{Commands: "repo read-file, repo read-dir", Options: repo + export + `ref=`},
	{Commands: "run list", Options: repo + list + `a|all b|branch= c|commit= created= e|event= s|status= u|user= w|workflow=`},
	{Commands: "run view", Options: repo + export + `a|attempt= j|job= log log-failed exit-status v|verbose`},
	{Commands: "run watch", Options: repo + `compact exit-status i|interval=`},
	{Commands: "workflow list", Options: repo + list + `a|all`},
	{Commands: "workflow view", Options: repo + `r|ref= y|yaml`},
	{Commands: "release list", Options: repo + list + `exclude-drafts exclude-pre-releases O|order=`},
	{Commands: "release view, repo autolink list, repo deploy-key list", Options: repo + export},
	{Commands: "label list", Options: repo + list + `S|search= order= sort=`},
	{Commands: "cache list", Options: repo + list + `k|key= r|ref= O|order= S|sort=`},
	{Commands: "secret list, variable list, variable get", Options: scope + export + `a|app=`},
	{Commands: "ruleset list, ruleset view, ruleset check", Options: repo + `L|limit= o|org= p|parents default`},
	{Commands: "gist list, org list", Options: `L|limit= public secret filter=`},
	{Commands: "gist view", Options: `f|filename= files r|raw`},
	{Commands: "project list, project view, project item-list, project field-list", Options: project + `L|limit= closed query=`},
	{Commands: "search issues, search prs", Options: search + `app= assignee= author= closed= commenter= comments= include-prs involves=
		label= locked mentions= milestone= no-assignee no-label no-milestone project= state= B|base= H|head= checks= draft merged
		merged-at= review= review-requested= reviewed-by=`},
	{Commands: "search repos", Options: search + `followers= forks= good-first-issues= include-forks= license= size= stars= topic=`},
	{Commands: "search code", Options: search + `extension= filename= size=`},
	{Commands: "search commits", Options: search + `author= author-date= author-name= committer= committer-date= hash= merge`},
	{Commands: "status", Options: `e|exclude= o|org=`},
	{Commands: "auth status", Options: `a|active h|hostname=`},
	{Commands: "config get", Refine: configGet},
	{Commands: `help, version, config list, alias list, extension list, ssh-key list, gpg-key list,
		repo license list, repo license view, repo gitignore list, repo gitignore view`},
}

var writes = []runner.Rule{
	{Commands: "pr checkout", Effect: op.LocalWrite, Options: repo + `b|branch= detach recurse-submodules !f|force`},
	{Commands: "repo clone", Effect: op.LocalWrite, Refine: firstIsRepo, Options: `u|upstream-remote-name= no-upstream`},
	{Commands: "gist clone", Effect: op.LocalWrite, Refine: firstIsRepo},
	{Commands: "repo set-default", Effect: op.LocalWrite, Options: `u|unset v|view @`},
	{Commands: "run download", Effect: op.LocalWrite, Refine: download, Options: repo + `D|dir< n|name= p|pattern=`},
	{Commands: "release download", Effect: op.LocalWrite, Options: repo + `D|dir< O|output< p|pattern= A|archive= skip-existing !clobber`},

	{Commands: "issue create", Effect: op.RemoteWrite, Options: creates + `type= parent@ blocked-by@ blocking@`},
	{Commands: "issue edit", Effect: op.RemoteWrite, Options: edits + `type= parent@ remove-parent add-sub-issue@ remove-sub-issue@`},
	{Commands: "issue comment, pr comment", Effect: op.RemoteWrite, Options: repo + body + `edit-last create-if-none !delete-last yes`},
	{Commands: "issue close", Effect: op.RemoteWrite, Options: repo + `c|comment= r|reason= duplicate-of@`},
	{Commands: "issue reopen, pr reopen", Effect: op.RemoteWrite, Options: repo + `c|comment=`},
	{Commands: "issue lock, issue unlock, issue pin, issue unpin, pr lock, pr unlock", Effect: op.RemoteWrite, Options: repo + `r|reason=`},
	{Commands: "issue develop", Effect: op.RemoteWrite, Options: repo + `b|base= branch-repo@ c|checkout l|list n|name=`},
	{Commands: "issue transfer", Effect: op.RemoteWrite, Options: repo + `@`},
	{Commands: "pr create", Effect: op.RemoteWrite, Options: creates + `B|base= H|head= d|draft f|fill fill-first fill-verbose r|reviewer=
		no-maintainer-edit dry-run`},
	{Commands: "pr edit", Effect: op.RemoteWrite, Options: edits + `B|base= add-reviewer= remove-reviewer=`},
	{Commands: "pr review", Effect: op.RemoteWrite, Options: repo + body + `a|approve c|comment r|request-changes`},
	{Commands: "pr merge", Effect: op.RemoteWrite, Options: repo + body + `m|merge r|rebase s|squash t|subject= auto disable-auto
		match-head-commit= A|author-email= d|delete-branch !admin`},
	{Commands: "pr close", Effect: op.RemoteWrite, Options: repo + `c|comment= !d|delete-branch`},
	{Commands: "pr ready, pr update-branch", Effect: op.RemoteWrite, Options: repo + `undo !rebase`},
	{Commands: "pr revert", Effect: op.RemoteWrite, Options: repo + body + `t|title= d|draft`},
	{Commands: "label create, label edit, label clone", Effect: op.RemoteWrite, Refine: labelSource, Options: repo + `c|color= d|description= n|name= f|force`},
	{Commands: "release create", Effect: op.RemoteWrite, Refine: assets, Options: notes + `generate-notes notes-from-tag notes-start-tag= fail-on-no-commits`},
	{Commands: "release edit", Effect: op.RemoteWrite, Options: notes + `tag=`},
	{Commands: "release upload", Effect: op.RemoteWrite, Refine: assets, Options: repo + `!clobber`},
	{Commands: "repo create", Effect: op.RemoteWrite, Options: `public private internal d|description= h|homepage= add-readme g|gitignore=
		l|license= p|template@ t|team= c|clone s|source< r|remote= push disable-issues disable-wiki @`},
	{Commands: "repo fork", Effect: op.RemoteWrite, Options: `clone remote remote-name= org= fork-name= default-branch-only @`},
	{Commands: "repo sync", Effect: op.RemoteWrite, Options: `b|branch= s|source@ !force @`},
	{Commands: "repo edit", Effect: op.RemoteWrite, Options: `d|description= h|homepage= add-topic= remove-topic= default-branch= template
		allow-forking allow-update-branch delete-branch-on-merge enable-auto-merge enable-discussions enable-issues enable-projects
		enable-wiki enable-merge-commit enable-rebase-merge enable-squash-merge !visibility= accept-visibility-change-consequences @`},
	{Commands: "repo unarchive", Effect: op.RemoteWrite, Options: `y|yes @`},
	{Commands: "run rerun, run cancel", Effect: op.RemoteWrite, Options: repo + `failed j|job= d|debug force`},
	{Commands: "workflow run", Effect: op.RemoteWrite, Options: repo + `r|ref= f|raw-field= F|field= json`},
	{Commands: "workflow enable, workflow disable", Effect: op.RemoteWrite, Options: repo},
	{Commands: "secret set, variable set", Effect: op.RemoteWrite, Options: scope + `b|body= f|env-file< a|app= v|visibility=`},
	{Commands: "gist create", Effect: op.RemoteWrite, Options: `d|desc= f|filename= p|public <`},
	{Commands: "project create, project edit, project close, project item-add, project item-create, project item-edit, project item-archive",
		Effect: op.RemoteWrite, Options: project + `title= body= description= url@ id= project-id= field-id= text= number= date=
		single-select-option-id= iteration-id= clear undo`},

	{Commands: "repo delete, repo archive", Effect: op.RemoteWrite, Options: `y|yes @ !`},
	{Commands: "repo rename, issue delete, label delete, release delete, release delete-asset, gist delete", Effect: op.RemoteWrite,
		Options: repo + `y|yes cleanup-tag !`},
	{Commands: "run delete, secret delete, variable delete", Effect: op.RemoteWrite, Options: scope + `!`},
	{Commands: "cache delete", Effect: op.RemoteWrite, Options: repo + `a|all r|ref=`},
	{Commands: "project delete, project item-delete", Effect: op.RemoteWrite, Options: project + `id= !`},
}

var advice = []runner.Advice{
	{Words: "auth token, auth git-credential, --show-token, auth status -t, --verbose", Why: "reveals the token", Use: "gh signs its requests by itself"},
	{Words: "auth, config set, alias, extension, ssh-key, gpg-key, repo deploy-key", Why: "changes who has access or what runs later",
		Use: "ask the user to run the command"},
	{Words: "browse, codespace, copilot, --web, --editor", Why: "runs another program", Use: "ask for the address with --json url, and give text with --body"},
	{Words: "--cache, --output", Why: "writes a file", Use: "leave it out: the output is returned, and can be paged"},
}
