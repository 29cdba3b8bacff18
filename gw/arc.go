package gw

// An Arc is one entry of a sparse plan: it carries Mass from point Row of the first space to point Col
// of the second, both numbered from 0. Package match reads correspondences off a list of them.
type Arc struct {
	Row, Col int
	Mass     float64
}
