package journeys

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e/gitopia/world"
)

// known has the tools of the Gitopia MCP Server, each with its parameters. R is owner and name.
const known = `get_user_context; set_active_dao dao_name; refresh_user_context; claim_fee_grant address; create_user username
list_repos owner; get_repo R; create_repo name description owner_id; fork_repository R fork_name fork_description branch fork_owner
toggle_repository_forking R; list_branches R; list_tags R limit; list_commits R branch limit; get_file_contents R branch path
list_releases R limit; create_release R tag_name release_name target description draft pre_release provider
list_labels R; create_label R label_name color description; delete_label R label_id
list_issues R; get_issue R issue_iid; create_issue R title description; comment_on_issue R issue_iid body
update_issue R issue_iid toggle_state state_comment add_labels remove_labels add_assignees remove_assignees
list_pull_requests R limit; get_pull_request R pull_iid; get_pull_request_diff R pull_iid limit
create_pull_request R title description head_branch base_branch assignees labels issue_iids
comment_on_pull_request R pull_iid body diff_hunk path position; merge_pull_request R pull_iid provider
git_clone repo_url local_path branch depth; sync_with_remote repo_path branch remote strategy
git_push repo_path remote branch force set_upstream dry_run; create_feature_branch repo_path branch_name base_branch
commit_and_push_changes repo_path commit_message files branch create_branch
create_feature_branch_pr repo_path R branch_name files commit_message pr_title pr_description base_branch assignees labels
update_feature_branch repo_path branch_name files commit_message
bootstrap_repo owner_id name create_readme create_gitignore local_path description initial_branch gitignore_template
get_dao id; create_dao name description avatar_url location website members voting_period percentage config
dao_list_members dao group_id limit; dao_list_proposals dao group_policy_address limit; dao_get_proposal proposal_id
dao_update_members dao group_id member_updates; dao_submit_proposal dao group_policy_address title summary metadata exec_try
dao_vote proposal_id option metadata exec_try; dao_exec proposal_id
list_bounties limit; get_bounty bounty_id; create_bounty R issue_iid amount expiry; update_bounty bounty_id expiry
close_bounty bounty_id; delete_bounty bounty_id
batch_execute operations; confirm_transaction pending_id; reject_transaction pending_id; list_pending_transactions`

