// Package gw computes Gromov–Wasserstein distances and barycenters (Peyré, Cuturi and Solomon, 2016).
//
// It compares and averages things that are given only as matrices of pairwise relations. For spaces
// (A, p) and (B, q), it looks for the plan T with marginals p and q that minimises
//
//	Σ L(A[i,k], B[j,l])·T[i,j]·T[k,l] + ε·KL(T | p qᵀ).
//
// The problem is not convex, so the solver searches from many starts. Results are upper bounds on the true distance.
// Zero [Options] solve for ε = 0 under the square loss, in any units.
//
// A [Marginal] lets a plan leave out part of a space, and [Match] finds a sparse plan between millions of points.
//
// All data is row-major []float64. The package never panics on input, never prints, writes to no
// input but Options.Plan, and leaves no goroutine behind. The same call on the same backend gives
// the same bits, whatever Options.Workers is.
//
// The subpackages build, embed, match and convert make matrices and graphs, turn a barycenter back
// into coordinates, read matches from a plan, and take gonum's types.
package gw
