package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	queryv1 "cosmossdk.io/api/cosmos/base/query/v1beta1"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/types/query"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func internal(err error) {
	if err != nil {
		must(status.Error(codes.Internal, err.Error()))
	}
}

func sdkPage(p *queryv1.PageRequest) *query.PageRequest {
	return &query.PageRequest{Key: p.GetKey(), Offset: p.GetOffset(), Limit: p.GetLimit(), CountTotal: p.GetCountTotal(), Reverse: p.GetReverse()}
}

// page is the SDK's own paging, which works.
func (t table[M]) page(c *call, request *queryv1.PageRequest, under ...any) (rows []M, _ *queryv1.PageResponse) {
	page, err := query.Paginate(t.under(c, under...), sdkPage(request), func(_, value []byte) error {
		rows = append(rows, t.decode(value))
		return nil
	})
	internal(err)
	return rows, &queryv1.PageResponse{NextKey: page.NextKey, Total: page.Total}
}

// How far past the right position a list's keys and its last page run.
const (
	exact    = 0
	offByOne = 1
)

// pageByPosition serves the lists whose key is an index. With slip, the first
// key skips a row or is missing, and the last page by key panics.
func pageByPosition[M any](all []M, request *queryv1.PageRequest, slip uint64) (rows []M, page *queryv1.PageResponse) {
	total, limit := uint64(len(all)), cmp.Or(request.GetLimit(), query.DefaultLimit)
	page = &queryv1.PageResponse{}
	if len(request.GetKey()) > 0 {
		if request.Offset > 0 {
			internal(fmt.Errorf("invalid request, either offset or key is expected, got both"))
		}
		for i := sdk.BigEndianToUint64(request.Key); i < total+slip; i++ {
			if uint64(len(rows)) == limit {
				page.NextKey = sdk.Uint64ToBigEndian(i)
				break
			}
			rows = append(rows, all[i])
		}
		return rows, page
	}
	start := min(request.GetOffset(), total)
	end := start + min(limit, total-start)
	if end+slip < total {
		page.NextKey = sdk.Uint64ToBigEndian(end + slip)
	}
	if request.GetLimit() == 0 || request.CountTotal {
		page.Total = total
	}
	return all[start:end], page
}

// pageIgnoringKey rounds the offset down to a whole page, and gives a key that it never reads.
func pageIgnoringKey[M any](all []M, request *queryv1.PageRequest) ([]M, *queryv1.PageResponse) {
	total, limit := uint64(len(all)), cmp.Or(request.GetLimit(), query.DefaultLimit)
	start := min(request.GetOffset()/limit*limit, total)
	end, page := start+min(limit, total-start), &queryv1.PageResponse{Total: total}
	if end < total {
		page.NextKey = strconv.AppendUint(nil, end, 10)
	}
	return all[start:end], page
}

// listed is an issue or a pull request.
type listed interface {
	GetCreator() string
	GetTitle() string
	GetAssignees() []string
	GetLabels() []uint64
	GetUpdatedAt() int64
}

type options interface {
	GetCreatedBy() string
	GetAssignee() string
	GetLabels() string
	GetLabelIds() []uint64
	GetSort() string
	GetSearch() string
	GetUpdatedAfter() int64
	GetUpdatedBefore() int64
}

func filter[M listed](c *call, all []M, o options, also func(M) bool) []M {
	if o.GetSort() != "ASC" {
		slices.Reverse(all)
	}
	return slices.DeleteFunc(all, func(m M) bool {
		labels := m.GetLabels()
		return !c.among(o.GetCreatedBy(), m.GetCreator()) || !c.among(o.GetAssignee(), m.GetAssignees()...) || !also(m) ||
			o.GetLabels() == "ANY" && len(labels) == 0 || o.GetLabels() == "NONE" && len(labels) > 0 ||
			slices.ContainsFunc(o.GetLabelIds(), func(id uint64) bool { return !slices.Contains(labels, id) }) ||
			m.GetUpdatedAt() <= o.GetUpdatedAfter() || o.GetUpdatedBefore() != 0 && m.GetUpdatedAt() >= o.GetUpdatedBefore() ||
			!strings.Contains(strings.ToLower(m.GetTitle()), strings.ToLower(o.GetSearch()))
	})
}

// among reports whether a filter's person, if it has one, is in a list.
func (c *call) among(person string, addresses ...string) bool {
	if person == "" {
		return true
	}
	who := c.lookUp(person)
	if who == nil {
		internal(status.Error(codes.NotFound, errNobody.Error()))
	}
	return slices.Contains(addresses, who.GetId())
}

// inState takes any text that is not a state to mean all.
func inState(wanted string, state fmt.Stringer, known map[string]int32) bool {
	_, ok := known[wanted]
	return !ok || wanted == state.String()
}
