package view

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/text"
)

// The roadmap's first line names the event that it shows, so that an edit made
// to an old copy does not silently replace a newer roadmap.
const (
	markOpen  = "<!-- git gcc roadmap "
	markClose = ": edit freely, but keep this line -->\n"
)

// RoadmapPath returns the roadmap's file in a worktree.
func RoadmapPath(top string) string { return filepath.Join(top, Dir, RoadmapFile) }

// WriteRoadmap shows a roadmap. The id is zero for one that no event holds yet.
func (f *Folder) WriteRoadmap(id event.ID, roadmap string) error {
	return disk.Replace(f.root, RoadmapFile, fmt.Append(nil, markOpen, id.String(), markClose, text.Visible(roadmap)))
}

// ReadRoadmap returns the text of the roadmap's file, and the event that it says
// it shows: nil if it does not say.
func ReadRoadmap(top string) (roadmap string, shows *event.ID, err error) {
	if !disk.IsDir(filepath.Join(top, Dir)) || !disk.IsFile(RoadmapPath(top)) {
		return "", nil, os.ErrNotExist
	}
	f, err := os.Open(RoadmapPath(top))
	if err != nil {
		return "", nil, err
	}
	defer f.Close()
	if roadmap, err = text.Read(f, event.MaxText-1); err != nil {
		return "", nil, err
	}
	// A power cut or an editor in mid-save leaves an empty file; no one means it.
	if roadmap = text.LF(roadmap); strings.Trim(roadmap, " \n\x00") == "" {
		return "", nil, os.ErrNotExist
	}
	if strings.Contains(roadmap, "\x00") {
		return "", nil, fmt.Errorf("%w: it has NUL bytes, as when PowerShell's >> adds UTF-16", text.ErrEncoding)
	}
	before, rest, _ := strings.Cut(roadmap, markOpen)
	line, after, _ := strings.Cut(rest, "\n")
	hex, _, _ := strings.Cut(line, ":")
	if id := new(event.ID); id.UnmarshalText([]byte(hex)) == nil {
		return strings.TrimLeft(before+after, "\n"), id, nil
	}
	return roadmap, nil, nil
}
