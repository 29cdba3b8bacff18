package marginal

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Response gives the sums r of a relaxed side that maximise
//
//	⟨r, scores⟩ − (Rho + temperature)·KL(r | p).
//
// A point's density r/p is exp((score − Threshold)/Softness), but at most Cap. The threshold is the
// multiplier that makes r add up to 1.
type Response struct{ Threshold, Softness, Cap float64 }

// Respond returns the response of a relaxed side to finite scores.
func (s *Side) Respond(w *mem.Workspace, scores []float64, temperature float64) Response {
	r := Response{Threshold: slices.Max(scores), Softness: s.Rho + temperature, Cap: math.Inf(1)}
	switch {
	case s.Kind == Partial && r.Softness == 0:
		r.Cap, r.Threshold = 1/s.Share, s.quantile(w, scores)
	case s.Kind == Partial:
		r.Cap = 1 / s.Share
		r.Threshold = s.fill(w, scores, r)
	case r.Softness > 0:
		total := 0.0
		for i, weight := range s.Weights {
			total += weight * math.Exp((scores[i]-r.Threshold)/r.Softness)
		}
		r.Threshold += r.Softness * math.Log(total)
	}
	return r
}

// fill finds a partial side's threshold by water-filling: from the best down, points are capped until the
// rest can share what is left without passing their caps.
func (s *Side) fill(w *mem.Workspace, scores []float64, r Response) (threshold float64) {
	defer w.Release(w.Mark())
	order := mem.Identity(mem.Take[int32](w, len(scores)))
	mem.SortBy(order, scores)
	// below[k] is Σ weight·exp((score − the k-th score)/softness) over the k-th and all worse.
	below := mem.Take[float64](w, len(order))
	for k, point := range order {
		if below[k] = s.Weights[point]; k > 0 {
			below[k] += below[k-1] * math.Exp((scores[order[k-1]]-scores[point])/r.Softness)
		}
	}
	k, left := len(order)-1, 1.0
	for ; k > 0 && left > r.Cap*below[k]+unplaced; k-- {
		left -= r.Cap * s.Weights[order[k]]
	}
	return scores[order[k]] + r.Softness*math.Log(below[k]/left)
}

// quantile returns the score at which the best points come to a partial side's share of the weight, by Hoare's selection.
func (s *Side) quantile(w *mem.Workspace, scores []float64) float64 {
	defer w.Release(w.Mark())
	points, wanted := mem.Identity(mem.Take[int32](w, len(scores))), s.Share*(1-unplaced)
	for {
		// The better points go to the front, and the worse to the back.
		pivot, better, worse, above, level := scores[points[len(points)/2]], 0, len(points), 0.0, 0.0
		for k := 0; k < worse; {
			switch point := points[k]; {
			case scores[point] > pivot:
				points[k], points[better] = points[better], point
				above, better, k = above+s.Weights[point], better+1, k+1
			case scores[point] < pivot:
				worse--
				points[k], points[worse] = points[worse], point
			default:
				level, k = level+s.Weights[point], k+1
			}
		}
		switch {
		case above >= wanted && better > 0:
			points = points[:better]
		case above+level >= wanted || worse == len(points):
			return pivot
		default:
			points, wanted = points[worse:], wanted-above-level
		}
	}
}

// unplaced is the mass that the rounding of caps can leave over.
const unplaced = 0x1p-48

// LogDensity returns log(r/p) for a point with this score. The softness must be positive.
func (r Response) LogDensity(score float64) float64 {
	return min((score-r.Threshold)/r.Softness, math.Log(r.Cap))
}

// Worth returns the derivative of the maximum in the weight of a point with this score.
func (r Response) Worth(score float64) float64 {
	switch excess := score - r.Threshold; {
	case r.Softness > 0 && excess/r.Softness < math.Log(r.Cap):
		return r.Softness * math.Expm1(excess/r.Softness)
	case excess > 0 && r.Cap <= math.MaxFloat64:
		return r.Cap*excess - r.Softness*(r.Cap*math.Log(r.Cap)-r.Cap+1)
	}
	return 0
}

// Value returns the maximum, for any side.
func (s *Side) Value(w *mem.Workspace, scores []float64, temperature float64) float64 {
	if s.Kind == Exact {
		return kernels.Dot(&w.Team, scores, s.Weights)
	}
	r := s.Respond(w, scores, temperature)
	value := r.Threshold
	for i, weight := range s.Weights {
		value += weight * r.Worth(scores[i])
	}
	return value
}

// Best writes the sums that attain it. They may replace the scores.
func (s *Side) Best(w *mem.Workspace, sums, scores []float64, temperature float64) {
	if s.Kind == Exact {
		copy(sums, s.Weights)
		return
	}
	r, total := s.Respond(w, scores, temperature), 0.0
	if r.Softness > 0 {
		logCap := math.Log(r.Cap)
		for i, weight := range s.Weights {
			sums[i] = weight * math.Exp(min((scores[i]-r.Threshold)/r.Softness, logCap))
			total += sums[i]
		}
		mem.Rescale(&w.Team, sums, 1/total, sums)
		return
	}
	// The points at the threshold take what those above it leave, in order.
	for i, weight := range s.Weights {
		if scores[i] > r.Threshold {
			total += r.Cap * weight
		}
	}
	for i, weight := range s.Weights {
		switch {
		case scores[i] > r.Threshold:
			sums[i] = r.Cap * weight
		case scores[i] == r.Threshold && total < 1-unplaced:
			sums[i] = min(r.Cap*weight, 1-total)
			total += sums[i]
		default:
			sums[i] = 0
		}
	}
}

// Relax turns the potentials that would give a relaxed side its weights, at a positive temperature, into
// those that give it its best sums. Only differences count, and the greatest becomes 0 for the sake of float32.
func (s *Side) Relax(w *mem.Workspace, potential []float64, temperature float64) {
	mem.Rescale(&w.Team, potential, -1, potential)
	r := s.Respond(w, potential, temperature)
	for j, score := range potential {
		potential[j] = temperature*r.LogDensity(score) - (score - r.Threshold)
	}
	kernels.Affine(&w.Team, mem.Row(potential), 1, mem.Row(potential), -slices.Max(potential))
}
