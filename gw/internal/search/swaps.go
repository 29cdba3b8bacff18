package search

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A polisher is the escape of a contest's Frank–Wolfe descents: swaps and trades, on a problem written out once.
type polisher struct {
	w        *mem.Workspace
	p        *problem.Problem
	dense    problem.Dense
	swapper  swap.Swapper
	patience int
	bar      float64 // the value below which a plan is too far behind to be worth polishing
	known    float64 // that of the best plan, which has been polished
}

// open takes the memory for a problem, which the caller releases.
func (s *polisher) open(w *mem.Workspace, p *problem.Problem) {
	s.w, s.p, s.dense = w, p, problem.WriteOut(w, p)
	s.swapper.Open(w, &s.dense)
}

// Escape implements [frankwolfe.Escape].
func (s *polisher) Escape(it *transport.Iterate, gain mem.Matrix) bool {
	if it.Value < s.bar || math.Abs(it.Value-s.known) <= winningShare*s.p.Headroom(it.Value) {
		return false
	}
	return s.swap(it) || s.trade(it, gain)
}

func (s *polisher) trade(it *transport.Iterate, gain mem.Matrix) bool {
	p := s.p
	if p.Rows.Len()+p.Cols.Len() > mostTraded || s.w.Err() != nil {
		return false
	}
	trade := s.swapper.BestTrade(p.ArcsOf(s.w, it), gain)
	if trade.Rise <= leastTrade*p.Headroom(it.Value)+swapNoise*p.Size {
		return false
	}
	trade.Apply(it.Plan)
	it.Status, it.Value = transport.Feasible, it.Value+trade.Rise
	return true
}

func (s *polisher) swap(it *transport.Iterate) bool {
	w := s.w
	kernels.Convert(&w.Team, s.swapper.Plan(), it.Plan)
	_, rise := s.swapper.Improve(swap.Effort{Least: leastSwap*s.p.Headroom(it.Value) + swapNoise*s.p.Size, Patience: s.patience})
	if rise == 0 || w.Err() != nil {
		return false
	}
	defer w.Release(w.Mark())
	before := mem.TakeOperand[float64](w, it.Plan.Rows, it.Plan.Cols)
	copy(before.Data, it.Plan.Data)
	for i, row := range s.swapper.RowSources {
		to, from := it.Plan.Row(i), before.Row(int(row))
		for j, col := range s.swapper.ColSources {
			to[j] = from[col]
		}
	}
	it.Status, it.Value = transport.Feasible, it.Value+rise
	return true
}
