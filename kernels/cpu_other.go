//go:build !amd64 || purego || noasm

package kernels

func detect() Backend { return Generic }

const level2 = min(smallestLevel2, largestLevel2)
