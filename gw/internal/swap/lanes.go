package swap

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Batch is what exchanges made of interleaved plans, one in each lane.
type Batch struct {
	Values  [kernels.Lanes]float64 // φ
	sources []int32
}

// Source returns the row of a lane's first plan that a point has now.
func (b *Batch) Source(lane, point int) int { return int(b.sources[point*kernels.Lanes+lane]) }

// ImproveLanes gives the rows of each plan so many of their best exchanges, while those gain more than least. That
// takes about as long for all lanes as [Swapper.Improve] does for three. The problem has from 2 to
// [kernels.MostExchanged] rows, and no self terms. The plans stay as they are, and the caller releases the memory.
func (s *Swapper) ImproveLanes(plans matrix, moves int, least float64) Batch {
	w, t, rows, n := s.w, &s.w.Team, &s.rows, plans.Rows
	b := Batch{sources: mem.Take[int32](w, n*kernels.Lanes)}
	for at := range b.sources {
		b.sources[at] = int32(at / kernels.Lanes)
	}
	defer w.Release(w.Mark())
	gains, between, betweenSkew := s.beginLanes(plans, &b.Values)
	rows.prepare()
	gaps := mem.TakeOperand[float32](w, n, n)
	kernels.Axpby(t, gaps.Data, 1, rows.barred.Data, -1, rows.barred.Data) // NaN for never, and otherwise 0
	kernels.Axpby(t, gaps.Data, 1, gaps.Data, 1, rows.gaps.Data)
	var best [kernels.Lanes]kernels.Exchange
	for left := moves - 1; left >= 0 && w.Err() == nil; left-- {
		kernels.LanePrice(t, &best, gains, between, gaps, least)
		if made := b.record(&best); made == 0 || left == 0 {
			break
		}
		kernels.LaneExchange(t, gains, between, s.d.Weight, s.d.A.Sym, false, &best)
		if s.d.A.HasSkew() {
			kernels.LaneExchange(t, gains, betweenSkew, s.d.Weight, s.d.A.Skew, true, &best)
		}
	}
	return b
}

// record notes the exchanges, and returns the number of lanes that have one.
func (b *Batch) record(exchanges *[kernels.Lanes]kernels.Exchange) (made int) {
	for lane, e := range exchanges {
		if e.First != e.Second {
			first, second := &b.sources[e.First*kernels.Lanes+lane], &b.sources[e.Second*kernels.Lanes+lane]
			*first, *second = *second, *first
			b.Values[lane] += e.Price
			made++
		}
	}
	return made
}

// beginLanes is side.begin in each lane, without the prices. It adds φ to values.
func (s *Swapper) beginLanes(plans matrix, values *[kernels.Lanes]float64) (gains, between, betweenSkew matrix) {
	w, t, d, n := s.w, &s.w.Team, s.d, plans.Rows
	take := func(cols int) matrix { return kernels.Dense(n, cols, mem.Take[float32](w, n*cols)) }
	addHalfTrace := func() {
		for i := range n {
			for lane, gain := range gains.Row(i)[i*kernels.Lanes:][:kernels.Lanes] {
				values[lane] += float64(gain) / 2
			}
		}
	}
	gains, beta := take(n*kernels.Lanes), 0.0
	if d.Linear.Rows > 0 {
		for load := range n {
			kernels.Gemm(t, false, false, 1, d.Linear, mem.ByLane(plans.Row(load)), 0, gains.Slice(0, n, load*kernels.Lanes, (load+1)*kernels.Lanes))
		}
		addHalfTrace()
		beta = 1
	}
	add := func(own, other matrix) matrix {
		between := take(gains.Cols)
		defer w.Release(w.Mark())
		half := take(plans.Cols)
		kernels.LaneMul(t, half, plans, other)
		kernels.LaneDots(t, between, half, plans)
		kernels.Gemm(t, false, false, d.Weight, own, between, beta, gains)
		beta = 1
		return between
	}
	if between = add(d.A.Sym, d.B.Sym); d.A.HasSkew() {
		betweenSkew = add(d.A.Skew, d.B.Skew)
	}
	addHalfTrace()
	return gains, between, betweenSkew
}
