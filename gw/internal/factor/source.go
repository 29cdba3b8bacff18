package factor

import (
	"math"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/mem"
)

// A cloud is a source of distances between points, plain or squared.
type cloud struct {
	points    []float64
	dimension int
	squared   bool
}

func (c *cloud) numbers() []int32 { return nil }
func (c *cloud) rowCost() int     { return len(c.points) / c.dimension * (1 + c.dimension/4) }

func (c *cloud) lower(w *mem.Workspace, distances []float64, point int32) {
	var batch [256]float64
	for first := 0; first < len(distances); first += len(batch) {
		known := distances[first:min(first+len(batch), len(distances))]
		euclid.SquaredFrom(batch[:len(known)], c.points[int(point)*c.dimension:][:c.dimension], c.points[first*c.dimension:])
		for k, distance := range batch[:len(known)] {
			if !c.squared {
				distance = math.Sqrt(distance)
			}
			if distance < known[k] {
				known[k] = distance
			}
		}
	}
}

// A network is a source of shortest paths.
type network struct {
	lists  graph.Lists
	number []int32
	edges  int
}

// edgeCost is that of an edge in Dijkstra's algorithm, in distances between points.
const edgeCost = 8

func (g *network) numbers() []int32 { return g.number }
func (g *network) rowCost() int     { return edgeCost * g.edges }

func (g *network) lower(w *mem.Workspace, distances []float64, point int32) {
	g.lists.Lower(w, distances, point)
}

// RowCost returns the work of one Row, in distances between points.
func (s *Space) RowCost() int { return s.source.rowCost() }

// Place returns where a point is in a Row.
func (s *Space) Place(point int32) int32 {
	if numbers := s.source.numbers(); numbers != nil {
		return numbers[s.Kept[point]]
	}
	return int32(s.Kept[point])
}

// Row returns the true relations of a point to all others, by their Place, in memory that the caller releases.
func (s *Space) Row(w *mem.Workspace, point int32) []float64 {
	row := mem.Take[float64](w, s.N)
	mem.Fill(row, math.Inf(1))
	s.source.lower(w, row, s.Place(point))
	return row
}
