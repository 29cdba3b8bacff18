// Package sample draws rows of the relations of Points, or of an undirected Graph's shortest paths, without
// forming their matrix. It uses no random numbers, and leaves out the pairs that no path joins.
package sample

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

const (
	// So many entries cost little. They are the whole matrix of up to 2048 points, whose statistics are then exact.
	cheapEntries = 1 << 22
	// leastRows keep a mean within a few percent.
	leastRows = 16
	// sweeps from a point to the farthest from it seldom gain after the second.
	sweeps = 3
)

// Row returns the relations of one point.
func Row(space gw.Space, point int) []float64 { return rowsOf(space).pool([]int{point}) }

// Typical returns relations that are distributed nearly as all N² are. Pilot rows from all over the space
// tell its central points from its remote ones, and the sample has a row from each stratum between them.
func Typical(space gw.Space) []float64 { return typical(space, affordableRows(space)) }

func affordableRows(space gw.Space) int { return max(cheapEntries/space.N, leastRows) }

func typical(space gw.Space, count int) []float64 {
	rows, points := rowsOf(space), upTo(space.N)
	if count >= space.N {
		return rows.pool(points)
	}
	sortBy := func(key []float64) {
		slices.SortFunc(points, func(i, j int) int { return cmp.Or(cmp.Compare(key[i], key[j]), i-j) })
	}
	sortBy(rows(0))
	remoteness := make([]float64, space.N)
	for _, pilot := range spaced(points, count/2) {
		for i, relation := range rows(pilot) {
			remoteness[i] += finiteOrZero(relation)
		}
	}
	sortBy(remoteness)
	return rows.pool(spaced(points, count))
}

// Extreme returns relations whose largest is that of all N², or nearly.
func Extreme(space gw.Space) []float64 { return extreme(space, affordableRows(space)) }

func extreme(space gw.Space, count int) (largest []float64) {
	rows, points := rowsOf(space), upTo(space.N)
	if count >= space.N {
		return rows.pool(points)
	}
	for _, point := range spaced(points, leastRows/2) {
		for range sweeps {
			row := rows(point)
			point = slices.MaxFunc(points, func(i, j int) int { return cmp.Compare(finiteOrZero(row[i]), finiteOrZero(row[j])) })
			largest = append(largest, finiteOrZero(row[point]))
		}
	}
	return largest
}

// A rowFunc returns a point's relations, which last until its next call.
type rowFunc func(point int) []float64

func rowsOf(space gw.Space) rowFunc {
	if space.Graph != nil {
		rows, _ := build.PathsFrom(*space.Graph) // the readers make only valid graphs
		return rows
	}
	row, width := make([]float64, space.N), len(space.Points)/space.N
	return func(point int) []float64 {
		for i := range row {
			row[i] = 0
			for k, x := range space.Points[point*width:][:width] {
				gap := x - space.Points[i*width+k]
				row[i] += float64(gap * gap) // the conversion forbids a fused multiply-add, which only some machines would use
			}
			if space.Relation == gw.Euclidean {
				row[i] = math.Sqrt(row[i])
			}
		}
		return row
	}
}

func (rows rowFunc) pool(points []int) (relations []float64) {
	for _, point := range points {
		row := rows(point)
		if relations == nil {
			relations = make([]float64, 0, len(points)*len(row))
		}
		relations = append(relations, row...)
	}
	return slices.DeleteFunc(relations, func(relation float64) bool { return math.IsInf(relation, 1) })
}

func finiteOrZero(relation float64) float64 {
	if math.IsInf(relation, 1) {
		return 0
	}
	return relation
}

// spaced returns the middle point of each of count equal runs.
func spaced(points []int, count int) []int {
	middles := make([]int, count)
	for k := range middles {
		middles[k] = points[int64(2*k+1)*int64(len(points))/int64(2*count)]
	}
	return middles
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
