//go:build !linux && !darwin

package kernels_test

import "testing"

func fenced(_ testing.TB, size int) []byte { return make([]byte, size) }
