package gw_test

import (
	"context"
	"errors"
	"math"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/internal/testenv"
	"github.com/gromov/gromov/kernels"
)

// These tests hold gw to what a program that embeds it relies on.

func allocated(call func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

type job struct {
	a, b gw.Space
	opt  gw.Options
}

// jobs go down every path of the solver.
func jobs(n int) []job {
	random := seeded(13)
	a, b := featured(random, planar(random, n)), featured(random, weighted(random, planar(random, n+9)))
	sparse, ring := b, cycle(nil, 12)
	sparse.Weights, _ = units(random, b.N, b.N)
	return []job{
		{a, b, gw.Options{}},
		{b, a, gw.Options{RelativeEpsilon: 0.1}},
		{a, sparse, gw.Options{RelativeEpsilon: 0.2, FeatureWeight: 0.3, Tolerance: 1e-9}},
		{gaussian(random, n), gaussian(random, n), gw.Options{Loss: gw.KL, RelativeEpsilon: 0.3}},
		{spatial(random, n), a, gw.Options{Restarts: 1, Progress: func(gw.Progress) {}}},
		{asymmetric(random, n), asymmetric(random, n/2), gw.Options{RelativeEpsilon: 0.05}},
		{planar(random, 20), planar(random, 15), gw.Options{RelativeEpsilon: 1e-5}},
		{ring, relabelled(random, ring), gw.Options{Epsilon: 0.1}},
		{a, b, gw.Options{CustomLoss: &restatedSquare, Cost: uniform(random, a.N, b.N), FeatureWeight: 0.5}},
		{a, b, gw.Options{MarginalB: gw.Partial(0.6)}},
		{neighbours(spatial(random, n)), euclidean(spatial(random, n)), gw.Options{}},
		{spatial(random, n), b, gw.Options{MarginalA: gw.RelativeUnbalanced(1), MarginalB: gw.Partial(0.8), RelativeEpsilon: 0.1}},
		{gaussian(random, n), gaussian(random, n/2), gw.Options{Loss: gw.KL, MarginalA: gw.RelativeUnbalanced(20)}},
		{a, b, gw.Options{MarginalA: gw.Free(), FeatureWeight: 0.2}},
	}
}

func TestReusedSolverAllocatesNothing(t *testing.T) {
	if testenv.Racing() {
		t.Skip("the race detector moves values to the heap")
	}
	var solver gw.Solver
	for _, j := range slices.Concat(jobs(17), jobs(testenv.Pick(66, 300))) {
		j.opt.Workers, j.opt.Plan = 1, make([]float64, j.a.N*j.b.N)
		if count := testing.AllocsPerRun(1, func() { must(solver.Distance(background, j.a, j.b, j.opt)) }); count != 0 {
			t.Errorf("%d×%d, ε %g: %v allocations", j.a.N, j.b.N, j.opt.RelativeEpsilon, count)
		}
	}
	problem, opt := gw.TransportProblem{N: 40, M: 50, Cost: uniform(seeded(1), 40, 50)}, gw.Options{Workers: 1, Plan: make([]float64, 2000)}
	if count := testing.AllocsPerRun(1, func() { must(solver.Transport(background, problem, opt)) }); count != 0 {
		t.Errorf("Transport: %v allocations", count)
	}
}

func TestPointsFormNoMatrix(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a size at which the matrices outweigh the fixed buffers")
	}
	random := seeded(14)
	many, few := spatial(random, 20000), spatial(random, 16)
	if bytes := allocated(func() { solve(t, many, few, gw.Options{RelativeEpsilon: 0.5}) }); bytes > 8*20000*20000/50 {
		t.Errorf("Points took %d bytes, as if their matrix were formed", bytes)
	}
}

