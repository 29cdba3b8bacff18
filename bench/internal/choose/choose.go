// Package choose reads which of a benchmark program's parts to run.
package choose

import (
	"fmt"
	"slices"
	"strings"
)

// Parts returns the names asked for, or all that are offered if none was. A name that is not
// offered is an error, so that a long run fails before it starts.
func Parts(asked, offered []string) ([]string, error) {
	if len(asked) == 0 {
		return offered, nil
	}
	for _, name := range asked {
		if !slices.Contains(offered, name) {
			return nil, fmt.Errorf("cannot run %q: choose from %s, after the flags", name, strings.Join(offered, ", "))
		}
	}
	return asked, nil
}
