package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
)

// Clustering is the result of [KMeans].
type Clustering struct {
	// Centroids are the barycenters of the clusters. One may have lost all its members.
	Centroids []Space
	// Labels gives each input's cluster, and Discrepancies its discrepancy from that centroid.
	Labels        []int
	Discrepancies []float64
	// Objective is Σ Lambda·(discrepancy + ε·KL + the inputs' penalty).
	Objective float64
	Epsilon   float64
	Rounds    int
}

// KMeans sorts inputs into k clusters whose centroids are barycenters of n points. Options.Seed
// draws the first centroids, by k-means++. Lambda weighs the inputs, and MaxRounds limits both the
// rounds of k-means and those of each barycenter.
func KMeans(ctx context.Context, inputs []Space, k, n int, opt BarycenterOptions) (Clustering, error) {
	switch {
	case k < 1 || k > len(inputs):
		return Clustering{}, fault.Invalid("%v is %d; it must be from 1 to the %d inputs", fault.Name("k"), k, len(inputs))
	case opt.Start != nil || opt.StartFeatures != nil:
		return Clustering{}, fault.Invalid("%v and %v belong to one barycenter; k-means draws its own", fault.Name("Start"), fault.Name("StartFeatures"))
	}
	job, err := newAveraging(ctx, inputs, n, yield{clusters: k}, &opt)
	if err != nil {
		return Clustering{}, err
	}
	found, err := job.KMeans(ctx, job.lambda, k)
	result := Clustering{nil, found.Labels, found.Discrepancies(), found.Objective, job.epsilon(), found.Rounds}
	for _, centre := range found.Centres {
		result.Centroids = append(result.Centroids, job.space(&centre))
	}
	return result, err
}
