package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// The command line has one command where MCP has three tools.
var (
	configOp = op.New(op.Spec{
		Command: "config",
		Summary: "Read or change this clone's settings.",
		Doc: "default_branch, current_branch and redaction_mode have an effect. gcc-mcp's other keys are\n" +
			"stored, and the reply says that they have none.",
		Examples: []string{"config --list", "config redaction_mode true"},
		Effect:   op.LocalWrite,
	}, workspace.Writing(configure))
	configGetOp = op.New(op.Spec{Tool: "gcc_config_get", Summary: "Read a setting.", Lenient: true}, workspace.Reading(configGet))
	configSetOp = op.New(op.Spec{
		Tool: "gcc_config_set", Summary: "Set default_branch, current_branch or redaction_mode.", Effect: op.LocalWrite, Lenient: true,
	}, workspace.Writing(configSet))
	configListOp = op.New(op.Spec{Tool: "gcc_config_list", Summary: "List the settings.", Lenient: true}, workspace.Reading(configList))
)

type configInput struct {
	placeInput
	Key   string  `json:"-" cli:"KEY" complete:"default_branch,current_branch,redaction_mode" usage:"the setting to read or change"`
	Value *string `json:"-" cli:"VALUE" usage:"its new value"`
	List  bool    `json:"-" cli:"--list -l" usage:"list all the settings"`
}

func (in *configInput) Effect() op.Effect {
	if in.List || in.Value == nil {
		return op.Read
	}
	return op.LocalWrite
}

func configure(ctx context.Context, m *workspace.Memory, in *configInput) (op.Result, error) {
	switch {
	case in.List:
		return configList(ctx, m, &in.placeInput)
	case in.Key == "":
		return nil, op.BadField("key", "is missing").Hintf("give KEY to read it, KEY VALUE to set it, or --list")
	case in.Value == nil:
		return configGet(ctx, m, &configGetInput{Key: in.Key})
	}
	return configSet(ctx, m, &configSetInput{Key: in.Key, Value: *in.Value})
}

// config is the settings in the shape of gcc-mcp's file.
type config struct {
	Version      string           `json:"version"`
	Name         string           `json:"project_name"`
	Description  string           `json:"project_description"`
	Default      string           `json:"default_branch"`
	Current      string           `json:"current_branch"`
	AutoCommit   bool             `json:"auto_commit"`
	Redaction    bool             `json:"redaction_mode"`
	Policy       string           `json:"git_context_policy"`
	Acknowledged bool             `json:"acknowledge_sensitive_data_risk"`
	Created      event.Time       `json:"created_at,omitempty"`
	Updated      event.Time       `json:"updated_at,omitempty"`
	Activity     []store.Activity `json:"activity_log"`
	MaxCommits   json.Number      `json:"max_commits,omitempty"`
	CacheTTL     json.Number      `json:"context_cache_ttl,omitempty"`
	Editor       string           `json:"editor,omitempty"`
	LogLevel     string           `json:"log_level,omitempty"`
}

func readConfig(m *workspace.Memory) config {
	project := m.Project()
	c := config{
		Version: "0.1.0", Name: project.Name, Description: project.Description, Default: m.Default().Name(), Current: m.CurrentName(),
		Policy: m.Setting(workspace.Policy), Activity: m.Activity(store.MaxActivity),
		AutoCommit: m.Setting(workspace.AutoCommit) == "true", Redaction: m.Setting(workspace.RedactionMode) == "true",
		MaxCommits: json.Number(m.Setting(workspace.MaxCommits)), CacheTTL: json.Number(m.Setting(workspace.CacheTTL)),
		Editor: m.Setting(workspace.Editor), LogLevel: m.Setting(workspace.LogLevel),
	}
	c.Acknowledged = c.Policy == workspace.Track
	c.Created, c.Updated = m.Dates()
	m.Redact(&c)
	return c
}

// values returns each setting as JSON.
func (c config) values() (values map[string]json.RawMessage) {
	encoded, _ := op.Marshal(c)          // it holds only texts, numbers and lists
	_ = json.Unmarshal(encoded, &values) // and is an object
	return values
}

// plain returns a JSON value as a person would type it.
func plain(value json.RawMessage) string {
	if s, err := strconv.Unquote(string(value)); err == nil {
		return s
	}
	return string(bytes.TrimPrefix(value, []byte("null")))
}

type configOutput struct {
	op.Done
	Config config `json:"config"`
}

type configListOutput struct{ configOutput }

func configList(_ context.Context, m *workspace.Memory, _ *placeInput) (*configListOutput, error) {
	return &configListOutput{configOutput{op.Done{Message: "The settings of this clone"}, readConfig(m)}}, nil
}

func (out *configListOutput) Text(p *op.Page) {
	values := out.Config.values()
	delete(values, "activity_log")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		p.Line("%s=%s", key, plain(values[key]))
	}
}

type configGetInput struct {
	placeInput
	Key string `json:"key" required:"true" max:"200"`
}

type configGetOutput struct {
	op.Done
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

func settingKey(typed string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "-", "_")
}

func configGet(_ context.Context, m *workspace.Memory, in *configGetInput) (*configGetOutput, error) {
	key := settingKey(in.Key)
	out := &configGetOutput{op.Done{Message: "The value of " + key}, key, readConfig(m).values()[key]}
	if out.Value == nil {
		out.Message = key + " is not set"
	}
	return out, nil
}

func (out *configGetOutput) Text(p *op.Page) { p.Line("%s", plain(out.Value)) }

type configSetInput struct {
	op.Where
	Key   string `json:"key" required:"true"`
	Value string `json:"value" required:"true" max:"2000" type:"string,number,boolean"`
}

func configSet(ctx context.Context, m *workspace.Memory, in *configSetInput) (*configOutput, error) {
	key := settingKey(in.Key)
	if key == "current_branch" {
		switched, err := checkout(ctx, m, &checkoutInput{Branch: in.Value})
		if err != nil {
			return nil, err
		}
		return &configOutput{switched.Done, readConfig(m)}, nil
	}
	setting, err := m.Set(key, in.Value)
	if err != nil {
		return nil, err
	}
	out := &configOutput{done(m, "Set %s to %s", key, m.Setting(setting)), readConfig(m)}
	if setting.Inert != "" {
		out.Message += ", but it has no effect: " + setting.Inert
	}
	return out, nil
}
