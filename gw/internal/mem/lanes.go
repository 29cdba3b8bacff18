package mem

import (
	"unsafe"

	"github.com/gromov/gromov/kernels"
)

// ByLane views an interleaved vector as a matrix with a column for each lane.
func ByLane[F kernels.Float](x []F) kernels.Matrix[F] {
	return kernels.Dense(len(x)/kernels.Lanes, kernels.Lanes, x)
}

// FromLane copies one lane of an interleaved vector.
func FromLane[F kernels.Float](dst []F, interleaved []float32, lane int) {
	blocks := unsafe.Slice((*[kernels.Lanes]float32)(unsafe.Pointer(unsafe.SliceData(interleaved))), len(interleaved)/kernels.Lanes)[:len(dst)]
	for j := range dst {
		dst[j] = F(blocks[j][uint(lane)%kernels.Lanes])
	}
}
