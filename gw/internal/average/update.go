package average

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// A share is one input seen through its plan: T̂·P·T̂ᵀ and T̂·features, where T̂ is the plan with rows
// that sum to 1.
type share struct {
	structure, features     space.Matrix
	rows, coordinates, half space.Matrix
	ones                    []float64
}

// normalise sets T̂. It divides by the rows' own sums, since a plan need not resolve a tiny weight.
// A point without mass stands for the whole input.
func (h *share) normalise(t *kernels.Team, n int, input *space.Side, plan []float64) {
	h.rows.Resize(n, input.Len())
	mem.Resize(input.Len(), &h.ones)
	mem.Fill(h.ones, 1)
	for i := range n {
		row, from := h.rows.Row(i), plan[i*input.Full:][:input.Full]
		if input.Len() < input.Full {
			for j, at := range input.Kept {
				row[j] = from[at]
			}
			from = row
		}
		if mass := kernels.Dot(t, from, h.ones); mass > 0x1p-1020 {
			kernels.Affine(t, mem.Row(row), 1/mass, mem.Row(from), 0)
		} else {
			copy(row, input.Weights)
		}
	}
}

func (h *share) realign(t *kernels.Team, form *space.Form[float64]) {
	z := h.rows
	if form.HasBasis() {
		h.coordinates.Resize(z.Rows, form.Basis.Rows)
		kernels.Gemm(t, false, true, 1, z, form.Basis, 0, h.coordinates)
		z = h.coordinates
	}
	h.half.Resize(z.Rows, z.Cols)
	kernels.Gemm(t, false, false, 1, z, form.Sym, 0, h.half)
	if form.HasSkew() {
		kernels.Gemm(t, false, false, 1, z, form.Skew, 1, h.half)
	}
	h.structure.Resize(z.Rows, z.Rows)
	kernels.Gemm(t, false, true, 1, h.half, z, 0, h.structure)
}

// update sets the parts of next that are not fixed to what its plans imply (Proposition 3):
// C = Inverse(Σ λ·T̂·h2(C_s)·T̂ᵀ), and the mean of the features.
func (r *run) update(next, fixed *State, chosen []int, lambda []float64) error {
	n, d := r.Measure.Full, r.inputs[0].Features.Dimension()
	var structure, features space.Matrix
	structure.Resize(n, n)
	features.Resize(n, d)
	// Shares are made side by side, as many as memory allows, and always added in order.
	batch := min(len(chosen), max(r.pool.Size(), (1<<20)/(n*n)))
	r.shares = slices.Grow(r.shares, batch)[:max(batch, len(r.shares))]
	for group := range slices.Chunk(chosen, batch) {
		err := r.pool.Each(r.ctx, len(group), func(w *crowd.Worker, k int) error {
			h, input := &r.shares[k], r.inputs[group[k]]
			h.normalise(&w.Team, n, input, next.Plans[group[k]])
			h.realign(&w.Team, &input.Exact)
			if h.features.Resize(n, d); d > 0 {
				kernels.Gemm(&w.Team, false, true, input.Features.Scale, h.rows, input.Features.Coordinates, 0, h.features)
			}
			return w.Team.Err()
		})
		if err != nil {
			return err
		}
		r.alone(func(t *kernels.Team) {
			for k, s := range group {
				kernels.Axpby(t, structure.Data, lambda[s]*r.inputs[s].Scale, r.shares[k].structure.Data, 1, structure.Data)
				kernels.Axpby(t, features.Data, lambda[s], r.shares[k].features.Data, 1, features.Data)
			}
		})
	}
	r.finish(next, fixed, chosen, lambda, structure, features)
	return nil
}

// constant is update for product plans, under which the centred sums vanish.
func (r *run) constant(next, fixed *State) {
	var structure, features space.Matrix
	structure.Resize(r.Measure.Full, r.Measure.Full)
	features.Resize(r.Measure.Full, r.inputs[0].Features.Dimension())
	r.finish(next, fixed, r.active, r.lambda, structure, features)
}

// finish adds the inputs' means to the centred sums, and maps the structure back through the loss.
func (r *run) finish(next, fixed *State, chosen []int, lambda []float64, structure, features space.Matrix) {
	n, mean, symmetric := structure.Rows, 0.0, true
	centre, low, high := make([]float64, features.Cols), math.Inf(1), math.Inf(-1)
	for _, s := range chosen {
		input := r.inputs[s]
		mean, symmetric = mean+lambda[s]*input.Mean, symmetric && !input.Exact.HasSkew()
		low, high = min(low, input.Low), max(high, input.High)
		for k := range centre {
			centre[k] += lambda[s] * input.Features.Centre[k]
		}
	}
	next.C, next.Features = make([]float64, n*n), nil
	r.alone(func(t *kernels.Team) {
		c := kernels.Dense(n, n, next.C)
		if symmetric { // to the last bit
			var mirror space.Matrix
			mirror.Resize(n, n)
			kernels.Transpose(t, mirror, structure)
			kernels.Axpby(t, structure.Data, 0.5, structure.Data, 0.5, mirror.Data)
		}
		kernels.Affine(t, c, 1, structure, mean)
		// Rounding must not take a mean out of the inputs' range, as by making a distance negative.
		if least, greatest, _ := kernels.Range(t, c); least < low || greatest > high {
			for i, entry := range next.C {
				next.C[i] = min(max(entry, low), high)
			}
		}
		kernels.Copy(t, next.C, r.pool.Loss.Inverse.Apply(t, structure.Data[:n*n], next.C))
		for i := 0; i < n && len(centre) > 0; i++ {
			kernels.Axpby(t, features.Row(i), 1, features.Row(i), 1, centre)
			next.Features = append(next.Features, features.Row(i)...)
		}
	})
	if r.FixStructure && fixed.C != nil {
		copy(next.C, fixed.C)
	}
	if r.FixFeatures && fixed.Features != nil {
		copy(next.Features, fixed.Features)
	}
}

// alone runs one step with all the pool's processors.
func (r *run) alone(step func(*kernels.Team)) {
	r.pool.Each(r.ctx, 1, func(w *crowd.Worker, _ int) error {
		step(&w.Team)
		return nil
	})
}
