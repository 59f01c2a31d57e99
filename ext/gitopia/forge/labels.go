package forge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// Labels returns the ids of labels that are given by id or by name.
func Labels(repo *pb.Repository, given []string) (ids []uint64, _ error) {
	for _, label := range given {
		id, err := labelID(repo, strings.TrimSpace(label))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func labelID(repo *pb.Repository, given string) (uint64, error) {
	var names []string
	for _, matches := range []func(*pb.RepositoryLabel) bool{
		func(l *pb.RepositoryLabel) bool { return strconv.FormatUint(l.Id, 10) == given },
		func(l *pb.RepositoryLabel) bool { return l.Name == given },
		func(l *pb.RepositoryLabel) bool { return strings.EqualFold(l.Name, given) },
	} {
		found := slices.DeleteFunc(slices.Clone(repo.Labels), func(l *pb.RepositoryLabel) bool { return !matches(l) })
		if len(found) == 1 {
			return found[0].Id, nil
		}
	}
	for _, l := range repo.Labels {
		names = append(names, l.Name)
	}
	return 0, op.Errorf(op.NotFound, "%s has no label %.80q", repo.Name, given).
		Hintf("its labels are: %s", text.Clip(cmp.Or(strings.Join(names, ", "), "none"), 1000))
}

// LabelNames returns the names of the labels with these ids.
func LabelNames(repo *pb.Repository, ids []uint64) (names []string) {
	for _, l := range repo.Labels {
		if slices.Contains(ids, l.Id) {
			names = append(names, l.Name)
		}
	}
	return names
}
