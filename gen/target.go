package main

import "fmt"

// An isa describes an instruction set.
type isa struct {
	label string
	bytes int  // in a vector
	evex  bool // has mask registers, VSCALEF and 32 vector registers

	// The product's accumulators: tileRows × tileVectors registers.
	tileRows, tileVectors int
}

// A precision describes a floating-point format.
type precision struct {
	size     int // in bytes
	mantissa int // stored bits
	bias     int
}

// A target is what one assembly function is generated for.
type target struct {
	isa
	precision
}

var (
	avx2   = isa{label: "AVX2", bytes: 32, tileRows: 6, tileVectors: 2}
	avx512 = isa{label: "AVX512", bytes: 64, evex: true, tileRows: 8, tileVectors: 3}

	single = precision{size: 4, mantissa: 23, bias: 127}
	double = precision{size: 8, mantissa: 52, bias: 1023}

	targets = []target{{avx2, single}, {avx2, double}, {avx512, single}, {avx512, double}}
)

func (t target) name() string { return fmt.Sprintf("%sF%d", t.label, 8*t.size) }
func (t target) lanes() int   { return t.bytes / t.size }

// byPrecision chooses between the float32 and the float64 form of an instruction or constant.
func byPrecision[T any](e *emitter, forSingle, forDouble T) T {
	if e.precision == single {
		return forSingle
	}
	return forDouble
}

// byISA chooses between the AVX2 and the AVX-512 form of an instruction or constant.
func byISA[T any](e *emitter, forAVX2, forAVX512 T) T {
	if e.evex {
		return forAVX512
	}
	return forAVX2
}