func TestBitsDoNotDependOnWorkers(t *testing.T) {
	for _, j := range jobs(testenv.Pick(20, 270)) {
		j.opt.Workers = 1
		want := solve(t, j.a, j.b, j.opt)
		if j.opt.Workers = 5; !reflect.DeepEqual(solve(t, j.a, j.b, j.opt), want) {
			t.Errorf("%d×%d, ε %g: the results differ", j.a.N, j.b.N, j.opt.RelativeEpsilon)
		}
	}
	random := seeded(15)
	inputs := []gw.Space{planar(random, 30), planar(random, testenv.Pick(20, 280)), spatial(random, 25), planar(random, 9)}
	for _, epsilon := range []float64{0, 0.2} {
		results := func(workers int) []any {
			opt := gw.BarycenterOptions{Options: gw.Options{RelativeEpsilon: epsilon, Workers: workers}}
			return []any{average(t, inputs, 20, opt), must(gw.KMeans(background, inputs, 2, 10, opt)), must(gw.Pairwise(background, inputs, opt.Options))}
		}
		if want := results(1); !reflect.DeepEqual(results(3), want) || !reflect.DeepEqual(results(16), want) {
			t.Errorf("ε %g: the results on collections differ", epsilon)
		}
	}
}

// A countdown is a context that ends on the n-th look at it, which makes every moment reachable.
type countdown struct {
	context.Context
	left atomic.Int64
}

func endingAfter(looks int) *countdown {
	c := &countdown{Context: background}
	c.left.Store(int64(looks))
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestSolverSurvivesCancellationsErrorsAndOtherProblems(t *testing.T) {
	goroutines, random := runtime.NumGoroutine(), seeded(16)
	all := slices.Concat(jobs(10), jobs(testenv.Pick(24, 70)), jobs(testenv.Pick(12, 270))[:3])
	want := make([]gw.Result, len(all))
	for i, j := range all {
		want[i] = solve(t, j.a, j.b, j.opt)
	}
	var solver gw.Solver
	for range testenv.Pick(20, 300) {
		j := all[random.IntN(len(all))]
		r, err := solver.Distance(endingAfter(int(math.Exp(6*random.Float64()))-1), j.a, j.b, j.opt)
		if err != nil && !errors.Is(err, context.Canceled) || !(r.Discrepancy >= 0 && r.Objective < math.Inf(1)) {
			t.Fatalf("got %v with objective %g", err, r.Objective)
		}
		if r.MassA == nil {
			checkFeasible(t, j.a, j.b, r.Plan)
		} else {
			checkSums(t, j.a, j.b, r, [2]binding{bindingOf(j.opt.MarginalA), bindingOf(j.opt.MarginalB)})
		}
		if _, err := solver.Distance(background, j.a, scaled(j.b, math.NaN()), j.opt); !errors.Is(err, gw.ErrInvalidInput) {
			t.Fatal(err)
		}
		i := random.IntN(len(all))
		if got := must(solver.Distance(background, all[i].a, all[i].b, all[i].opt)); !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("job %d differs from a fresh Solver's", i)
		}
	}
	testenv.AwaitGoroutines(t, goroutines)
}

func TestCollectionsCanBeCancelledAtAnyMoment(t *testing.T) {
	goroutines, random := runtime.NumGoroutine(), seeded(17)
	inputs := []gw.Space{planar(random, 12), planar(random, 70), planar(random, 9)}
	index := must(gw.NewIndex(inputs, gw.Options{}))
	for looks := 0; looks < 1000; looks += 1 + looks/testenv.Pick(1, 8) {
		opt := gw.BarycenterOptions{Options: gw.Options{RelativeEpsilon: 0.2 * float64(looks%2)}}
		r, err := gw.Barycenter(endingAfter(looks), inputs, 8, opt)
		for s, input := range inputs {
			checkFeasible(t, r.Space, input, r.Plans[s])
		}
		for _, err := range []error{
			err, errorOf(gw.Pairwise(endingAfter(looks), inputs, opt.Options)), errorOf(index.Nearest(endingAfter(looks), inputs[0], 2)),
			errorOf(gw.KMeans(endingAfter(looks), inputs, 2, 5, opt)), errorOf(gw.Gradient(endingAfter(looks), inputs[0], inputs[1], opt.Options)),
		} {
			if err != nil && !errors.Is(err, context.Canceled) || looks == 0 && err == nil {
				t.Fatalf("after %d looks: %v", looks, err)
			}
		}
	}
	testenv.AwaitGoroutines(t, goroutines)
}

