package average

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A term is an input seen through its plan, less its means, or a sum of those: T̂·P·T̂ᵀ and
// T̂·features, where T̂ is the plan with rows that sum to 1.
type term struct{ structure, features mem.Matrix }

// newTerm returns the term of a product plan, which is zero.
func (j *Job) newTerm() (t term) {
	t.structure.Resize(j.Measure.N, j.Measure.N)
	t.features.Resize(j.Measure.N, j.Inputs[0].Features.Dimension())
	return t
}

// keep scales a sum to a share of itself.
func (t *term) keep(team *kernels.Team, share float64) {
	for _, entries := range [...][]float64{t.structure.Data, t.features.Data} {
		if share == 0 {
			clear(entries)
		} else {
			mem.Rescale(team, entries, share, entries)
		}
	}
}

// pull sets the term of an input and its plan.
func (t *term) pull(w *mem.Workspace, centre *measure.Measure, input *geometry.Space, plan mem.Matrix) {
	defer w.Release(w.Mark())
	mixtures := mem.TakeOperand[float64](w, centre.N, input.Len())
	normalise(w, mixtures, centre, input, plan)
	input.Full.PullBackPlan(w, t.structure, mixtures)
	if t.features.Cols > 0 {
		kernels.Gemm(&w.Team, false, true, input.Features.Scale, mixtures, input.Features.Coordinates, 0, t.features)
	}
}

// normalise writes T̂. It divides by the rows' own sums, since a plan need not resolve a tiny weight.
// A point without mass stands for the whole input.
func normalise(w *mem.Workspace, dst mem.Matrix, centre *measure.Measure, input *geometry.Space, plan mem.Matrix) {
	defer w.Release(w.Mark())
	t, masses := &w.Team, mem.Take[float64](w, centre.Len())
	if transport.Arrange(centre, &input.Measure).Transposed {
		stored := plan
		plan = mem.TakeOperand[float64](w, stored.Cols, stored.Rows)
		kernels.Transpose(t, plan, stored)
	}
	kernels.MatVec(t, masses, plan, mem.Ones[float64](w, plan.Cols))
	for i := 0; i < dst.Rows && !centre.AsGiven(); i++ {
		copy(dst.Row(i), input.Weights)
	}
	for i, at := range centre.Kept {
		if masses[i] > leastRowMass {
			mem.Rescale(t, dst.Row(at), 1/masses[i], plan.Row(i))
		} else {
			copy(dst.Row(at), input.Weights)
		}
	}
}

// update sets the parts of next that are not fixed to what its plans imply (Proposition 3):
// C = Inverse(Σ λ·T̂·h2(C_s)·T̂ᵀ), and the mean of the features. The last sum stands for the first summed inputs.
func (r *run) update(next, fixed *State, chosen []int, summed int, lambda []float64) error {
	// Terms are made side by side, as many as the cache holds, and always added in order.
	together := min(len(chosen), max(r.Batch.Size(), pulledEntries/(r.Measure.N*r.Measure.N)))
	for len(r.terms) <= together {
		r.terms = append(r.terms, r.newTerm())
	}
	sum, terms := r.terms[0], r.terms[1:]
	share := 0.0
	for _, s := range chosen[:summed] {
		share += lambda[s]
	}
	r.alone(func(w *mem.Workspace) { sum.keep(&w.Team, share) })
	for group := range slices.Chunk(chosen[summed:], together) {
		err := r.Batch.Each(r.ctx, len(group), func(w *mem.Workspace, _ *batch.Memory, k int) error {
			terms[k].pull(w, &r.Measure, r.Inputs[group[k]], next.Fits[group[k]].Plan)
			return w.Err()
		})
		if err != nil {
			return err
		}
		r.alone(func(w *mem.Workspace) {
			for k, s := range group {
				kernels.Axpby(&w.Team, sum.structure.Data, lambda[s]*r.Inputs[s].Scale, terms[k].structure.Data, 1, sum.structure.Data)
				kernels.Axpby(&w.Team, sum.features.Data, lambda[s], terms[k].features.Data, 1, sum.features.Data)
			}
		})
	}
	r.finish(next, fixed, chosen, lambda, sum)
	return nil
}

// finish adds the inputs' means to the centred sums, and maps the structure back through the loss.
func (r *run) finish(next, fixed *State, chosen []int, lambda []float64, sum term) {
	structure, features := sum.structure, sum.features
	n, mean, symmetric := structure.Rows, 0.0, true
	centre, low, high := make([]float64, features.Cols), math.Inf(1), math.Inf(-1)
	for _, s := range chosen {
		input := r.Inputs[s]
		mean, symmetric = mean+lambda[s]*input.Mean, symmetric && !input.Full.HasSkew()
		low, high = min(low, input.Low), max(high, input.High)
		for k := range centre {
			centre[k] += lambda[s] * input.Features.Centre[k]
		}
	}
	next.C, next.Features = make([]float64, n*n), nil
	r.alone(func(w *mem.Workspace) {
		t, c := &w.Team, kernels.Dense(n, n, next.C)
		if symmetric {
			symmetrise(w, structure)
		}
		kernels.Affine(t, c, 1, structure, mean)
		next.mean = blend{next.C, low, high}
		if !r.Batch.Config.Loss.Inverse.IsIdentity() {
			next.C = make([]float64, n*n)
		}
		next.mean.invert(t, next.C, r.Batch.Config.Loss)
		for i := 0; i < n && len(centre) > 0; i++ {
			next.Features = append(next.Features, centre...)
			own := next.Features[i*len(centre):]
			kernels.Axpby(t, own, 1, own, 1, features.Row(i))
		}
	})
	if r.FixStructure && fixed.C != nil {
		copy(next.C, fixed.C)
	}
	if r.FixFeatures && fixed.Features != nil {
		copy(next.Features, fixed.Features)
	}
}

// A blend is a mean of the inputs' h2, and the range of those.
type blend struct {
	entries   []float64
	low, high float64
}

// invert returns the barycenter that it implies, as [loss.Map.Apply] does. Rounding must not take a mean out of
// the inputs' range, as by making a distance negative, so it first mends the entries.
func (b blend) invert(t *kernels.Team, dst []float64, l *loss.Loss) []float64 {
	if least, greatest, _ := kernels.Range(t, mem.Row(b.entries)); least < b.low || greatest > b.high {
		for i, entry := range b.entries {
			b.entries[i] = min(max(entry, b.low), b.high)
		}
	}
	return l.Inverse.Apply(t, dst, b.entries)
}

// symmetrise makes a matrix that is symmetric up to rounding so to the last bit.
func symmetrise(w *mem.Workspace, m mem.Matrix) {
	defer w.Release(w.Mark())
	transposed := mem.TakeMatrix[float64](w, m.Rows, m.Cols)
	kernels.Transpose(&w.Team, transposed, m)
	kernels.Axpby(&w.Team, m.Data, 0.5, m.Data, 0.5, transposed.Data)
}
