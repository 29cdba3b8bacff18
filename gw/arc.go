package gw

import "github.com/gromov/gromov/gw/internal/multiscale"

// An Arc is one entry of a sparse plan: it carries Mass from point Row of the first space to point Col
// of the second, both numbered from 0. Package match reads correspondences off a list of them. It has:
//
//	Row, Col int // the points of a and of b
//	Mass     float64
type Arc = multiscale.Arc
