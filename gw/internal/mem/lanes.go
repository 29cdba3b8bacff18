package mem

import "github.com/gromov/gromov/kernels"

// ByLane views an interleaved vector as a matrix with a column for each lane.
func ByLane[F kernels.Float](x []F) kernels.Matrix[F] {
	return kernels.Dense(len(x)/kernels.Lanes, kernels.Lanes, x)
}

// FromLane copies one lane of an interleaved vector.
func FromLane[F kernels.Float](dst []F, interleaved []float32, lane int) {
	for j, at := 0, uint(lane); j < len(dst) && at < uint(len(interleaved)); j, at = j+1, at+kernels.Lanes {
		dst[j] = F(interleaved[at])
	}
}
