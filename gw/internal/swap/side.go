package swap

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// movesPerPoll hide the cost of reading the clock.
const movesPerPoll = 64

// never is the price of an exchange that is not allowed.
var never = float32(math.Inf(-1))

// A side is the assignment of the rows that a plan first had, its loads, to one space's points.
// Its square matrices are widened over their gaps.
type side struct {
	own, other *geometry.Form[float32]
	linear     matrix // with a row for each point
	masses     []float64
	weight     float32
	isPrepared bool

	gaps               matrix // ½·weight·(A[i,i] + A[k,k] − 2·A[i,k]): a skew part adds nothing of second order
	barred             matrix // never for a point with itself, for unequal weights and for tabu pairs; otherwise 0
	hasTwins, isUneven bool   // some two points weigh the same, and some do not

	load, sources        []int32 // of each point: now, and in the best assignment so far
	recent               []int32 // the memory of a tabu list
	between, betweenSkew matrix  // M, by loads
	gains                matrix  // ⟨the gain's row of a point, a load⟩
	prices               matrix  // by pairs of points
	half                 matrix  // scratch in the shape of the plan
	// Views are kept, since making them for each plan would take as long as its products.
	wideHalf, wideOther, squareGains, squarePrices matrix
	// With a self term, r·rᵀ for the loads' sums r is a second M, and its H a second A.
	self, selfGaps, products matrix
	vectors                  matrix // the rows named below
}

// The rows of side.vectors.
const (
	ownGain    = iota // of each point with its load
	selfLoad          // the diagonal of M
	loadSum           // r
	loadSquare        // r²
	nothing           // zeros
	bestPrice         // of each point
	byPoint           // with the next two, the factors of the change in the gains
	byHolder
	byLoad
	openColumns // 0, and −∞ over the gaps
	vectorCount
)

// open only takes memory: the columns of a permutation, for one, are never exchanged.
func (s *side) open(w *mem.Workspace, own, other *geometry.Form[float32], linear matrix, self matrix, weights []float64, weight float64) {
	n := len(weights)
	*s = side{own: own, other: other, linear: linear, self: self, masses: weights, weight: float32(weight)}
	s.load, s.sources, s.recent = mem.Take[int32](w, n), mem.Take[int32](w, n), mem.Take[int32](w, 2*tenure(n))
	all := mem.Widened(&w.Team, mem.TakeOperand[float32](w, 6*n+vectorCount, n))
	for k, m := range [...]*matrix{&s.gaps, &s.barred, &s.between, &s.betweenSkew, &s.gains, &s.prices} {
		*m = all.Slice(k*n, (k+1)*n, 0, all.Cols)
		m.Data = m.Data[:n*m.Stride]
	}
	s.vectors, s.half = all.Slice(6*n, all.Rows, 0, all.Cols), mem.TakeOperand[float32](w, n, other.Sym.Rows)
	s.wideHalf, s.wideOther = mem.Widened(&w.Team, s.half), mem.Widened(&w.Team, other.Sym)
	s.squareGains, s.squarePrices = s.gains.Slice(0, n, 0, n), s.prices.Slice(0, n, 0, n)
	if self.Rows > 0 {
		s.selfGaps, s.products = mem.Widened(&w.Team, mem.TakeMatrix[float32](w, n, n)), mem.Widened(&w.Team, mem.TakeMatrix[float32](w, n, n))
	}
	for i, mass := range weights {
		s.isUneven, s.hasTwins = s.isUneven || mass != weights[0], s.hasTwins || slices.Contains(weights[:i], mass)
	}
}

// prepare writes what no plan changes, the first time.
func (s *side) prepare() {
	if s.isPrepared {
		return
	}
	for _, m := range [...]*matrix{&s.gaps, &s.barred, &s.gains, &s.prices, &s.vectors, &s.half} {
		clear(m.Data)
	}
	mem.Fill(s.vectors.Row(openColumns)[len(s.load):], never)
	s.writeGaps(&s.gaps, s.weight, &s.own.Sym)
	s.writeGaps(&s.selfGaps, 1, &s.self)
	for i, mass := range s.masses {
		barred := s.barred.Row(i)
		for k := 0; s.isUneven && k < len(s.masses); k++ {
			if s.masses[k] != mass {
				barred[k] = never
			}
		}
		barred[i] = never
	}
	s.isPrepared = true
}

