// Package bench holds the benchmarks of every kernel and solver, per backend. Names have the form
// Benchmark/n=…/backend=…, so that
//
//	go test ./bench -run '^$' -bench . -count 6 | benchstat -col /backend -
//
// sets the backends side by side. docs/performance.md has the figures.
package bench