func TestPastDeadlineGivesTheProductPlan(t *testing.T) {
	ctx, cancel := context.WithDeadline(background, time.Unix(0, 0))
	defer cancel()
	j := jobs(10)[0]
	r, err := gw.Distance(ctx, j.a, j.b, j.opt)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	checkResult(t, j.a, j.b, r, j.opt)
}

// A large space is not even prepared once the time is up, and its value comes from a sample.
func TestInterruptedLargeProblem(t *testing.T) {
	if testing.Short() {
		t.Skip("needs over 1024 points")
	}
	random := seeded(26)
	large, small := weighted(random, planar(random, 1100)), planar(random, 3)
	want := productValue(large, small, gw.Options{})
	for looks := range 12 {
		r, err := gw.Distance(endingAfter(looks), large, small, gw.Options{})
		checkFeasible(t, large, small, r.Plan)
		checkClose(t, "the estimate", r.Discrepancy, want, 0.2*want)
		mean, meanErr := gw.Barycenter(endingAfter(looks), []gw.Space{large, small}, 2, gw.BarycenterOptions{})
		if checkFeasible(t, mean.Space, large, mean.Plans[0]); !errors.Is(err, context.Canceled) || !errors.Is(meanErr, context.Canceled) {
			t.Fatal(err, meanErr)
		}
	}
}

// Under the race detector this also shows that no input is written.
func TestGoroutinesShareInputs(t *testing.T) {
	all := jobs(12)
	spaces := []gw.Space{all[0].a, all[0].b, all[3].a}
	index := must(gw.NewIndex(spaces, gw.Options{}))
	results := func(i int) []any {
		j := all[i%len(all)]
		return []any{
			must(gw.Distance(background, j.a, j.b, j.opt)), must(index.Nearest(background, j.a, 2)),
			must(gw.Barycenter(background, spaces, 6, gw.BarycenterOptions{})),
		}
	}
	got := make([][]any, 64)
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() { got[i] = results(i) })
	}
	group.Wait()
	for i := range got {
		if !reflect.DeepEqual(got[i], results(i)) {
			t.Fatalf("goroutine %d got another result", i)
		}
	}
	if fresh := jobs(12)[0]; !reflect.DeepEqual(spaces[:2], []gw.Space{fresh.a, fresh.b}) {
		t.Fatal("an input was written")
	}
}

func TestBackendsAgree(t *testing.T) {
	for _, j := range jobs(testenv.Pick(12, 70))[1:4] {
		want := solve(t, j.a, j.b, j.opt).Objective
		for _, j.opt.Backend = range kernels.Available() {
			checkClose(t, j.opt.Backend.String()+"'s objective", solve(t, j.a, j.b, j.opt).Objective, want, 1e-6*want)
		}
	}
}

func TestImportingLinksOnlyCPUDetection(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	list := exec.Command("go", "list", "-deps", "-f", `{{if and (not .Standard) (not .Module.Main)}}{{.Module.Path}}{{end}}`, ".", "../kernels")
	list.Env = append(list.Environ(), "GOOS=linux", "GOARCH=amd64", "GOFLAGS=")
	got := slices.Compact(slices.Sorted(strings.FieldsSeq(string(must(list.Output())))))
	if want := []string{"github.com/klauspost/cpuid/v2", "golang.org/x/sys"}; !slices.Equal(got, want) {
		t.Fatalf("gw links %v, want %v", got, want)
	}
}