// TestEveryTool calls all that the server lists, and holds the list to what that server's clients know.
func TestEveryTool(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	w.NeedProposals()
	a := w.Funded()
	a.Setenv("APPROVAL_MODE", "true")
	wary := newPerson(a, true)
	a.Setenv("APPROVAL_MODE", "")
	p := &tour{person: newPerson(a, true), world: w, other: w.User()}
	wary.called = p.called

	p.identity(wary)
	p.code()
	bounty := p.bounties()
	p.pulls()
	p.daos()
	p.documents(bounty)

	schemas := map[string]gjson.Result{}
	for tool, err := range p.server.Tools(context.Background(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schema, _ := json.Marshal(tool.InputSchema)
		if schemas[tool.Name] = gjson.ParseBytes(schema); !p.called[tool.Name] {
			t.Errorf("%s is never called", tool.Name)
		}
	}
	tools := strings.FieldsFunc(strings.ReplaceAll(known, " R", " owner name"), func(r rune) bool { return r == ';' || r == '\n' })
	if len(tools) != 57 {
		t.Errorf("%d tools are known", len(tools))
	}
	for _, tool := range tools {
		words := strings.Fields(tool)
		schema, listed := schemas[words[0]]
		if !listed {
			t.Errorf("%s is missing", words[0])
		}
		for _, parameter := range words[1:] {
			if !schema.Get("properties." + parameter).Exists() {
				t.Errorf("%s lacks %s", words[0], parameter)
			}
		}
	}
}

type tour struct {
	*person
	world *world.World
	other *world.Actor
}

// on calls a tool on the tour's repository, and approves it if it is held.
func (p *tour) on(tool string, args with) gjson.Result {
	p.T.Helper()
	args["owner"], args["name"] = p.Name, "widgets"
	return p.sent(tool, args)
}

func (p *tour) sent(tool string, args with) gjson.Result {
	p.T.Helper()
	result := p.call(tool, args)
	if result.Get("approval_required").Bool() {
		return p.approve(result)
	}
	return result
}

func (p *tour) identity(wary *person) {
	p.call("claim_fee_grant", with{})
	held := wary.call("create_user", with{"username": world.UniqueName("other")}).Get("pending_id").Str
	p.expect(wary.call("list_pending_transactions", with{}), "data.0.pending_id", held)
	wary.call("reject_transaction", with{"pending_id": held})
	wary.call("confirm_transaction", with{"pending_id": wary.call("create_user", with{"username": p.Name}).Get("pending_id").Str})
	p.expect(p.call("get_user_context", with{}), "data.username", p.Name)
	p.call("refresh_user_context", with{})
	p.expect(p.call("get_balance", with{}), "data.balance", "LORE")
}

func (p *tour) code() {
	p.call("create_repo", with{"name": "empty"})
	p.call("bootstrap_repo", with{"owner_id": p.Name, "name": "widgets", "create_readme": true, "create_gitignore": false, "local_path": "first"})
	p.expect(p.call("list_repos", with{"owner": p.Name}), "data.#", "2")
	p.expect(p.on("get_repo", with{}), "data.name", "widgets")
	p.expect(p.on("toggle_repository_forking", with{}), "allow_forking", "true")
	p.on("fork_repository", with{"fork_name": "parts"})
	p.call("git_clone", with{"repo_url": "gitopia://" + p.Name + "/widgets", "local_path": "second"})
	p.Run("git", "-C", "first", "tag", "v1")
	p.call("git_push", with{"repo_path": "first", "branch": "v1"})
	p.expect(p.on("list_tags", with{}), "data.0.name", "v1")
	p.expect(p.on("list_branches", with{}), "data.0.name", "main")
	p.expect(p.on("list_commits", with{}), "data.0.title", "Initial commit")
	p.on("get_file_contents", with{"branch": "main", "path": "README.md"})
	p.on("create_release", with{"tag_name": "v1", "release_name": "One"})
	p.expect(p.on("list_releases", with{}), "data.0.name", "One")
	label := p.on("create_label", with{"label_name": "bug", "color": "#ff0000"}).Get("label_id").Uint()
	p.expect(p.on("list_labels", with{}), "data.0.name", "bug")
	p.on("delete_label", with{"label_id": label})
	p.on("set_collaborator", with{"user": p.other.Name, "role": "TRIAGE"})
	p.expect(p.on("list_collaborators", with{}), "data", p.other.Address)
	p.on("remove_collaborator", with{"user": p.other.Name})
}

// bounties returns one that stays.
func (p *tour) bounties() uint64 {
	p.on("create_issue", with{"title": "The total is wrong", "description": "Too high."})
	p.on("update_issue", with{"issue_iid": 1, "add_assignees": []string{p.Address}})
	p.on("comment_on_issue", with{"issue_iid": 1, "body": "Mine."})
	p.call("batch_execute", with{"operations": []with{{"tool": "comment_on_issue", "params": with{"owner": p.Name, "name": "widgets", "issue_iid": 1, "body": "Still."}}}})
	p.expect(p.on("list_issue_comments", with{"issue_iid": 1}), "data", "Still.")
	p.expect(p.on("list_issues", with{}), "data.0.title", "The total is wrong")
	fund := func() uint64 {
		return p.on("create_bounty", with{"issue_iid": 1, "amount": []with{{"denom": "ulore", "amount": "1000"}}}).Get("bounty_id").Uint()
	}
	closed, deleted := fund(), fund()
	p.sent("update_bounty", with{"bounty_id": closed, "expiry": world.FarFuture})
	p.expect(p.on("get_issue", with{"issue_iid": 1}), "data.bounties.#", "2")
	p.expect(p.on("list_bounties", with{}), "data.#", "2")
	p.sent("close_bounty", with{"bounty_id": closed})
	p.sent("delete_bounty", with{"bounty_id": deleted})
	p.expect(p.call("get_bounty", with{"bounty_id": closed}), "data.state", "REVERTEDBACK")
	return closed
}

func (p *tour) pulls() {
	file := func(content string) []with { return []with{{"path": "cart.txt", "mode": "create", "content": content}} }
	p.on("create_feature_branch_pr", with{"repo_path": "first", "branch_name": "fix", "files": file("one\n"), "commit_message": "One", "pr_title": "Fix", "pr_description": "It."})
	p.call("update_feature_branch", with{"repo_path": "first", "branch_name": "fix", "files": file("two\n"), "commit_message": "Two"})
	p.on("update_pull_request", with{"pull_iid": 1, "issue_iids": []int{1}})
	p.on("comment_on_pull_request", with{"pull_iid": 1, "body": "Good."})
	p.expect(p.on("list_pull_request_comments", with{"pull_iid": 1}), "data", "Good.")
	p.expect(p.on("get_pull_request", with{"pull_iid": 1}), "data.issues", "1")
	p.expect(p.on("get_pull_request_diff", with{"pull_iid": 1}), "data.files.0.patch", "+two")
	p.expect(p.call("resume_pull_request", with{"repo_path": "second", "pull_iid": 1}), "branch", "fix")

	p.call("start_issue", with{"repo_path": "second", "issue_iid": 1})
	p.call("create_feature_branch", with{"repo_path": "second", "branch_name": "other"})
	p.write("second/other.txt", "other\n")
	p.call("commit_and_push_changes", with{"repo_path": "second", "commit_message": "Other"})
	p.on("create_pull_request", with{"title": "Other", "description": "Way.", "head_branch": "other", "base_branch": "main"})
	p.on("close_pull_request", with{"pull_iid": 2})
	p.on("merge_pull_request", with{"pull_iid": 1})
	p.expect(p.on("list_pull_requests", with{}), "data.#.state", `["CLOSED","MERGED"]`)
	p.expect(p.call("sync_with_remote", with{"repo_path": "second", "branch": "main"}), "message", "Pulled")
	p.expect(p.call("tidy_context_branches", with{"repo_path": "second"}), "branches.0.outcome", "#1 was merged")
}

func (p *tour) daos() {
	dao := world.UniqueName("dao")
	p.sent("create_dao", with{"name": dao, "description": "Ours"})
	treasury := p.expect(p.call("get_dao", with{"id": dao}), "data.name", dao).Get("data.address").Str
	p.call("set_active_dao", with{"dao_name": dao})
	proposal := p.sent("dao_submit_proposal", with{"dao": dao, "title": "Agree"}).Get("proposal_id").Uint()
	p.expect(p.call("dao_list_proposals", with{"dao": dao}), "data.0.title", "Agree")
	p.sent("dao_vote", with{"proposal_id": proposal, "option": "yes"})
	p.expect(p.call("dao_get_proposal", with{"proposal_id": proposal}), "data.title", "Agree")
	p.sent("dao_exec", with{"proposal_id": proposal})
	p.world.Fund(treasury, 1000)
	p.sent("dao_treasury_spend", with{"dao": dao, "recipient": p.other.Name, "amount": []with{{"denom": "ulore", "amount": "1000"}}})
	p.sent("dao_update_members", with{"dao": dao, "member_updates": []with{{"address": p.other.Address, "weight": "1"}}})
	p.expect(p.call("dao_list_members", with{"dao": dao}), "data.#", "2")
}

// documents gets every prompt, and reads through every template.
func (p *tour) documents(bounty uint64) {
	ctx, t := context.Background(), p.T
	prompts := map[string]map[string]string{
		"fix-issue":   {"owner": p.Name, "repo": "widgets", "issue_number": "1"},
		"review-pr":   {"owner": p.Name, "repo": "widgets", "pr_number": "1"},
		"hunt-bounty": {"min_amount": "5LORE", "state": "open"},
	}
	for prompt, err := range p.server.Prompts(ctx, nil) {
		if err != nil {
			t.Fatal(err)
		}
		var arguments []string
		for _, argument := range prompt.Arguments {
			arguments = append(arguments, argument.Name)
		}
		if slices.Sort(arguments); !slices.Equal(arguments, slices.Sorted(maps.Keys(prompts[prompt.Name]))) {
			t.Errorf("%s takes %v", prompt.Name, arguments)
		}
		got, err := p.server.GetPrompt(ctx, &mcp.GetPromptParams{Name: prompt.Name, Arguments: prompts[prompt.Name]})
		if err != nil {
			t.Fatalf("%s: %v", prompt.Name, err)
		}
		for _, named := range toolInPrompt.FindAllStringSubmatch(got.Messages[0].Content.(*mcp.TextContent).Text, -1) {
			if !p.called[named[1]] {
				t.Errorf("%s says to call %s, which is no tool", prompt.Name, named[1])
			}
		}
		delete(prompts, prompt.Name)
	}

	templates := map[string]string{
		"gitopia://repos/{owner}/{name}": `"name":"widgets"`, "gitopia://repos/{owner}/{name}/issues/{iid}": "The total is wrong",
		"gitopia://repos/{owner}/{name}/pulls/{iid}": "MERGED", "gitopia://bounties/{id}": "REVERTEDBACK",
	}
	fill := strings.NewReplacer("{owner}", p.Name, "{name}", "widgets", "{iid}", "1", "{id}", fmt.Sprint(bounty))
	for template, err := range p.server.ResourceTemplates(ctx, nil) {
		if err != nil {
			t.Fatal(err)
		}
		got, err := p.server.ReadResource(ctx, &mcp.ReadResourceParams{URI: fill.Replace(template.URITemplate)})
		if err != nil || !strings.Contains(got.Contents[0].Text, templates[template.URITemplate]) {
			t.Errorf("%s gave %v, %v", template.URITemplate, got, err)
		}
		delete(templates, template.URITemplate)
	}
	if len(prompts)+len(templates) > 0 {
		t.Errorf("these are missing: %v %v", prompts, templates)
	}
}

var toolInPrompt = regexp.MustCompile(`(?i)call (\w+_\w+)`)
