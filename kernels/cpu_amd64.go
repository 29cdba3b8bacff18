//go:build !purego && !noasm

package kernels

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

func detect() Backend {
	switch {
	case !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3):
		return Generic
	// Only x/sys knows the versions of macOS that corrupt mask registers.
	case cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512VL, cpuid.BMI2) && cpu.X86.HasAVX512F:
		return AVX512
	}
	return AVX2
}

// level2 is the size of a core's second-level cache. cpuid reports −1 if it is unknown.
var level2 = min(max(cpuid.CPU.Cache.L2, smallestLevel2), largestLevel2)
