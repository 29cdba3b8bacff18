// Command gen writes package asm. Each kernel's body is written once, against an emitter,
// and assembled for every instruction set and precision.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run .

const withAssembly = "amd64 && !purego && !noasm"

// A family is the kernels of one assembly file.
type family struct {
	name    string
	kernels []kernel
}

var families = []family{
	{"product", productKernels},
	{"sweep", sweepKernels},
	{"exp", expKernels},
	{"log", logKernels},
	{"elementwise", elementwiseKernels},
	{"reduce", reduceKernels},
	{"lanes", laneKernels},
	{"sparse", sparseKernels},
	{"swap", swapKernels},
	{"exchange", exchangeKernels},
}

func main() {
	if err := generate("../asm"); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	files, err := goFiles()
	if err != nil {
		return err
	}
	for _, f := range families {
		if files[f.name+"_amd64.s"], err = assemble(f); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func assemble(f family) ([]byte, error) {
	ctx := build.NewContext()
	ctx.ConstraintExpr(strings.ReplaceAll(withAssembly, " && ", ","))
	tables := map[string]bool{}
	for _, k := range f.kernels {
		for _, t := range targets {
			ctx.Function(k.symbol(t))
			ctx.Attributes(attr.NOSPLIT)
			ctx.Signature(k.signature())
			k.body(&emitter{Context: ctx, target: t, tables: tables})
			ctx.VZEROUPPER()
			ctx.RET()
		}
	}
	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Concat(pass.Compile, pass.FunctionPass(confineAVX2)).Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
}

// confineAVX2 rejects AVX-512 in an AVX2 function. Avo hands out registers 16 to 31 without a
// word, and such code runs on the machine that generated it.
func confineAVX2(fn *ir.Function) error {
	if !strings.Contains(fn.Name, "AVX2") {
		return nil
	}
	for _, instruction := range fn.Instructions() {
		high := slices.ContainsFunc(instruction.Registers(), func(r reg.Register) bool {
			return r.Kind() == reg.KindVector && reg.ToPhysical(r).PhysicalIndex() >= 16
		})
		evex := slices.ContainsFunc(instruction.ISA, func(isa string) bool { return strings.HasPrefix(isa, "AVX512") })
		if high || evex {
			return fmt.Errorf("%s: %s needs AVX-512", fn.Name, instruction.Opcode)
		}
	}
	return nil
}
