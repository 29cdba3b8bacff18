package multiscale

import (
	"cmp"

	"github.com/gromov/gromov/gw/internal/factor"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// leftOut is the partner of the mass that a partial side does not match.
const leftOut = -1

// A side is a space, cut into the nodes of one level. Each node is a range of its points.
type side struct {
	factor.Space
	rule   marginal.Rule
	units  []int64 // the mass of each point, or on a partial side its cap
	starts []int32 // of the nodes, and the end of the last
	// centroids stand for the nodes exactly, since a gain is bilinear in the vectors.
	centroids mem.Matrix
}

func (s *side) nodes() int { return len(s.starts) - 1 }

// share returns that of the side's caps which a plan fills.
func (s *side) share() float64 { return cmp.Or(s.rule.Share, 1) }

// weigh gives the points integer masses that add up to a total, or caps that add up to more.
func (s *side) weigh(total int64) {
	s.units = make([]int64, s.Len())
	if n := int64(s.Len()); s.IsUniform() && total%n == 0 && !s.rule.IsRelaxed() {
		mem.Fill(s.units, total/n) // so that a plan between equal sizes can be a permutation
		return
	}
	sum, heaviest := simplex.Quantise(s.units, s.Weights, float64(total)/s.share())
	if sum < total || !s.rule.IsRelaxed() {
		// Rounding is spread over the points, in so far as they can take it.
		each := (total - sum) / int64(len(s.units))
		for i, units := range s.units {
			if units > -2*each {
				s.units[i], sum = units+each, sum+each
			}
		}
		s.units[heaviest] += total - sum
	}
}

func (s *side) unitsOf(first, end int32) (total int64) {
	for _, units := range s.units[first:end] {
		total += units
	}
	return total
}

// masses returns those of the nodes.
func (s *side) masses() []int64 {
	masses := make([]int64, s.nodes())
	for node := range masses {
		masses[node] = s.unitsOf(s.starts[node], s.starts[node+1])
	}
	return masses
}

// splitNodes halves the nodes of more than a size, and returns each old node's first child, and the end of the last's.
func (s *side) splitNodes(size int32) (children []int32) {
	starts := make([]int32, 0, min(2*s.nodes(), s.Len())+1)
	children = make([]int32, len(s.starts))
	for node, first := range s.starts[:s.nodes()] {
		if starts = append(starts, first); s.starts[node+1]-first > size {
			starts = append(starts, midpoint(first, s.starts[node+1]))
		}
		children[node+1] = int32(len(starts))
	}
	s.starts = append(starts, int32(s.Len()))
	return children
}

// largestNode returns its number of points.
func (s *side) largestNode() (size int32) {
	for node, first := range s.starts[:s.nodes()] {
		size = max(size, s.starts[node+1]-first)
	}
	return size
}

// findCentroids finds the nodes' centroids.
func (s *side) findCentroids() {
	if s.nodes() == s.Len() {
		s.centroids = s.Vectors
		return
	}
	width := s.Vectors.Cols
	s.centroids = kernels.Dense(s.nodes(), width, make([]float64, s.nodes()*width))
	for node := range s.nodes() {
		centroid, total := s.centroids.Row(node), 0.0
		for point := int(s.starts[node]); point < int(s.starts[node+1]); point++ {
			weight := s.Weights[point]
			total += weight
			for k, x := range s.Vectors.Row(point) {
				centroid[k] += weight * x
			}
		}
		for k := range centroid {
			centroid[k] /= total
		}
	}
}

// nodeOn returns a flow's node on a side.
func nodeOn(f *simplex.Flow, side int) *int32 {
	if side == 0 {
		return &f.Row
	}
	return &f.Col
}

// group returns the flows by their node on a side, with those that have none first, and where each node's start.
func group(flows []simplex.Flow, side, nodes int) (grouped []simplex.Flow, starts []int32) {
	grouped, starts = make([]simplex.Flow, len(flows)), make([]int32, nodes+3)
	for k := range flows {
		starts[*nodeOn(&flows[k], side)+3]++
	}
	for node := range nodes + 2 {
		starts[node+1] += starts[node]
	}
	for k := range flows {
		next := &starts[*nodeOn(&flows[k], side)+2]
		grouped[*next], *next = flows[k], *next+1
	}
	return grouped, starts[1 : nodes+2]
}

// shareOut hands each node's flows on a side to its children, whose masses add up to theirs.
func shareOut(flows []simplex.Flow, side int, children []int32, masses []int64) []simplex.Flow {
	flows, starts := group(flows, side, len(children)-1)
	return append(shareGrouped(flows, starts, side, children, masses, nil), flows[:starts[0]]...)
}

// shareGrouped is shareOut for some nodes of grouped flows. Unless preference is nil, the flows that most
// prefer the first of two children go to it.
func shareGrouped(flows []simplex.Flow, starts []int32, side int, children []int32, masses []int64, preference func(child int32, f simplex.Flow) float64) []simplex.Flow {
	last := len(children) - 1
	shared := make([]simplex.Flow, 0, int(starts[last]-starts[0]+children[last]-children[0])-last)
	var order []int32
	var keys []float64
	for node, child := range children[:len(children)-1] {
		own := flows[starts[node]:starts[node+1]]
		mem.Resize(len(own), &order)
		if mem.Identity(order); preference != nil && len(own) > 1 && children[node+1] > child+1 {
			keys = keys[:0]
			for _, f := range own {
				keys = append(keys, -preference(child, f))
			}
			mem.SortBy(order, keys)
		}
		room := masses[child]
		for _, k := range order {
			for left := own[k].Units; left > 0; {
				if room == 0 {
					child, room = child+1, masses[child+1]
				}
				f := own[k]
				*nodeOn(&f, side), f.Units = child, min(left, room)
				shared, left, room = append(shared, f), left-f.Units, room-f.Units
			}
		}
	}
	return shared
}