func (s *side) writeGaps(dst *matrix, weight float32, m *matrix) {
	halves := s.vectors.Row(byPoint)[:m.Rows]
	for i := range halves {
		halves[i] = m.Row(i)[i] / 2
	}
	for i, own := range halves {
		gaps, entries := dst.Row(i)[:len(halves)], m.Row(i)[:len(halves)]
		for k, theirs := range halves {
			gaps[k] = weight * (own + theirs - entries[k])
		}
	}
}

// improve permutes the rows of a plan, given its widened transpose.
func (s *side) improve(w *mem.Workspace, plan, flipped *matrix, how Effort) (value, rise float64) {
	s.prepare()
	t, open := &w.Team, s.vectors.Row(openColumns)
	value = s.begin(t, plan, flipped)
	mem.Identity(s.sources)
	tabu, floor := tabuList{pairs: s.recent[:0]}, how.Least
	if how.Patience > 0 {
		floor = math.Inf(-1)
	}
	for climb, idle := 0.0, 0; idle <= how.Patience; idle++ {
		i := kernels.ArgMax(t, s.vectors.Row(bestPrice), open, floor)
		if i < 0 || w.Tally.Swaps%movesPerPoll == 0 && w.Err() != nil {
			break
		}
		k := kernels.ArgMax(t, s.prices.Row(i), open, math.Inf(-1))
		if k < 0 {
			break
		}
		climb += float64(s.prices.Row(i)[k])
		if how.Patience > 0 {
			tabu.add(s, i, k)
		}
		s.exchange(t, i, k)
		w.Tally.Swaps++
		if idle > 0 && how.Patience > 0 && climb > rise+how.Least {
			// The prices' rounding adds up around a cycle of moves, and would set records without end.
			climb = s.climbOf(t, plan)
		}
		if climb > rise+how.Least {
			rise, idle = climb, -1
			copy(s.sources, s.load)
		}
	}
	tabu.clear(s)
	if rise > 0 {
		copy(s.half.Data, plan.Data)
		for i, source := range s.sources {
			copy(plan.Row(i), s.half.Row(int(source)))
		}
	}
	return value + rise, rise
}

// climbOf returns how far the loads raise φ, by its definition.
func (s *side) climbOf(t *kernels.Team, plan *matrix) (climb float64) {
	add := func(weight float32, own, between *matrix) {
		for i, load := range s.load {
			relations, now, before, sum := own.Row(i), between.Row(int(load)), between.Row(i), 0.0
			for k, theirs := range s.load {
				sum += float64(relations[k]) * (float64(now[theirs]) - float64(before[k]))
			}
			climb += float64(weight) / 2 * sum
		}
	}
	add(s.weight, &s.own.Sym, &s.between)
	if s.own.HasSkew() {
		add(s.weight, &s.own.Skew, &s.betweenSkew)
	}
	if s.self.Rows > 0 {
		add(1, &s.self, &s.products)
	}
	for i := range s.linear.Rows {
		climb += kernels.Dot(t, s.linear.Row(i), plan.Row(int(s.load[i]))) - kernels.Dot(t, s.linear.Row(i), plan.Row(i))
	}
	return climb
}

// begin gives each point its own row, prices all exchanges, and returns φ.
func (s *side) begin(t *kernels.Team, plan, flipped *matrix) (value float64) {
	n, weight := len(s.load), float64(s.weight)
	multiply := func(own, other, between *matrix, alpha, beta float64) {
		kernels.Gemm(t, false, false, 1, *plan, *other, 0, s.wideHalf)
		kernels.Gemm(t, false, false, 1, s.half, *flipped, 0, *between)
		kernels.Gemm(t, false, false, alpha, *own, *between, beta, s.gains)
	}
	multiply(&s.own.Sym, &s.wideOther, &s.between, weight, 0)
	if s.own.HasSkew() {
		skew := mem.Widened(t, s.other.Skew)
		multiply(&s.own.Skew, &skew, &s.betweenSkew, -weight, 1)
	}
	if s.self.Rows > 0 {
		sums, pulls := s.vectors.Row(loadSum), s.vectors.Row(byPoint)[:n]
		mem.Fill(s.half.Row(0), 1)
		kernels.MatVec(t, sums[:n], *plan, s.half.Row(0))
		kernels.MatVec(t, pulls, s.self, sums[:n])
		kernels.Mul(t, s.vectors.Row(loadSquare), sums, sums)
		kernels.Gemm(t, false, false, 1, mem.Column(sums[:n]), mem.Row(sums), 0, s.products)
		kernels.Gemm(t, false, false, 1, mem.Column(pulls), mem.Row(sums), 1, s.gains)
	}
	own, self := s.vectors.Row(ownGain), s.vectors.Row(selfLoad)
	trace := func() (sum float64) {
		for i := range s.load {
			own[i] = s.gains.Data[i*(s.gains.Stride+1)]
			sum += float64(own[i])
		}
		return sum
	}
	value = trace() / 2
	if s.linear.Rows > 0 {
		kernels.Gemm(t, false, false, 1, s.linear, *flipped, 1, s.gains)
		value = trace() - value
	}
	kernels.Transpose(t, s.squarePrices, s.squareGains)
	for i := range s.load {
		diagonal := i * (s.between.Stride + 1)
		s.load[i], self[i], s.prices.Data[diagonal] = int32(i), s.between.Data[diagonal], never
	}
	if s.isUneven {
		kernels.Axpby(t, s.prices.Data, 1, s.prices.Data, 1, s.barred.Data)
	}
	if s.self.Rows == 0 {
		kernels.Price(t, &s.prices, &s.gains, &s.gaps, &s.between, own, self, s.vectors.Row(bestPrice))
		return value
	}
	// Price adds the gains each time, so the first call takes them off again in advance.
	kernels.Axpby(t, s.prices.Data, 1, s.prices.Data, -1, s.gains.Data)
	kernels.Price(t, &s.prices, &s.gains, &s.selfGaps, &s.products, s.vectors.Row(nothing), s.vectors.Row(loadSquare), s.vectors.Row(bestPrice))
	kernels.Price(t, &s.prices, &s.gains, &s.gaps, &s.between, own, self, s.vectors.Row(bestPrice))
	return value
}

