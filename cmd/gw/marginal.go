package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gromov/gromov/gw"
)

// A marginalFlag is a gw.Marginal in the one spelling that journals hold, and "" for an exact one.
type marginalFlag string

const freeMarginal, relativeUnbalanced = "free", "relative-unbalanced"

// numberedMarginals are those that are spelled NAME:NUMBER. The library checks the number's range.
var numberedMarginals = map[string]func(float64) gw.Marginal{
	"partial": gw.Partial, "unbalanced": gw.Unbalanced, relativeUnbalanced: gw.RelativeUnbalanced,
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *marginalFlag) UnmarshalText(text []byte) error {
	switch name, number, err := marginalFlag(text).split(); {
	case string(text) == freeMarginal:
		*m = freeMarginal
	case string(text) == "exact", name == "partial" && number == 1:
		*m = ""
	case numberedMarginals[name] == nil:
		return fmt.Errorf("%q is no marginal; pass exact, partial:SHARE, unbalanced:RHO, relative-unbalanced:X or free", text)
	case err != nil:
		return fmt.Errorf("%q needs a number after a colon, as in %s:0.7", text, name)
	default:
		*m = marginalFlag(fmt.Sprintf("%s:%g", name, number))
	}
	return nil
}

func (m marginalFlag) split() (name string, number float64, err error) {
	name, digits, _ := strings.Cut(string(m), ":")
	number, err = strconv.ParseFloat(digits, 64)
	return name, number, err
}

func (m marginalFlag) marginal() gw.Marginal {
	if name, number, err := m.split(); err == nil {
		return numberedMarginals[name](number)
	} else if m == freeMarginal {
		return gw.Free()
	}
	return gw.Marginal{}
}

// isRelative reports whether the penalty depends on the spaces of the job.
func (m marginalFlag) isRelative() bool { return strings.HasPrefix(string(m), relativeUnbalanced) }
