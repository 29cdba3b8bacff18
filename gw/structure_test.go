package gw_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// mostMethods is the size past which a type has more than one job.
const mostMethods = 20

func TestInternalPackagesAreTestedAndTheirTypesSmall(t *testing.T) {
	folders, err := filepath.Glob("internal/*")
	if err != nil || len(folders) == 0 {
		t.Fatal("no packages:", err)
	}
	receiver := regexp.MustCompile(`(?m)^func \(\w+ \*?(\w+)`)
	for _, folder := range folders {
		files, _ := filepath.Glob(filepath.Join(folder, "*.go"))
		methods, tested := map[string]int{}, false
		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				tested = true
				continue
			}
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range receiver.FindAllSubmatch(source, -1) {
				methods[string(match[1])]++
			}
		}
		if !tested {
			t.Errorf("%s has no tests", folder)
		}
		for name, count := range methods {
			if count > mostMethods {
				t.Errorf("%s: %s has %d methods", folder, name, count)
			}
		}
	}
}
