package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/bench/internal/shape"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// A kind is a family of problems on generated shapes.
type kind struct {
	name       string
	sizes      []int
	loss       gw.Loss
	epsilon    float64
	points     bool // squared distances, which gw takes as coordinates and POT as ready-made matrices
	barycenter bool // of all the shapes; otherwise each is coupled with the next
	// distort, if not nil, changes each sample of n planar points, and may give them more coordinates.
	distort func(points []float64, random *rand.Rand) []float64
}

var (
	pairSizes       = []int{20, 50, 100, 200, 500, 1000}
	barycenterSizes = []int{20, 50, 100, 200}
)

var kinds = []kind{
	{name: "entropic", sizes: pairSizes, epsilon: shape.SquareEpsilon},
	{name: "entropic, KL", sizes: pairSizes, epsilon: shape.KLEpsilon, loss: gw.KL},
	{name: "entropic, points", sizes: pairSizes, epsilon: 0.1, points: true},
	{name: "unregularised", sizes: pairSizes},
	{name: "entropic, full rank", sizes: pairSizes, epsilon: shape.SquareEpsilon, distort: roughen},
	{name: "unregularised, full rank", sizes: pairSizes, distort: roughen},
	{name: "unregularised, clusters", sizes: pairSizes, distort: part},
	{name: "entropic barycenter", sizes: barycenterSizes, epsilon: shape.SquareEpsilon, barycenter: true},
	{name: "unregularised barycenter", sizes: barycenterSizes, barycenter: true},
}

// roughen gives each point as many noisy coordinates as there are points, so that no low-rank model serves.
func roughen(points []float64, random *rand.Rand) (rough []float64) {
	n := len(points) / 2
	deviation := (slices.Max(points) - slices.Min(points)) / 8
	for point := range slices.Chunk(points, 2) {
		rough = append(rough, point...)
		for k := range n {
			rough = append(rough, deviation*random.NormFloat64()/math.Sqrt(float64(k+1)))
		}
	}
	return rough
}

// part moves every other point far away, which leaves the shapes far finer than the whole.
func part(points []float64, _ *rand.Rand) []float64 {
	far := 100 * (slices.Max(points) - slices.Min(points))
	for k := 0; k < len(points); k += 4 {
		points[k] += far
	}
	return points
}

// Entropic plans must be this close, in L1, to their marginals and to a fixed point. A barycenter's
// get more room, since the last update of the matrix moves their fixed points.
const pairAccuracy, barycenterAccuracy = 1e-3, 2e-2

// A problem is a kind at one size.
type problem struct {
	kind
	n        int
	spaces   []gw.Space
	matrices []array
}

// An answer holds a plan for each pair of shapes, or a barycenter and its plan for each shape.
type answer struct {
	Barycenter array
	Plans      []array
}

func newProblem(k kind, n int) (*problem, error) {
	silhouettes := []shape.Silhouette{shape.Cat, shape.Dog, shape.Duck, shape.Dancer}
	if n >= 500 {
		silhouettes = silhouettes[:2] // POT takes seconds a pair
	}
	clouds, err := shape.Samples(n, silhouettes...)
	if err != nil {
		return nil, err
	}
	p := &problem{kind: k, n: n}
	if p.spaces, err = (shape.Geometry{Loss: k.loss}).Spaces(clouds...); err != nil {
		return nil, err
	}
	for i, cloud := range clouds {
		matrix := p.spaces[i].C
		if k.distort != nil {
			if matrix, err = build.Distances(k.distort(cloud, rand.New(rand.NewPCG(uint64(i), 0))), n, build.Euclidean); err == nil {
				matrix, err = build.ScaleByMedian(matrix)
			}
			if p.spaces[i].C = matrix; err != nil {
				return nil, err
			}
		}
		if k.points {
			p.spaces[i] = gw.Space{N: n, Points: cloud}
			if matrix, err = build.Distances(cloud, n, build.SquaredEuclidean); err != nil {
				return nil, err
			}
		}
		p.matrices = append(p.matrices, matrix)
	}
	return p, nil
}

func (p *problem) String() string { return fmt.Sprintf("%s, n = %d", p.name, p.n) }

func (p *problem) accuracy() float64 {
	if p.barycenter {
		return barycenterAccuracy
	}
	return pairAccuracy
}

// solve answers with package gw, from fresh memory as POT does.
func (p *problem) solve(ctx context.Context, opt gw.Options) (answer, error) {
	var a answer
	opt.Loss, opt.Epsilon = p.loss, p.epsilon
	if p.barycenter {
		opt.Tolerance = shape.RoundTolerance
		result, err := gw.Barycenter(ctx, p.spaces, p.n, gw.BarycenterOptions{Options: opt})
		a.Barycenter = result.Space.C
		for _, plan := range result.Plans {
			a.Plans = append(a.Plans, plan)
		}
		return a, err
	}
	if p.epsilon > 0 {
		opt.Tolerance = pairAccuracy / 2
	}
	for i, next := range p.spaces[1:] {
		result, err := gw.Distance(ctx, p.spaces[i], next, opt)
		if err != nil {
			return a, err
		}
		a.Plans = append(a.Plans, result.Plan)
	}
	return a, nil
}

// potSettings returns POT's keyword arguments for Sinkhorn loops that stop when the marginals are
// off by about slack in L1, or after maxSweeps. Unregularised problems have no such loop.
func (p *problem) potSettings(slack float64, maxSweeps int) arguments {
	s := arguments{"loss_fun": "square_loss", "symmetric": true}
	if p.loss == gw.KL {
		s["loss_fun"] = "kl_loss"
	}
	if p.epsilon > 0 {
		// POT's tests are in L2, so bounds in L1 are divided by the root of the number of entries.
		// It tests only every tenth step, which lets that bound be much looser.
		n := float64(p.n)
		s["epsilon"], s["numItermax"] = p.epsilon, maxSweeps
		s["stopThr"], s["tol"] = slack/math.Sqrt(n), 50*slack/n
	}
	if p.barycenter {
		s["stop_criterion"], s["tol"], s["warmstartT"] = "loss", shape.RoundTolerance, true
	}
	return s
}
