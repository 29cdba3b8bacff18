package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gromov/gromov/bench/internal/shape"
	"github.com/gromov/gromov/gw"
)

// A confusion table counts, for each cluster, its members of each digit.
type confusion [digitClasses][digitClasses]int

// digitClusters is Figure 3: k-means on digits. Of several seeds it shows the one with the least
// objective, a choice that does not look at the labels.
func (l lab) digitClusters(ctx context.Context) error {
	const seeds = 5
	sets, err := l.data.digits()
	if err != nil {
		return err
	}
	var all digitSet
	var classes []int
	for class, set := range sets {
		all.clouds, all.spaces = append(all.clouds, set.clouds...), append(all.spaces, set.spaces...)
		classes = append(classes, slices.Repeat([]int{class}, len(set.spaces))...)
	}
	var runs []gw.Clustering
	opt := l.barycenterOptions(digitEpsilon)
	opt.Tolerance = 1e-3 // clusters settle long before their centroids' last digits do
	for opt.Seed = range uint64(seeds) {
		run, err := gw.KMeans(ctx, all.spaces, digitClasses, digitPoints, opt)
		if err != nil {
			return err
		}
		table := tabulate(run.Labels, classes)
		ones, others := table.mainCluster(1)
		l.printf("seed %d: objective %.5f after %d rounds, purity %.3f; %d of %d ones share a cluster, with %d other digits\n",
			opt.Seed, run.Objective, run.Rounds, table.purity(), ones, len(sets[1].spaces), others)
		runs = append(runs, run)
	}
	best := slices.MinFunc(runs, func(a, b gw.Clustering) int { return cmp.Compare(a.Objective, b.Objective) })
	l.printf("least objective: members that are the digit 0, 1, 2, 3, 4\n")
	var rows [][]panel
	for cluster, counts := range tabulate(best.Labels, classes) {
		l.printf("  cluster %d: %3d\n", cluster, counts)
		row, err := l.clusterRow(ctx, all, best, cluster)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	return l.savePicture("figure3", rows)
}

// clusterRow shows a centroid, and members from the nearest to the farthest.
func (l lab) clusterRow(ctx context.Context, all digitSet, run gw.Clustering, cluster int) ([]panel, error) {
	const membersShown = 7
	var members []int
	for i, label := range run.Labels {
		if label == cluster {
			members = append(members, i)
		}
	}
	row := make([]panel, 1+membersShown)
	if len(members) == 0 {
		return row, nil
	}
	slices.SortFunc(members, func(i, j int) int { return cmp.Compare(run.Discrepancies[i], run.Discrepancies[j]) })
	for i := range membersShown {
		rank := i * (len(members) - 1) / (membersShown - 1)
		row[1+i] = panel{fmt.Sprintf("member %d", rank+1), all.clouds[members[rank]], nil}
	}
	centroid, nearest := run.Centroids[cluster], members[0]
	coupling, err := gw.Distance(ctx, centroid, all.spaces[nearest], gw.Options{Workers: l.workers})
	if err != nil {
		return nil, err
	}
	row[0], err = barycenterPanel(ctx, fmt.Sprintf("centroid %d", cluster), shape.Geometry{}, centroid, coupling.Plan, all.clouds[nearest])
	return row, err
}

func tabulate(clusters, classes []int) (table confusion) {
	for i, cluster := range clusters {
		table[cluster][classes[i]]++
	}
	return table
}

// purity returns the fraction of digits that are of their cluster's commonest class.
func (c confusion) purity() float64 {
	var commonest, total int
	for _, counts := range c {
		commonest, total = commonest+slices.Max(counts[:]), total+sum(counts[:])
	}
	return float64(commonest) / float64(total)
}

// mainCluster describes the cluster with the most of a class: how many it has, and how many others.
func (c confusion) mainCluster(class int) (members, others int) {
	counts := slices.MaxFunc(c[:], func(a, b [digitClasses]int) int { return a[class] - b[class] })
	return counts[class], sum(counts[:]) - counts[class]
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
