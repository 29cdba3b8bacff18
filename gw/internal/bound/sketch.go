package bound

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// leastPeak keeps the reciprocal of a table's step finite.
const leastPeak = 0x1p-500

// A Sketch is a profile rounded to 16 bits, which shares no memory with its space.
//
// Every bound is a squared distance. By the triangle inequality, its root to the space is at least its
// root to the sketch less the length of what rounding took off. That costs about 1e-5 of the deviation.
type Sketch struct {
	Outline
	entries, rows, coordinates table
	points                     int
	weights                    []float64 // nil if they are equal
}

// A table is a matrix in multiples of a step.
type table struct {
	codes []int16
	step  float64
	slack float64 // the root mean square of the columns' errors
}

// encode rounds a matrix whose columns have these weights; nil gives each a weight of 1.
func encode(t *kernels.Team, m mem.Matrix, weights []float64) table {
	low, high, _ := kernels.Range(t, m)
	step := max(-low, high, leastPeak) / math.MaxInt16
	codes, inverse, squares := make([]int16, m.Rows*m.Cols), 1/step, 0.0
	for i := range m.Rows {
		row := codes[i*m.Cols:][:m.Cols]
		for j, value := range m.Row(i) {
			code := math.RoundToEven(value * inverse)
			row[j] = int16(code)
			square := (value - code*step) * (value - code*step)
			if weights != nil {
				square *= weights[j]
			}
			squares += square
		}
	}
	return table{codes, step, math.Sqrt(squares)}
}

// decode writes the codes from first on.
func (x *table) decode(dst []float64, first int) {
	step := x.step
	for j, code := range x.codes[first:][:len(dst)] {
		dst[j] = float64(code) * step
	}
}

// decodeColumns writes the matrix, and the squared lengths of its n columns.
func (x *table) decodeColumns(m *mem.Matrix, lengths *[]float64, n int) {
	m.Resize(len(x.codes)/n, n)
	mem.Resize(n, lengths)
	sums := *lengths
	clear(sums)
	for i := range m.Rows {
		row := m.Row(i)
		x.decode(row, i*n)
		for j, value := range row[:len(sums)] {
			sums[j] += value * value
		}
	}
}

// A Codec holds the memory to make sketches and to read them.
type Codec struct {
	exact, decoded Profile
	equal          []float64 // weights
	features       geometry.Cloud
}

// Sketch returns that of a space. It fails only if the workspace is interrupted.
func (c *Codec) Sketch(w *mem.Workspace, b *Bounder, space *geometry.Space) (Sketch, error) {
	t, p := &w.Team, &c.exact
	if err := b.Describe(w, p, space); err != nil {
		return Sketch{}, err
	}
	s := Sketch{Outline: p.Outline, entries: encode(t, mem.Row(p.entries), nil), rows: encode(t, p.rows, p.weights), points: space.Len()}
	if !space.IsUniform() {
		s.weights = slices.Clone(p.weights)
	}
	if s.features = nil; p.features.Dimension() > 0 {
		s.features = &geometry.Cloud{Centre: slices.Clone(p.features.Centre), Scale: p.features.Scale, Square: p.features.Square}
		s.coordinates = encode(t, p.features.Coordinates, p.weights)
	}
	return s, nil
}

// Bound is [Bounder.Bound] between a profile and the space that a sketch was made of.
func (c *Codec) Bound(w *mem.Workspace, b *Bounder, level Level, x *Profile, y *Sketch, share float64) (float64, error) {
	var relationSlack, featureSlack float64
	if c.decoded.Outline = y.Outline; level > Entries {
		relationSlack, featureSlack = y.rows.slack, c.decodePoints(w, y)
	} else {
		mem.Resize(len(y.entries.codes), &c.decoded.entries)
		y.entries.decode(c.decoded.entries, 0)
		relationSlack = y.entries.slack
	}
	value, err := b.Bound(w, level, x, &c.decoded, share)
	relationSlack *= y.scale
	root := max(math.Sqrt(value)-math.Sqrt((1-share)*relationSlack*relationSlack+share*featureSlack*featureSlack), 0)
	return root * root, err
}

// decodePoints restores the weights, rows and features, and returns the features' slack in the caller's units.
func (c *Codec) decodePoints(w *mem.Workspace, s *Sketch) float64 {
	p, f := &c.decoded, &c.features
	if p.weights = s.weights; p.weights == nil {
		mem.Resize(s.points, &c.equal)
		mem.Fill(c.equal, 1/float64(s.points))
		p.weights = c.equal
	}
	s.rows.decodeColumns(&p.rows, &p.lengths, s.points)
	if s.features == nil {
		return 0
	}
	s.coordinates.decodeColumns(&f.Coordinates, &f.Lengths, s.points)
	f.Centre, f.Scale, f.Square = s.features.Centre, s.features.Scale, kernels.Dot(&w.Team, f.Lengths, p.weights)
	p.features = f
	return f.Scale * s.coordinates.slack
}
