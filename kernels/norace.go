//go:build !race

package kernels

func report[F Float](Matrix[F], bool) {}

const racing = false
