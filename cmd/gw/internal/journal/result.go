package journal

import "slices"

// Result is the matrix of a job. It takes records as a [Journal] does, but keeps them in memory.
type Result struct {
	Job          Header
	Values       []float64 // row-major, with the rows and columns of [Header.Axes]
	NotConverged [][2]int  // in row-major order, with i ≤ j if the job is symmetric
	Solvers      Tally

	done pairSet
}

// NewResult returns a result without any pair.
func NewResult(job Header) *Result {
	rows, columns := job.Axes()
	return &Result{Job: job, Values: make([]float64, len(rows)*len(columns)), Solvers: Tally{}}
}

// Done reports whether the result holds a pair, in either order if the job is symmetric.
func (r *Result) Done(row, col int) bool { return r.done.has(r.Job.pairOf(row, col)) }

// Append enters a record.
func (r *Result) Append(rec Record) error {
	if err := r.Job.checkPair(rec); err != nil {
		return err
	}
	p, width := r.Job.pairOf(rec.I, rec.J), len(r.Job.IDs)-r.Job.Rows
	r.done.add(p)
	r.Solvers[rec.Solver]++
	r.Values[p.i*width+p.j-r.Job.Rows] = rec.Value
	if r.Job.Symmetric {
		r.Values[p.j*width+p.i] = rec.Value
	}
	if rec.NotConverged {
		r.NotConverged = append(r.NotConverged, [2]int{p.i, p.j})
	}
	return nil
}

// Sort puts NotConverged in order, once all records are in.
func (r *Result) Sort() {
	slices.SortFunc(r.NotConverged, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
}
