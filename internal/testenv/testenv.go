// Package testenv holds what the tests of several packages share.
package testenv

import (
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/gromov/gromov/kernels"
)

// Emulated reports whether CI says that the tests run under qemu-user.
func Emulated() bool { return os.Getenv("GW_TEST_EMULATED") != "" }

// Racing reports whether the race detector is on.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// EachBackend runs test once for every backend that this CPU and build have.
func EachBackend(t *testing.T, test func(*testing.T, kernels.Backend)) {
	t.Helper()
	for _, backend := range kernels.Available() {
		t.Run(backend.String(), func(t *testing.T) { test(t, backend) })
	}
}

// Team returns a started team that stops when the test ends.
func Team(t testing.TB, backend kernels.Backend, workers int) *kernels.Team {
	team := new(kernels.Team)
	team.Start(t.Context(), backend, workers)
	t.Cleanup(team.Stop)
	return team
}

// Pick returns short under -short, and otherwise full.
func Pick[T any](short, full T) T {
	if testing.Short() {
		return short
	}
	return full
}

// AwaitGoroutines fails unless the number of goroutines falls to want. One that has signalled its
// exit is counted for a moment longer.
func AwaitGoroutines(t *testing.T, want int) {
	t.Helper()
	for tries := 0; runtime.NumGoroutine() > want; tries++ {
		if tries == 5000 {
			t.Fatalf("%d goroutines are left, want %d", runtime.NumGoroutine(), want)
		}
		time.Sleep(time.Millisecond)
	}
}
