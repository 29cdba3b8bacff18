package lanes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// axes holds a space's leading directions as rows, and after them a random one and its row means.
type axes struct {
	vectors     kernels.Matrix[float32] // each of unit mean square under the weights
	eigenvalues [leadingAxes]float64
	leading     float64 // their share of the variance
}

// The rows of axes.vectors after the leading ones.
const (
	randomAxis = leadingAxes + iota
	meanAxis
	allAxes
)

// findAxes takes the directions of the doubly centred matrix one by one: each is its longest row,
// sharpened by one step of power iteration, since it need only be rough, and is then deflated. The caller releases the memory.
func findAxes(w *mem.Workspace, m kernels.Matrix[float32], weights []float32, random *rand.PCG) (a axes) {
	t, n := &w.Team, m.Rows
	a.vectors = mem.TakeMatrix[float32](w, allAxes, n)
	defer w.Release(w.Mark())
	// All but the caller's matrix is taken with its gaps of zeros, which spares these short rows their masked tails.
	rest, roots, vectors := mem.Widened(&w.Team, mem.TakeMatrix[float32](w, n, n)), mem.Take[float32](w, n), mem.Widened(&w.Team, a.vectors)
	image, ones := mem.Zeros[float32](w, rest.Cols), mem.Ones[float32](w, rest.Cols)
	means := a.vectors.Row(meanAxis)
	kernels.MatVec(t, means, m, weights)
	for i, weight := range weights {
		roots[i] = float32(math.Sqrt(float64(weight)))
		a.vectors.Row(randomAxis)[i] = float32(math.Sqrt(3) * geometry.Uniform(random))
	}
	for i, root := range roots {
		row, entries, own := rest.Row(i)[:len(roots)], m.Row(i)[:len(roots)], means[i]
		for k, mean := range means[:len(roots)] {
			row[k] = root * roots[k] * (entries[k] - own - mean)
		}
	}
	variance := kernels.Dot(t, rest.Data, rest.Data)
	for k := range leadingAxes {
		axis := vectors.Row(k)
		kernels.RowSquares(t, image[:n], rest, ones)
		kernels.MatVec(t, image[:n], rest, rest.Row(max(kernels.ArgMax(t, image, image, 0), 0)))
		mem.Rescale(t, axis, 1/math.Sqrt(kernels.Dot(t, image, image)+leastSquare), image)
		kernels.MatVec(t, image[:n], rest, axis)
		a.eigenvalues[k] = kernels.Dot(t, image, axis)
		a.leading += a.eigenvalues[k] * a.eigenvalues[k] / (variance + leastSquare)
		kernels.Gemm(t, false, false, -a.eigenvalues[k], mem.Column(axis[:n]), mem.Row(axis), 1, rest)
		for i, root := range roots {
			axis[i] /= root
		}
	}
	return a
}

// ratios returns the sizes of the second and the third eigenvalue over that of the first.
func (a *axes) ratios() (second, third float64) {
	sizes := a.eigenvalues
	for k, value := range sizes {
		sizes[k] = -math.Abs(value)
	}
	slices.Sort(sizes[:])
	return sizes[1] / (sizes[0] - leastSquare), sizes[2] / (sizes[0] - leastSquare)
}

// alignWith reorders the axes so that, where it can, each has an eigenvalue of the same sign as the
// other space's axis of that number. Only such a pair attracts a plan.
func (a *axes) alignWith(other *axes) {
	for k := range leadingAxes {
		for later := k; later < leadingAxes; later++ {
			if a.eigenvalues[later]*other.eigenvalues[k] > 0 {
				a.promote(later, k)
				break
			}
		}
	}
}

func (a *axes) promote(from, to int) {
	for k := from; k > to; k-- {
		a.eigenvalues[k], a.eigenvalues[k-1] = a.eigenvalues[k-1], a.eigenvalues[k]
		upper, lower := a.vectors.Row(k-1), a.vectors.Row(k)
		for i := range upper {
			upper[i], lower[i] = lower[i], upper[i]
		}
	}
}

// repels reports whether a pair of axes pushes a plan back about as hard as the best pair attracts it.
// Whole steps would then go back and forth.
func (a *axes) repels(other *axes) bool {
	least, greatest := 0.0, 0.0
	for _, x := range a.eigenvalues {
		for _, y := range other.eigenvalues {
			least, greatest = min(least, x*y), max(greatest, x*y)
		}
	}
	return -least > repellingShare*greatest
}

// A pairing says how strongly each axis of one space is matched with each of the other.
type pairing [leadingAxes][leadingAxes]float64

// strengths returns the say that each pair of axes has in a start. The roots give the lesser directions more
// than they have in a gain.
func (a *axes) strengths(other *axes) (p pairing) {
	for k, x := range a.eigenvalues {
		for l, y := range other.eigenvalues {
			p[k][l] = math.Sqrt(math.Abs(x * y))
		}
	}
	return p
}

// turns holds the sine and cosine of each start that turns one space's leading plane against the other's. Every
// other one also reflects it, and in a second round the rest do.
var turns = func() (all [turningStarts][2]float64) {
	for start := range all {
		all[start][0], all[start][1] = math.Sincos(2 * math.Pi * float64(start) / turningStarts)
	}
	return all
}()

// write puts a start's pairing, times a factor, in its lane of an interleaved matrix of zeros. p holds the strengths.
//
// Near a minimum, a plan maps the leading directions to each other by about a rotation or a reflection, so most starts
// try one each, and leave the lesser directions to fall into place. The last of the first round is p·qᵀ, where the
// paper's iteration begins, and the others are random.
func (p *pairing) write(dst *kernels.Matrix[float32], round, lane int, factor float64, random *rand.PCG) {
	var chosen pairing
	square := leastSquare
	choose := func(k, l int, share float64) {
		chosen[k][l] = share * p[k][l]
		square += chosen[k][l] * chosen[k][l]
	}
	switch {
	case round < 2 && lane < turningStarts:
		sin, cos, handedness := turns[lane][0], turns[lane][1], float64(1-(lane+round)%2*2)
		choose(0, 0, cos)
		choose(0, 1, -sin*handedness)
		choose(1, 0, sin)
		choose(1, 1, cos*handedness)
	case round > 0 || lane < Count-1:
		for at := range leadingAxes * leadingAxes {
			choose(at/leadingAxes, at%leadingAxes, geometry.Uniform(random))
		}
	}
	factor /= math.Sqrt(square)
	for k := range chosen {
		row := (*[leadingAxes * Count]float32)(dst.Row(k))
		for l, strength := range &chosen[k] {
			row[l*Count+lane] = float32(factor * strength)
		}
	}
}
