package legacy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// mapping is a YAML mapping being written, in order.
type mapping struct{ yaml.Node }

func newMapping() *mapping { return &mapping{yaml.Node{Kind: yaml.MappingNode}} }

func (m *mapping) put(key string, value *yaml.Node) *mapping {
	m.Content = append(m.Content, plain(key), value)
	return m
}

// plain is for keys, numbers and truth values.
func plain(value any) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)} }

// quoted is for every text and time, since gcc-mcp reads YAML 1.1, which takes
// more bare words for other types than our encoder knows of.
func quoted(value any) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: fmt.Sprint(value)}
}

func quotedOrNull[T comparable](value T) *yaml.Node {
	if value == *new(T) {
		return plain("null")
	}
	return quoted(value)
}

func sequence[T any](items []T, node func(T) *yaml.Node) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		list.Content = append(list.Content, node(item))
	}
	return list
}

func texts(items []string) *yaml.Node {
	return sequence(items, func(s string) *yaml.Node { return quoted(s) })
}

func (c Config) file() *yaml.Node {
	m := newMapping().put("version", quoted("0.1.0")).put("project_name", quoted(c.Name)).put("project_description", quoted(c.Description)).
		put("default_branch", quoted(c.Default)).put("current_branch", quoted(c.Current)).
		put("git_context_policy", quoted("ignore")).put("acknowledge_sensitive_data_risk", plain(false)).
		put("created_at", quoted(c.Created)).put("updated_at", quoted(c.Updated)).
		put("activity_log", sequence(c.Activity, func(a store.Activity) *yaml.Node {
			return &newMapping().put("timestamp", quoted(a.Time)).put("action", quoted(a.Action)).
				put("branch", quoted(a.Branch)).put("message", quoted(a.Message)).Node
		}))
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		m.put(key, new(c.Settings[key]))
	}
	return &m.Node
}

func (b *Branch) head() *yaml.Node {
	state, integration := b.State, "open"
	if state.MergedInto != "" {
		integration = "merged"
	}
	branch := newMapping().put("name", quoted(b.Name)).put("created", quoted(state.Created)).put("parent", quotedOrNull(state.Parent)).
		put("status", quoted(state.Status)).put("integration_status", quoted(integration)).put("description", quoted(state.Description))
	if state.MergedInto != "" {
		branch.put("merged_into", quoted(state.MergedInto)).put("merged_at", quoted(state.MergedAt))
	}
	if state.ArchivedAt != 0 {
		branch.put("archived_at", quoted(state.ArchivedAt))
	}
	var last event.Time
	var files []string
	tags := slices.Clone(state.Tags)
	for _, e := range b.Entries {
		last = e.Time
		if c, ok := e.Content.(*event.Checkpoint); ok {
			files, tags = append(files, c.Paths()...), append(tags, c.Tags...)
		}
	}
	return &newMapping().put("branch", &branch.Node).
		put("commits", &newMapping().put("count", plain(len(b.Entries))).put("last", quotedOrNull(last)).Node).
		put("files", &newMapping().put("modified", texts(distinct(files))).put("created", texts(nil)).Node).
		put("tags", texts(distinct(tags))).Node
}

// metadata encodes the history a part at a time, since the encoder takes many
// times the size of what it is given.
func (b *Branch) metadata() ([]byte, error) {
	data, err := yaml.Marshal(b.head())
	if len(b.Entries) == 0 {
		return append(data, "history: []\n"...), err
	}
	data = append(data, "history:\n"...)
	for entries := range slices.Chunk(b.Entries, 32) {
		part, partErr := yaml.Marshal(sequence(entries, b.historyEntry))
		data, err = append(data, part...), cmp.Or(err, partErr)
	}
	return data, err
}

func (b *Branch) historyEntry(e Entry) *yaml.Node {
	m := newMapping().put("id", quoted(e.ID))
	switch c := e.Content.(type) {
	case *event.Merge:
		m.put("type", quoted(store.TypeMerge)).put("message", quoted(fmt.Sprintf("Merged %s -> %s", c.Source, b.Name))).
			put("summary", quoted(c.Summary)).put("timestamp", quoted(e.Time)).put("tags", texts(nil)).put("merged_commits", plain(c.Commits))
	case *event.Checkpoint:
		m.put("type", quoted(c.Type)).put("message", quoted(c.Message)).put("timestamp", quoted(e.Time)).
			put("tags", texts(c.Tags)).put("files_modified", texts(c.Paths())).put("tests_passed", plain(!c.TestsFailed))
	}
	return &m.Node
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}
