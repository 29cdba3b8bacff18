package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/gw"
)

// A verdict comes from an answer's entries alone, through no code of the solvers that it judges.
type verdict struct {
	objective float64 // over pairs the geometric mean, and over a barycenter's inputs the mean
	defect    float64 // the greatest L1 distance of a plan from its marginals or, for ε > 0, a fixed point
}

func (p *problem) judge(a answer) (v verdict) {
	var objectives []float64
	for i, plan := range a.Plans {
		first, second := a.Barycenter, p.matrices[i]
		if !p.barycenter {
			first, second = p.matrices[i], p.matrices[i+1]
		}
		one := p.judgePlan(first, second, plan)
		objectives, v.defect = append(objectives, one.objective), max(v.defect, one.defect)
	}
	if p.barycenter {
		v.objective = stat.Mean(objectives, nil)
	} else {
		v.objective = stat.GeometricMean(objectives, nil)
	}
	return v
}

// judgePlan takes symmetric n×n matrices with uniform weights.
func (p *problem) judgePlan(a, b, entries []float64) verdict {
	// L(a, b) = f1(a) + f2(b) − a·h2(b).
	square := func(x float64) float64 { return x * x }
	f1, f2, h2 := square, square, func(b float64) float64 { return 2 * b }
	if p.loss == gw.KL {
		f1, f2, h2 = func(a float64) float64 { return a*math.Log(a) - a }, func(b float64) float64 { return b }, math.Log
	}
	n := p.n
	mapped := func(f func(float64) float64, x []float64) *mat.Dense {
		y := mat.NewDense(n, n, nil)
		y.Apply(func(_, _ int, value float64) float64 { return f(value) }, mat.NewDense(n, n, x))
		return y
	}
	plan := mat.NewDense(n, n, entries)
	var cross mat.Dense
	cross.Product(mat.NewDense(n, n, a), plan, mapped(h2, b))
	rows, columns := sums(plan), sums(plan.T())
	discrepancy := mat.Inner(rows, mapped(f1, a), rows) + mat.Inner(columns, mapped(f2, b), columns) -
		floats.Dot(cross.RawMatrix().Data, entries)
	divergence := math.Log(float64(n*n)) - stat.Entropy(entries)

	v := verdict{discrepancy + p.epsilon*divergence, unevenness(rows) + unevenness(columns)}
	if p.epsilon > 0 {
		cross.Scale(2/p.epsilon, &cross)
		v.defect = max(v.defect, floats.Distance(balancedExp(&cross), entries, 1))
	}
	return v
}

func constant(n int, value float64) *mat.VecDense {
	return mat.NewVecDense(n, slices.Repeat([]float64{value}, n))
}

// sums returns the row sums of a square matrix.
func sums(x mat.Matrix) *mat.VecDense {
	n, _ := x.Dims()
	var s mat.VecDense
	s.MulVec(x, constant(n, 1))
	return &s
}

// unevenness returns the L1 distance from the uniform histogram.
func unevenness(x *mat.VecDense) (distance float64) {
	for _, mass := range x.RawVector().Data {
		distance += math.Abs(mass - 1/float64(x.Len()))
	}
	return distance
}

// balancedExp overwrites logits with their exponentials, scaled to uniform marginals by plain
// Sinkhorn sweeps, and returns the entries.
func balancedExp(logits *mat.Dense) []float64 {
	const tolerance, maxSweeps = 1e-7, 100_000
	n, _ := logits.Dims()
	for i := range n {
		row := logits.RawRowView(i)
		greatest := floats.Max(row)
		for j := range row {
			row[j] = math.Exp(row[j] - greatest)
		}
	}
	kernel, uniform := logits, constant(n, 1/float64(n))
	u, v := constant(n, 1), constant(n, 1)
	var sums, columns mat.VecDense
	for range maxSweeps {
		sums.MulVec(kernel, v)
		u.DivElemVec(uniform, &sums)
		sums.MulVec(kernel.T(), u)
		if columns.MulElemVec(v, &sums); !(unevenness(&columns) > tolerance) {
			break
		}
		v.DivElemVec(uniform, &sums)
	}
	kernel.Apply(func(i, j int, k float64) float64 { return u.AtVec(i) * k * v.AtVec(j) }, kernel)
	return kernel.RawMatrix().Data
}
