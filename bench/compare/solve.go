package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/kernels"
)

// An outcome is how one side did on a problem.
type outcome struct {
	seconds float64
	verdict
}

type solveResult struct {
	kind     string
	n        int
	accuracy float64 // the greatest defect allowed
	theirs   outcome
	ours     []outcome
}

func (r solveResult) speedUp(backend int) float64 { return r.theirs.seconds / r.ours[backend].seconds }

func raceSolves(ctx context.Context, peer *peer, backends []kernels.Backend) ([]solveResult, error) {
	var all []solveResult
	for _, k := range kinds {
		for _, n := range k.sizes {
			p, err := newProblem(k, n)
			if err != nil {
				return nil, err
			}
			log.Print("solve ", p)
			result, err := p.race(ctx, peer, backends)
			if err != nil {
				return nil, fmt.Errorf("%v: %w", p, err)
			}
			all = append(all, result)
		}
	}
	return all, nil
}

func (p *problem) race(ctx context.Context, peer *peer, backends []kernels.Backend) (solveResult, error) {
	pot, theirs, err := p.tunePOT(peer)
	if err != nil {
		return solveResult{}, err
	}
	if tuned := theirs.seconds; tuned >= budgetSeconds {
		pot = func() (float64, error) { return tuned, nil } // too slow to repeat
	}
	contestants := []contestant{pot}
	answers := make([]answer, len(backends))
	for i, backend := range backends {
		contestants = append(contestants, func() (seconds float64, err error) {
			start := time.Now()
			answers[i], err = p.solve(ctx, gw.Options{Backend: backend, Workers: 1})
			return time.Since(start).Seconds(), err
		})
	}
	seconds, err := bestTimes(contestants)
	if err != nil {
		return solveResult{}, err
	}
	theirs.seconds = min(theirs.seconds, seconds[0])
	result := solveResult{kind: p.name, n: p.n, accuracy: p.accuracy(), theirs: theirs}
	for i, a := range answers {
		result.ours = append(result.ours, outcome{seconds[1+i], p.judge(a)})
	}
	return result, nil
}

// tunePOT tightens POT's tolerances, from far looser than its defaults, until its answer is just
// accurate enough.
func (p *problem) tunePOT(peer *peer) (pot contestant, last outcome, err error) {
	const margin = 0.8
	slack, maxSweeps, tries := pairAccuracy/4, 1000, 4
	if p.barycenter {
		// Its defect comes from the last round's update, so tightening would only slow POT down.
		slack, tries = pairAccuracy, 1
	}
	for range tries {
		args := arguments{"spaces": p.matrices, "barycenter": p.barycenter, "settings": p.potSettings(slack, maxSweeps)}
		var reply struct {
			Seconds float64
			answer
		}
		pot = func() (float64, error) {
			err := peer.call("solve", args, &reply)
			return reply.Seconds, err
		}
		if last.seconds, err = pot(); err != nil {
			return nil, last, err
		}
		last.verdict = p.judge(reply.answer)
		if !(last.defect > p.accuracy()) { // tightening does not cure NaN
			break
		}
		slack *= margin * p.accuracy() / last.defect
		maxSweeps *= 5
	}
	return pot, last, nil
}
