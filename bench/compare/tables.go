package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// printTable writes a Markdown table whose first row is its header.
func printTable(w io.Writer, caption string, rows [][]string) {
	rule := append([]string{"---"}, slices.Repeat([]string{"--:"}, len(rows[0])-1)...)
	fmt.Fprintf(w, "\n%s\n\n", caption)
	for _, row := range slices.Concat(rows[:1], [][]string{rule}, rows[1:]) {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
	}
}

func (r results) printProducts(w io.Writer) {
	rows := [][]string{{"m×n×depth", "BLAS"}}
	for _, p := range r.products {
		rows = append(rows, []string{p.String(), fmt.Sprintf("%.1f", p.theirs)})
	}
	summary := [][]string{{"backend", "geometric mean", "worst", "worst at"}}
	for b, backend := range r.backends {
		rows[0] = append(rows[0], backend.String())
		ratios := make([]float64, len(r.products))
		for i, p := range r.products {
			ratios[i] = p.ours[b] / p.theirs
			rows[1+i] = append(rows[1+i], fmt.Sprintf("%.1f (%.2f×)", p.ours[b], ratios[i]))
		}
		worst := floats.MinIdx(ratios)
		summary = append(summary, []string{
			backend.String(), fmt.Sprintf("%.2f×", stat.GeometricMean(ratios, nil)),
			fmt.Sprintf("%.2f×", ratios[worst]), r.products[worst].String(),
		})
	}
	printTable(w, "Gemm in GFLOP/s, and its ratio to dgemm of "+r.blas+".", rows)
	printTable(w, "The ratios over all shapes.", summary)
}

func (r results) printSolves(w io.Writer) {
	header := []string{"problem", "n", "POT, ms"}
	for _, backend := range r.backends {
		header = append(header, backend.String()+", ms")
	}
	rows := [][]string{append(header, "objective")}
	for _, s := range r.solves {
		row := []string{s.kind, fmt.Sprint(s.n), s.theirs.format(s.accuracy)}
		var objective float64
		for b, ours := range s.ours {
			row = append(row, fmt.Sprintf("%s (%.1f×)", ours.format(s.accuracy), s.speedUp(b)))
			objective = max(objective, ours.objective)
		}
		rows = append(rows, append(row, fmt.Sprintf("%.4f", objective/s.theirs.objective)))
	}
	printTable(w, "Times, speed-ups over POT, and our objective over POT's on our worst backend. "+
		"A † marks an answer that missed the accuracy.", rows)
}

func (o outcome) format(accuracy float64) string {
	text := fmt.Sprintf("%.2f", 1e3*o.seconds)
	if !(o.defect <= accuracy) {
		text += " †"
	}
	return text
}