// exchange swaps the loads of two points. It prices their own pairs anew under the old gains, and the
// update then brings every pair to the new ones.
func (s *side) exchange(t *kernels.Team, i, k int) {
	s.load[i], s.load[k] = s.load[k], s.load[i]
	own := s.vectors.Row(ownGain)
	own[i], own[k] = s.gains.Row(i)[s.load[i]], s.gains.Row(k)[s.load[k]]
	s.reprice(i, 0, len(s.load))
	s.reprice(k, 0, len(s.load))
	s.update(t, s.weight, &s.own.Sym, &s.between, i, k)
	if s.own.HasSkew() {
		s.update(t, s.weight, &s.own.Skew, &s.betweenSkew, i, k)
	}
	if s.self.Rows > 0 {
		s.update(t, 1, &s.self, &s.products, i, k)
	}
}

// reprice is [kernels.Price] for the pairs of one point with those from first to end−1, under any loads.
func (s *side) reprice(point, first, end int) {
	load, stride, gains, prices := int(s.load[point]), s.prices.Stride, s.gains.Data, s.prices.Data
	own, gaps, barred, priceRow := s.vectors.Row(ownGain), s.gaps.Row(point)[:end], s.barred.Row(point)[:end], s.prices.Row(point)[:end]
	gainRow := s.gains.Row(point)
	between, self := s.between.Row(load)[:len(gainRow)], s.vectors.Row(selfLoad)[:len(gainRow)]
	ownHere, selfHere, loads, own := own[point], self[load], s.load[:end], own[:end]
	for other := first; other < end; other++ {
		theirs := loads[other]
		price := gainRow[theirs] + gains[other*stride+load] - (ownHere + own[other]) + barred[other] +
			gaps[other]*(selfHere+self[theirs]-2*between[theirs])
		priceRow[other], prices[other*stride+point] = price, price
	}
	for other, sums := first, s.vectors.Row(loadSum); other < end && s.self.Rows > 0; other++ {
		moved := sums[load] - sums[loads[other]]
		priceRow[other] += s.selfGaps.Data[point*stride+other] * moved * moved
		prices[other*stride+point] = priceRow[other]
	}
}

// update adds the change that one part of the matrices makes in the gains, which has rank one.
func (s *side) update(t *kernels.Team, weight float32, own, between *matrix, i, k int) {
	n := len(s.load)
	a, b, c, held := s.vectors.Row(byPoint), s.vectors.Row(byHolder), s.vectors.Row(byLoad), s.vectors.Row(ownGain)[:n]
	first, second, gained, lost := own.Row(i)[:n], own.Row(k)[:n], between.Row(int(s.load[i]))[:len(c)], between.Row(int(s.load[k]))[:len(c)]
	for point, load := range s.load[:n] {
		factor, change := weight*(first[point]-second[point]), gained[load]-lost[load]
		a[point], b[point], c[load] = factor, change, change
		held[point] += factor * change
	}
	kernels.Reprice(t, &s.prices, &s.gains, a, b, c, s.vectors.Row(bestPrice))
}
