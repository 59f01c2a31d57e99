package memory

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// lineInput is a line of checkpoints.
type lineInput struct {
	commitInput
	Timestamp string `json:"timestamp"`
	Author    string `json:"author"`
}

// lineReader makes events of JSON Lines. It runs beside the transaction, and so
// holds all that it needs from the store.
type lineReader struct {
	params  op.Params
	clone   string
	now     event.Time
	clock   int64 // for the next line without a timestamp
	current event.Ref
	refs    map[string]event.Ref // by name
	started []event.Ref          // the branches that only the lines name
	ignored []string

	repeats map[[12]byte]uint32 // how often each line has come
	ties    map[event.Time]int  // and each timestamp that has come twice in a row
	last    event.Time
}

func importLines(m *workspace.Memory, r io.Reader, size int64) (added, known int, err error) {
	current, err := m.Current()
	if err != nil {
		return 0, 0, err
	}
	lines := &lineReader{
		params: op.ParamsOf(reflect.TypeFor[lineInput]()), clone: m.Clone(), now: event.TimeOf(time.Now()), clock: m.Tick(),
		current: current.Ref, refs: map[string]event.Ref{}, repeats: map[[12]byte]uint32{}, ties: map[event.Time]int{},
	}
	for _, b := range slices.Concat(m.BranchesWith(event.Deleted, -1), m.Branches(-1)) {
		lines.refs[b.Name()] = b.Ref
	}
	added, known, err = m.AddAll(func(yield func(*event.Event, error) bool) {
		scanner := bufio.NewScanner(text.NewReader(r))
		scanner.Buffer(make([]byte, 64<<10), event.MaxLine)
		number, read := 1, int64(0)
		for ; scanner.Scan(); number++ {
			read += int64(len(scanner.Bytes())) + 1
			// Files that were joined each bring their byte order mark.
			if line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff"))); len(line) > 0 {
				if e, err := lines.event(line); !yield(e, atLine(number, err)) {
					return
				}
				m.Call.Progress(read, size)
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, atLine(number, fmt.Errorf("it is longer than the limit of %d bytes", event.MaxLine)))
		} else if err != nil {
			yield(nil, err)
		}
	})
	if err != nil {
		return 0, 0, err
	}
	if len(lines.ignored) > 0 {
		m.Call.Notify("these keys mean nothing to gcc_commit, and were ignored: %s", text.Clip(strings.Join(lines.ignored, ", "), 300))
	}
	for _, ref := range lines.started {
		state := event.BranchState{Status: event.Active, Description: "Imported", Created: lines.now, Parent: m.Default().Ref}
		if _, err := m.SetBranch(ref, state); err != nil {
			return 0, 0, err
		}
	}
	if added > 0 {
		m.Record(store.Activity{Time: lines.now, Action: "IMPORT", Branch: current.Name(), Message: "Imported " + text.Count(added, "event", "events")})
	}
	return added, known, nil
}

func atLine(number int, err error) error {
	if err == nil {
		return nil
	}
	type details struct {
		Line int `json:"line_number"`
	}
	hint := cmp.Or(op.AsError(err).Hint, "each line must be one JSON object")
	return op.Errorf(op.InvalidInput, "line %d: %v", number, err).Hintf("%s; nothing was imported", hint).With(details{number})
}

func (r *lineReader) event(line []byte) (*event.Event, error) {
	if isEvent(line) {
		return event.Parse(line)
	}
	if line[0] == '[' || string(line) == "{" {
		return nil, op.Errorf(op.InvalidInput, "it starts a JSON list, or an object that spans lines").
			Hintf("put each object on one line, as jq -c '.[]' does for a list")
	}
	var in lineInput
	var ignored []string
	if err := r.params.Decode(line, &in, &ignored); err != nil {
		return nil, err
	}
	for _, key := range ignored {
		if len(r.ignored) < 20 && !slices.Contains(r.ignored, key) {
			r.ignored = append(r.ignored, key)
		}
	}
	if len(in.Supersedes) > 0 {
		return nil, op.BadField("supersedes", "cannot be imported").Hintf("save a correction with 'git gcc commit'")
	}
	checkpoint := in.checkpoint()
	checkpoint.Author = strings.TrimSpace(in.Author)
	for _, path := range nonBlank(in.Files) {
		checkpoint.Files = append(checkpoint.Files, event.File{Path: path})
	}
	header := event.Header{Clone: r.clone, Private: in.private()}
	var err error
	if header.Branch, err = r.branch(strings.TrimSpace(in.Branch)); err != nil {
		return nil, err
	}
	if err := r.date(&header, in.Timestamp); err != nil {
		return nil, err
	}
	return event.NewImported(header, checkpoint, func(masked []byte) string {
		// The same checkpoint twice in one file is two checkpoints.
		hash := sha256.New()
		fmt.Fprintln(hash, in.Branch, header.Private)
		if in.Timestamp != "" {
			fmt.Fprintln(hash, int64(header.Time))
		}
		hash.Write(masked)
		sum := [12]byte(hash.Sum(nil))
		r.repeats[sum]++
		return fmt.Sprintf("line %x %d", sum, r.repeats[sum])
	})
}

func isEvent(line []byte) bool {
	if bytes.HasPrefix(line, []byte(`{"id":"`)) && bytes.Contains(line[:min(len(line), 90)], []byte(`","header":{`)) {
		return true
	}
	var keys struct{ Header json.RawMessage }
	return bytes.Contains(line, []byte(`"header"`)) && json.Unmarshal(line, &keys) == nil && keys.Header != nil
}

func (r *lineReader) branch(name string) (event.Ref, error) {
	if name == "" {
		return r.current, nil
	}
	if _, ok := r.refs[name]; !ok {
		if err := workspace.CheckNewName(name); err != nil {
			return "", err
		}
		r.refs[name], r.started = event.Ref(name), append(r.started, event.Ref(name))
	}
	return r.refs[name], nil
}

// date places a line in history: at its timestamp, and after the lines before
// it that have the same one.
func (r *lineReader) date(header *event.Header, timestamp string) error {
	if timestamp == "" {
		r.clock++
		header.Clock, header.Time = r.clock, r.now
		return nil
	}
	at, err := op.ParseTime("timestamp", timestamp)
	if err != nil {
		return err
	}
	header.Time = event.TimeOf(at)
	if header.Time == r.last || r.ties[header.Time] > 0 {
		r.ties[header.Time]++
	}
	r.last = header.Time
	header.Clock = header.Time.Clock() + int64(r.ties[header.Time])
	return nil
}
