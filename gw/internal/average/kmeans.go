package average

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/space"
)

// A Clustering is the result of KMeans. Fit has each input's plan and values against its own centre.
type Clustering struct {
	Centres []State
	Labels  []int
	Fit     State
}

type kmeans struct {
	Clustering
	all   run    // over every input, with the centre at hand as its side
	stale []bool // by cluster: its members have changed since it was averaged
}

// KMeans alternates between averaging each cluster and moving inputs to a better centre. Neither
// raises the objective, because an input keeps its plan unless another centre beats it.
// Until the first centres are drawn there is no result to go with an error.
func KMeans(ctx context.Context, pool *crowd.Pool, shape *Shape, inputs []*space.Side, lambda []float64, k int) (Clustering, error) {
	quiet := *shape
	quiet.Progress = nil
	m := &kmeans{all: *newRun(ctx, pool, &quiet, inputs, lambda), stale: make([]bool, k)}
	if err := m.seed(k); err != nil {
		return Clustering{}, err
	}
	for fit := &m.Fit; ; {
		before := fit.Objective
		unfinished := m.round()
		if m.all.total(fit); fault.Fatal(unfinished) != nil {
			return m.Clustering, unfinished
		}
		if fit.Rounds++; shape.Progress != nil {
			shape.Progress(fit.Rounds, fit.Objective, relativeDecrease(before, fit.Objective))
		}
		switch {
		case !slices.Contains(m.stale, true):
			return m.Clustering, unfinished
		case fit.Rounds >= shape.MaxRounds:
			return m.Clustering, fault.NotConverged("k-means reached its limit of %d rounds while inputs still moved; raise MaxRounds", fit.Rounds)
		}
	}
}

// seed is k-means++: each centre is an input, drawn in proportion to how badly it is served so far.
// A discrepancy already is a squared distance. Of a few draws, the one that serves best is kept.
func (m *kmeans) seed(k int) error {
	r := &m.all
	random := rand.New(rand.NewPCG(r.pool.Seed, uint64(k)))
	m.Fit, m.Labels = r.newState(), make([]int, len(r.inputs))
	odds := slices.Clone(r.lambda)
	for s := range odds {
		m.Fit.Objectives[s] = math.Inf(1)
	}
	for cluster := range k {
		var centre, fit State
		least := math.Inf(1)
		for range min(cluster+1, 2+int(math.Log(float64(k)))) {
			drawn, err := r.resample(draw(random, odds))
			if err != nil {
				return err
			}
			trial, err := m.try(&drawn, identity(len(odds)))
			if err != nil {
				return err
			}
			total := 0.0
			for s, weight := range r.lambda {
				total += weight * min(trial.Objectives[s], m.Fit.Objectives[s])
			}
			if total < least {
				centre, fit, least = State{C: drawn.C, Features: drawn.Features}, trial, total
			}
		}
		m.Centres = append(m.Centres, centre)
		m.adopt(cluster, &fit, identity(len(odds)))
		for s, weight := range r.lambda {
			odds[s] = weight * max(m.Fit.Discrepancies[s], 0)
		}
	}
	r.total(&m.Fit)
	return nil
}

func draw(random *rand.Rand, odds []float64) int {
	total := 0.0
	for _, odd := range odds {
		total += odd
	}
	left := random.Float64() * total
	for s, odd := range odds {
		if left -= odd; left < 0 {
			return s
		}
	}
	return random.IntN(len(odds)) // every input is served perfectly
}

// try couples the chosen inputs to a centre. An unfinished plan is still an honest offer.
func (m *kmeans) try(centre *State, chosen []int) (State, error) {
	r, trial := &m.all, m.all.newState()
	if err := r.prepare(centre, "centre"); err != nil {
		return trial, err
	}
	return trial, fault.Fatal(r.couple(&trial, &State{}, chosen, r.planTolerance(0), false))
}

// adopt moves into the cluster those of the chosen inputs that the trial serves better.
func (m *kmeans) adopt(cluster int, trial *State, chosen []int) {
	for _, s := range chosen {
		if old := m.Fit.Objectives[s]; trial.Objectives[s] < old && relativeDecrease(old, trial.Objectives[s]) > m.all.Tolerance || math.IsInf(old, 1) {
			if m.Labels[s] != cluster || math.IsInf(old, 1) {
				m.stale[cluster], m.stale[m.Labels[s]], m.Labels[s] = true, true, cluster
			}
			m.take(s, trial, s)
		}
	}
}

func (m *kmeans) take(s int, from *State, at int) {
	m.Fit.Plans[s], m.Fit.Discrepancies[s], m.Fit.Objectives[s] = from.Plans[at], from.Discrepancies[at], from.Objectives[at]
}

// round averages the stale clusters, and then offers their new centres to every input. That
// includes their own members, whose warm plans may sit in a poor local minimum.
func (m *kmeans) round() (unfinished error) {
	var moved []int
	for cluster, stale := range m.stale {
		if m.stale[cluster] = false; stale {
			err := m.average(cluster)
			if fault.Fatal(err) != nil {
				return err
			}
			if moved = append(moved, cluster); err != nil {
				unfinished = err
			}
		}
	}
	everyone := identity(len(m.Labels))
	for _, cluster := range moved {
		trial, err := m.try(&m.Centres[cluster], everyone)
		if err != nil {
			return err
		}
		m.adopt(cluster, &trial, everyone)
	}
	return unfinished
}

// average leaves a cluster without weight as it is: its centre may yet win an input back.
func (m *kmeans) average(cluster int) error {
	r, from := &m.all, m.Centres[cluster]
	var (
		members        []int
		inputs         []*space.Side
		lambda         []float64
		weight, before float64
	)
	for s, label := range m.Labels {
		if label == cluster {
			members, inputs, lambda = append(members, s), append(inputs, r.inputs[s]), append(lambda, r.lambda[s])
			from.Plans, weight = append(from.Plans, m.Fit.Plans[s]), weight+r.lambda[s]
			before += r.lambda[s] * m.Fit.Objectives[s]
		}
	}
	if weight == 0 {
		return nil
	}
	for i := range lambda {
		lambda[i] /= weight
	}
	state, err := Barycenter(r.ctx, r.pool, r.Shape, inputs, lambda, from)
	if fault.Fatal(err) != nil || state.Objective > before/weight {
		return err
	}
	m.Centres[cluster] = State{C: state.C, Features: state.Features}
	for i, s := range members {
		m.take(s, &state, i)
	}
	return err
}
