package average

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
)

// A Clustering is the result of KMeans. Its State has no barycenter of its own, and each input's fit
// to that input's centre.
type Clustering struct {
	State
	Centres []State
	Labels  []int
}

type kmeans struct {
	Clustering
	all   *run   // over every input, with the centre at hand
	stale []bool // by cluster: its members have changed since it was averaged
	// offered holds, by cluster and input, the objective of the last offer.
	offered [][]float64
	// floors holds what an offer could at best be now that the centre has moved.
	floors [][]float64
	random *rand.Rand
}

// KMeans alternates between averaging each cluster and moving inputs to a better centre (Lloyd, 1982).
// Neither raises the objective, because an input keeps its plan unless another centre beats it.
// Until the first centres are drawn there is no result to go with an error.
func (j *Job) KMeans(ctx context.Context, lambda []float64, k int) (Clustering, error) {
	m := &kmeans{all: j.newRun(ctx, lambda), stale: make([]bool, k), offered: make([][]float64, k), floors: make([][]float64, k)}
	m.random = rand.New(rand.NewPCG(j.Batch.Config.Search.Seed, uint64(k)))
	m.Centres, m.Fits, m.Labels = make([]State, k), m.all.newFits(), make([]int, len(lambda))
	for s := range m.Fits {
		m.Fits[s].Objective = math.Inf(1)
	}
	for cluster := range k {
		if err := m.seed(cluster, min(cluster+1, m.draws())); err != nil {
			return Clustering{}, err
		}
	}
	err := m.settle(j.Observer)
	if err == nil && !j.Batch.Config.Search.SingleStart {
		err = m.relocate()
	}
	return m.Clustering, err
}

// settle runs rounds until no input moves.
func (m *kmeans) settle(observer stop.Observer) error {
	for {
		before := m.Objective
		unfinished := m.round()
		m.total(m.all.lambda)
		if fault.Fatal(unfinished) != nil {
			return unfinished
		}
		m.Rounds++
		if observer != nil {
			observer.Observe(m.Rounds, m.Objective, relativeDecrease(before, m.Objective))
		}
		switch {
		case !slices.Contains(m.stale, true):
			return unfinished
		case m.Rounds >= m.all.MaxRounds:
			return fault.NotConverged("k-means reached its limit of %d rounds while inputs still moved; raise %v", m.Rounds, fault.Name("MaxRounds"))
		}
	}
}

// offer couples some inputs to a centre, and leaves the others blank. An unfinished plan is still an honest offer.
func (m *kmeans) offer(centre *State, chosen []int) ([]Fit, error) {
	r, fits := m.all, m.all.newFits()
	if err := r.prepare(centre, "centre"); err != nil {
		return nil, err
	}
	return fits, fault.Fatal(r.couple(fits, nil, chosen, r.planTolerance(0), mirror.Objective))
}

// adopt moves into the cluster the inputs that its offers serve better.
func (m *kmeans) adopt(cluster int, offers []Fit) {
	offered, floors := make([]float64, len(offers)), make([]float64, len(offers))
	copy(offered, m.offered[cluster])
	copy(floors, m.floors[cluster])
	m.offered[cluster], m.floors[cluster] = offered, floors
	for s := range offers {
		if offers[s].Status == transport.Blank {
			continue
		}
		offered[s], floors[s] = offers[s].Objective, offers[s].Objective
		homeless := m.Fits[s].Status == transport.Blank
		if !homeless && !(relativeDecrease(m.Fits[s].Objective, offers[s].Objective) > m.all.Tolerance) {
			continue
		}
		if homeless || m.Labels[s] != cluster || relativeDecrease(m.Fits[s].Objective, offers[s].Objective) > stalePlan {
			m.stale[cluster], m.stale[m.Labels[s]], m.Labels[s] = true, true, cluster
		}
		m.Fits[s] = offers[s]
	}
}

// round averages the stale clusters, and then offers their new centres to every input that they could win. That
// includes their own members, whose warm plans may sit in a poor local minimum.
func (m *kmeans) round() (unfinished error) {
	var moved []int
	for cluster, stale := range m.stale {
		if !stale {
			continue
		}
		m.stale[cluster], moved = false, append(moved, cluster)
		err := m.average(cluster)
		if fault.Fatal(err) != nil {
			return err
		}
		unfinished = cmp.Or(err, unfinished)
	}
	for _, cluster := range moved {
		offers, err := m.offer(&m.Centres[cluster], m.withinReach(cluster))
		if err != nil {
			return err
		}
		m.adopt(cluster, offers)
	}
	return unfinished
}

// average leaves a cluster without weight as it is: its centre may yet win an input back.
func (m *kmeans) average(cluster int) error {
	r, from, job := m.all, m.Centres[cluster], *m.all.Job
	job.Inputs, job.Observer = nil, nil
	var (
		members        []int
		lambda         []float64
		weight, before float64
	)
	for s, label := range m.Labels {
		if label == cluster {
			members, job.Inputs, lambda = append(members, s), append(job.Inputs, r.Inputs[s]), append(lambda, r.lambda[s])
			from.Fits, weight = append(from.Fits, m.Fits[s]), weight+r.lambda[s]
			before += r.lambda[s] * m.Fits[s].Objective
		}
	}
	if weight == 0 {
		return nil
	}
	for i := range lambda {
		lambda[i] /= weight
	}
	state, err := job.Barycenter(r.ctx, lambda, from)
	if fault.Fatal(err) != nil || state.Objective > before/weight {
		return err
	}
	m.lowerFloors(cluster, r.shift(&m.Centres[cluster], &state))
	m.Centres[cluster] = State{C: state.C, Features: state.Features}
	for i, s := range members {
		m.Fits[s] = state.Fits[i]
	}
	return err
}
