package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/collection"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
)

// A Neighbor is a member of an [Index] and its discrepancy from a query.
type Neighbor struct {
	Index       int
	Discrepancy float64
	// Estimate marks a member that was not solved before the context ended. Its Discrepancy is then a
	// forecast from its sketch, which serves to rank it and is often too low.
	Estimate bool
}

// An Index answers nearest-neighbour queries. It is safe for concurrent use.
type Index struct {
	index *collection.Index
}

// NewIndex returns an index of spaces, as if they were added to an empty one. To be able to cancel
// that, give it none and call [Index.Add].
func NewIndex(spaces []Space, opt Options) (*Index, error) {
	ctx := context.Background()
	b, _, _, err := opt.batch(ctx, "spaces", nil)
	if err != nil {
		return nil, err
	}
	x := &Index{collection.NewIndex(b.Config, opt.prepared())}
	if _, err := x.Add(ctx, spaces...); err != nil {
		return nil, err
	}
	return x, nil
}

// Add copies spaces into the index, where they are numbered from first on. With an error it adds none.
// Queries do not wait for it, and see the members that there were when they began.
//
// The first spaces that an index gets turn a RelativeEpsilon into one ε for good. Options.Progress counts
// the spaces of each Add, and must not itself call Add; queries do not call it.
func (x *Index) Add(ctx context.Context, spaces ...Space) (first int, err error) {
	if err := x.check(ctx); err != nil {
		return 0, err
	}
	inputs := make([]geometry.Input, len(spaces))
	for i, s := range spaces {
		inputs[i] = s.input()
	}
	return x.index.Add(ctx, inputs)
}

// Len returns the number of members.
func (x *Index) Len() int {
	if x == nil || x.index == nil {
		return 0
	}
	return x.index.Len()
}

// Nearest returns the k members with the least Distance(query, member).Discrepancy, nearest first and
// ties by index, or all members if there are fewer. Under the square loss it skips those that
// [LowerBound] rules out, and the answer is still that of a full scan.
//
// With the context's error it returns as many: the likeliest so far, some of which may be estimates.
func (x *Index) Nearest(ctx context.Context, query Space, k int) ([]Neighbor, error) {
	if err := x.check(ctx); err != nil {
		return nil, err
	}
	if k < 0 {
		return nil, fault.Invalid("k is %d; it must not be negative", k)
	}
	found, err := x.index.Nearest(ctx, query.input(), k)
	var neighbors []Neighbor
	for _, neighbor := range found {
		neighbors = append(neighbors, Neighbor(neighbor))
	}
	return neighbors, err
}

// Plan is [Distance] from a query to a member, such as a Neighbor's Index, under the index's options and ε.
// It solves the pair again, and finds the very discrepancy that Nearest does.
func (x *Index) Plan(ctx context.Context, query Space, member int) (Result, error) {
	if err := x.check(ctx); err != nil {
		return Result{}, err
	}
	found, err := x.index.Plan(ctx, query.input(), member)
	result, err := newResult(found.Result, found.Plan, err)
	if result.Plan != nil {
		result.MassA, result.MassB = found.RowSums, found.ColSums
	}
	return result, err
}

func (x *Index) check(ctx context.Context) error {
	if x == nil || x.index == nil {
		return fault.Invalid("the Index was not made by NewIndex")
	}
	return checkContext(ctx)
}
