package average

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/transport"
)

// draws is the number of inputs that compete to become a centre.
func (m *kmeans) draws() int { return 2 + int(math.Log(float64(len(m.Centres)))) }

// seed gives a cluster its centre by greedy k-means++ (Arthur and Vassilvitskii, 2007): inputs are drawn in
// proportion to how badly they are served so far, and the best of the draws is kept. A discrepancy already
// is a squared distance.
func (m *kmeans) seed(cluster, draws int) error {
	r := m.all
	odds := slices.Clone(r.lambda)
	for s := range odds {
		if m.Fits[s].Status != transport.Blank {
			odds[s] *= max(m.Fits[s].Discrepancy, 0)
		}
	}
	var best State
	for range draws {
		drawn, err := r.resample(draw(m.random, odds))
		if err == nil {
			drawn.Fits, err = m.offer(&drawn, mem.Identity(make([]int, len(m.Fits))))
		}
		if err != nil {
			return err
		}
		for s, weight := range r.lambda {
			drawn.Objective += weight * min(drawn.Fits[s].Objective, m.Fits[s].Objective)
		}
		if best.Fits == nil || drawn.Objective < best.Objective {
			best = drawn
		}
	}
	m.Centres[cluster] = State{C: best.C, Features: best.Features}
	m.adopt(cluster, best.Fits)
	m.total(r.lambda)
	return nil
}

func draw(random *rand.Rand, odds []float64) int {
	total := 0.0
	for _, odd := range odds {
		total += odd
	}
	left := random.Float64() * total
	for s, odd := range odds {
		left -= odd
		if left < 0 {
			return s
		}
	}
	return random.IntN(len(odds)) // every input is served perfectly
}

// relocate leaves a settled clustering as LBG-U does (Fritzke, 1997): it moves a centre of little use to
// where inputs are served badly, settles again, and keeps the result if that is better. A trial that is
// kept counts as one round.
func (m *kmeans) relocate() error {
	k := len(m.Centres)
	for failures := 0; failures < k+spareRelocations && k > 1 && m.Objective > 0 && m.Rounds < m.all.MaxRounds; {
		trial, cluster := m.fork(), m.byUse()[failures%((k+1)/2)]
		err := trial.vacate(cluster)
		if err == nil {
			err = trial.seed(cluster, m.draws())
		}
		if err == nil {
			err = trial.settle(nil)
		}
		if fault.Fatal(err) != nil {
			return err
		}
		decrease := relativeDecrease(m.Objective, trial.Objective)
		if failures++; err != nil || decrease <= m.all.Tolerance {
			continue
		}
		if decrease > staleDecrease {
			failures = 0
		}
		trial.Rounds = m.Rounds + 1
		if *m = *trial; m.all.Observer != nil {
			m.all.Observer.Observe(m.Rounds, m.Objective, decrease)
		}
	}
	return nil
}

// fork returns a copy to try things on. Plans and centres are replaced but never written to, so it shares them.
func (m *kmeans) fork() *kmeans {
	c := *m
	c.Centres, c.Fits, c.Labels = slices.Clone(m.Centres), slices.Clone(m.Fits), slices.Clone(m.Labels)
	c.stale, c.offered, c.floors, c.Rounds = slices.Clone(m.stale), slices.Clone(m.offered), slices.Clone(m.floors), 0
	return &c
}

// nextBest returns the other cluster that made an input the best offer.
func (m *kmeans) nextBest(s int) int {
	best := -1
	for cluster, offers := range m.offered {
		if cluster != m.Labels[s] && (best < 0 || offers[s] < m.offered[best][s]) {
			best = cluster
		}
	}
	return best
}

// byUse orders the clusters by how far the objective would rise without each, least first.
func (m *kmeans) byUse() []int {
	use, order := make([]float64, len(m.Centres)), mem.Identity(make([]int, len(m.Centres)))
	for s, label := range m.Labels {
		use[label] += m.all.lambda[s] * (m.offered[m.nextBest(s)][s] - m.Fits[s].Objective)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(use[a], use[b]) })
	return order
}

// vacate moves a cluster's members to their next best centres.
func (m *kmeans) vacate(cluster int) error {
	r, movers := m.all, make([][]int, len(m.Centres))
	for s, label := range m.Labels {
		if label == cluster {
			next := m.nextBest(s)
			movers[next], m.Labels[s], m.stale[next], m.Fits[s] = append(movers[next], s), next, true, Fit{}
		}
	}
	for next, chosen := range movers {
		if len(chosen) == 0 {
			continue
		}
		if err := r.prepare(&m.Centres[next], "centre"); err != nil {
			return err
		}
		if err := fault.Fatal(r.couple(m.Fits, nil, chosen, r.planTolerance(0), mirror.Objective)); err != nil {
			return err
		}
	}
	return nil
}
