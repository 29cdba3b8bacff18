package lanes

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A side holds an interleaved number for each row, or for each column.
type side struct {
	marginal.Fitter[float32]
	weights []float32
	masses  []float32 // the weights, or a relaxed side's best sums of the moment
	sums    []float32 // of the plans, if there is a self term
	self    kernels.Matrix[float32]
	gains   []float32 // of the self term, which the matrix of gains leaves out
}

// open takes memory that the caller releases.
func (s *side) open(w *mem.Workspace, rule marginal.Side, self kernels.Matrix[float32]) {
	s.Reset(rule, Count, floor)
	s.weights = mem.Take[float32](w, len(rule.Weights)*Count)
	for i, weight := range rule.Weights {
		mem.Fill(s.weights[i*Count:][:Count], float32(max(weight, leastWeight)))
	}
	// A huge penalty may have made a side exact, whose self term then adds the same to every plan.
	s.masses, s.sums, s.gains, s.self = s.weights, nil, nil, kernels.Matrix[float32]{}
	if s.IsRelaxed() {
		s.self = self
		s.masses, s.sums, s.gains = mem.Take[float32](w, len(s.weights)), mem.Take[float32](w, len(s.weights)), mem.Zeros[float32](w, len(s.weights))
		copy(s.sums, s.weights)
	}
}

// differentiate moves the gains a share of the way to those of the sums.
func (s *side) differentiate(t *kernels.Team, share float64) {
	if s.self.Rows > 0 {
		kernels.Gemm(t, false, false, share, s.self, mem.ByLane(s.sums), 1-share, mem.ByLane(s.gains))
	}
}

// addValues adds the side's part of each lane's dual value, given its points' scores.
func (s *side) addValues(w *mem.Workspace, values *[Count]float32, scores []float32, temperature float64) {
	defer w.Release(w.Mark())
	if !s.IsRelaxed() {
		kernels.Mul(&w.Team, scores, s.weights, scores)
		addLanes(w, values, 1, scores)
		return
	}
	own := mem.Take[float64](w, len(s.Weights))
	for lane := range values {
		mem.FromLane(own, scores, lane)
		values[lane] += float32(s.Value(w, own, temperature))
	}
}

// Reserve makes room for problems of up to n rows and columns, with relaxed sides.
func (f *Field) Reserve(r *mem.Room, n int) {
	f.rows.Reserve(r, n*Count)
	f.cols.Reserve(r, n*Count)
}
