package main

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw"
)

const (
	angstromsPerBohr = 0.529177249
	folds            = 5
	neighborCount    = 3
)

var nuclearCharge = map[string]float64{"H": 1, "C": 6, "N": 7, "O": 8, "S": 16}

type atom struct {
	charge   float64
	position [3]float64 // in ångströms
}

type molecule struct {
	coulomb gw.Space
	energy  float64 // in kcal/mol
	fold    int
}

// energyRegression is Table 1: it predicts each molecule's energy from its nearest in the other folds.
func (l lab) energyRegression(ctx context.Context) error {
	const name = "qm7/qm7.xyz.gz"
	content, err := l.data.read(name)
	if err != nil {
		return err
	}
	molecules, err := parseMolecules(content)
	if err != nil {
		return inFile(name, err)
	}
	var plain, weighted []float64 // errors of prediction
	for fold := range folds {
		var known, queries []molecule
		for _, m := range molecules {
			if m.fold == fold {
				queries = append(queries, m)
			} else {
				known = append(known, m)
			}
		}
		nearest, err := l.nearestMolecules(ctx, known, queries)
		if err != nil {
			return err
		}
		for i, query := range queries {
			mean, weightedMean := predictEnergy(known, nearest[i])
			plain = append(plain, mean-query.energy)
			weighted = append(weighted, weightedMean-query.energy)
		}
		l.printf("fold %d: MAE %.2f\n", fold, meanAbsolute(plain[len(plain)-len(queries):]))
	}
	l.printf("%d molecules, in kcal/mol: MAE %.2f; weighted by 1/distance %.2f\n",
		len(plain), meanAbsolute(plain), meanAbsolute(weighted))
	return nil
}

func meanAbsolute(x []float64) float64 { return floats.Norm(x, 1) / float64(len(x)) }

// nearestMolecules shares the queries among the cores, since each is too small to divide.
func (l lab) nearestMolecules(ctx context.Context, known, queries []molecule) ([][]gw.Neighbor, error) {
	spaces := make([]gw.Space, len(known))
	for i, m := range known {
		spaces[i] = m.coulomb
	}
	index, err := gw.NewIndex(spaces, gw.Options{Workers: 1})
	if err != nil {
		return nil, err
	}
	nearest := make([][]gw.Neighbor, len(queries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.workers)
	for i, query := range queries {
		group.Go(func() (err error) {
			nearest[i], err = index.Nearest(ctx, query.coulomb, neighborCount)
			return err
		})
	}
	return nearest, group.Wait()
}

// predictEnergy returns the neighbors' mean energy, and their mean weighted by 1/√discrepancy.
func predictEnergy(known []molecule, nearest []gw.Neighbor) (mean, weightedMean float64) {
	const leastDistance = 1e-12 // keeps the weight of an exact match finite
	var totalWeight float64
	for _, neighbor := range nearest {
		energy, weight := known[neighbor.Index].energy, 1/max(math.Sqrt(neighbor.Discrepancy), leastDistance)
		mean += energy
		weightedMean += weight * energy
		totalWeight += weight
	}
	return mean / float64(len(nearest)), weightedMean / totalWeight
}

// parseMolecules reads XYZ frames whose comment is "id=I energy=E fold=F".
func parseMolecules(xyz []byte) ([]molecule, error) {
	var molecules []molecule
	for r := bytes.NewReader(xyz); r.Len() > 0; {
		m, err := scanMolecule(r)
		if err != nil {
			return nil, fmt.Errorf("molecule %d: %w", len(molecules), err)
		}
		molecules = append(molecules, m)
	}
	return molecules, nil
}

func scanMolecule(r *bytes.Reader) (m molecule, err error) {
	var count, id int
	if _, err := fmt.Fscanf(r, "%d\nid=%d energy=%g fold=%d\n", &count, &id, &m.energy, &m.fold); err != nil {
		return m, err
	}
	var atoms []atom
	for range count {
		var symbol string
		var a atom
		if _, err := fmt.Fscanln(r, &symbol, &a.position[0], &a.position[1], &a.position[2]); err != nil {
			return m, err
		}
		if a.charge = nuclearCharge[symbol]; a.charge == 0 {
			return m, fmt.Errorf("unknown element %q", symbol)
		}
		atoms = append(atoms, a)
	}
	m.coulomb = coulombMatrix(atoms)
	return m, nil
}

// coulombMatrix returns C[i,i] = ½·Z[i]^2.4 and C[i,j] = Z[i]·Z[j] / ‖R[i] − R[j]‖, with R in bohr.
func coulombMatrix(atoms []atom) gw.Space {
	n := len(atoms)
	c := make([]float64, n*n)
	for i, a := range atoms {
		for j, b := range atoms[:i] {
			bohr := floats.Distance(a.position[:], b.position[:], 2) / angstromsPerBohr
			c[i*n+j] = a.charge * b.charge / bohr
			c[j*n+i] = c[i*n+j]
		}
		c[i*n+i] = 0.5 * math.Pow(a.charge, 2.4)
	}
	return gw.Space{N: n, C: c}
}
