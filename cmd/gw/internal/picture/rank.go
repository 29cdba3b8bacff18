package picture

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// quantile returns the value with a share q of the others below it, rounded down. It sorts values.
func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)-1))]
}

// sample returns up to count of the numbers below n. It is random, since a file's rows may repeat
// with any period, but the same every time.
func sample(n, count int) []int {
	random, chosen := rand.New(rand.NewPCG(0, 0)), make([]int, min(n, count))
	for k := range chosen {
		start, end := int64(k)*int64(n)/int64(len(chosen)), int64(k+1)*int64(n)/int64(len(chosen))
		chosen[k] = int(start + random.Int64N(end-start))
	}
	return chosen
}

// upTo returns all the numbers below n.
func upTo(n int) []int { return sample(n, n) }

// sortedBy returns the numbers below n in the order of compare, and ascending where that ties.
func sortedBy(n int, compare func(i, j int) int) []int {
	return slices.SortedFunc(slices.Values(upTo(n)), func(i, j int) int { return cmp.Or(compare(i, j), i-j) })
}

// ranksOf inverts an order.
func ranksOf(order []int) []float64 {
	ranks := make([]float64, len(order))
	for rank, i := range order {
		ranks[i] = float64(rank)
	}
	return ranks
}
