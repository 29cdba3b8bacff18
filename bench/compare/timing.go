package main

import (
	"math"
	"slices"
)

const (
	maxTurns      = 30
	budgetSeconds = 1.0
)

// A contestant does its work once, and reports how long that took.
type contestant func() (seconds float64, err error)

// bestTimes returns each contestant's least time. They take turns, so that a slow spell of the
// machine falls on all alike, and each drops out when it has used up its budget.
func bestTimes(contestants []contestant) ([]float64, error) {
	best := slices.Repeat([]float64{math.Inf(1)}, len(contestants))
	spent := make([]float64, len(contestants))
	for range maxTurns {
		for i, work := range contestants {
			if spent[i] >= budgetSeconds {
				continue
			}
			seconds, err := work()
			if err != nil {
				return nil, err
			}
			best[i], spent[i] = min(best[i], seconds), spent[i]+seconds
		}
	}
	return best, nil
}
