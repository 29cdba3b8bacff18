// Package kernels provides matrix products, exp, log, log-sum-exp and Sinkhorn updates on
// row-major float32 and float64 data. It runs generated AVX-512 or AVX2 assembly where the CPU
// has it, and pure Go elsewhere.
//
// [Backend.Gemm] is a drop-in dgemm. The other kernels are functions of a [Team], which holds the
// backend, the workers and the scratch memory. The zero Team runs the best backend on the calling
// goroutine. Results have the same bits for any number of workers.
//
// Impossible shapes and unavailable backends panic. An output may be the very slice of an input
// only where the kernel says so. No kernel reads or writes the gaps between rows.
//
// GW_KERNELS=generic, avx2 or avx512 caps what [Auto] picks. The build tags purego and noasm
// leave out all assembly.
package kernels
