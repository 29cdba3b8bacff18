//go:build !race

package kernels

import "github.com/gromov/gromov/generic"

func report[F Float](generic.Matrix[F], bool) {}

const racing = false
