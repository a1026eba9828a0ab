package discover

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
)

// ErrNoBenchmarks reports packages that have no Benchmark function at all.
var ErrNoBenchmarks = errors.New("there are no benchmarks in these packages")

// A BenchmarkQuery chooses Go benchmarks, and says how to make rows of them.
type BenchmarkQuery struct {
	// Bench is a pattern for `go test -bench`. Filter, if set, must match a row's
	// whole name too.
	Bench  string
	Filter *regexp.Regexp
	// CPUs gives each benchmark a row for each of these values of GOMAXPROCS.
	// Without any, that follows from what the code is seen to do.
	CPUs []int
	// Along is the only axis along which crossings are sought.
	Along string
	// By is the key whose values are the variants, in names such as "Sort/algo=new".
	// It needs a single side.
	By string
	// TestArgs are the user's test flags, as a test binary takes them.
	TestArgs []string
	// NamesOnly runs each benchmark just once, which is too little to measure by.
	NamesOnly bool
	// Progress may be nil.
	Progress func(activity string)
}

// Benchmarks builds the packages' Go benchmarks and plans their rows. The variants
// of a row are the sides or, with one side and q.By, sibling sub-benchmarks.
func Benchmarks(ctx context.Context, s *process.Supervisor, b *compile.Builder, q BenchmarkQuery) (Plan, error) {
	if q.By != "" && len(b.Trees) > 1 {
		return Plan{}, errors.New("--by compares sub-benchmarks within one side, and cannot be used with several")
	}
	if b.Head().Missing != nil {
		return Plan{}, b.Head().Missing
	}
	f := &benchmarkFinder{BenchmarkQuery: q, supervisor: s, trees: b.Trees, rows: rowList{filter: q.Filter}}
	find := f.findAcrossSides
	if len(b.Trees) == 1 {
		find = f.findInOneSide
	}
	if err := find(ctx); err != nil {
		return Plan{}, err
	}
	plan := f.rows.plan(q.Along)
	switch {
	case len(plan.Cells)+len(plan.Unpaired) > 0:
		return plan, nil
	case len(f.rows.offered) > 0:
		return Plan{}, suggest.NoMatch("--filter", q.Filter.String(), f.rows.offered)
	case len(f.declared) > 0 && f.skipsSome():
		return Plan{}, suggest.NoMatch("after --skip, --bench", q.Bench, nil)
	case len(f.declared) > 0:
		return Plan{}, suggest.NoMatch("--bench", q.Bench, f.declared)
	}
	return Plan{}, ErrNoBenchmarks
}

// A benchmarkFinder answers one query.
type benchmarkFinder struct {
	BenchmarkQuery
	supervisor *process.Supervisor
	trees      []*compile.Tree

	rows rowList
	// declared holds the names that Bench was tried on.
	declared []string
}

// skipsSome reports whether a test flag may have taken benchmarks out.
func (f *benchmarkFinder) skipsSome() bool {
	args := slices.Concat(f.trees[len(f.trees)-1].TestFlags, f.TestArgs)
	return slices.ContainsFunc(args, func(arg string) bool { return compile.FlagName(arg) == "skip" })
}

// report says what is being done to a side's package.
func (f *benchmarkFinder) report(activity string, tree *compile.Tree, p compile.Package) {
	activity += " " + p.ImportPath
	if len(f.trees) > 1 {
		activity += " for " + tree.Name
	}
	if f.Progress != nil {
		f.Progress(activity)
	}
}

// wanted returns the functions of a package that Bench may match. A pattern with
// both levels and alternatives is left to package testing.
func (f *benchmarkFinder) wanted(p compile.Package) []string {
	names := slices.DeleteFunc(p.Functions(benchmarkPrefix), func(name string) bool { return !isBenchmarkName(name) })
	for _, name := range names {
		f.declared = append(f.declared, rowName(name))
	}
	top, _, nested := strings.Cut(f.Bench, "/")
	pattern, err := regexp.Compile(top)
	if err != nil || nested && strings.Contains(f.Bench, "|") {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
}

// procs returns the GOMAXPROCS of each of a benchmark's rows. It is 0 where the
// user has not chosen.
func (f *benchmarkFinder) procs() []int {
	if len(f.CPUs) == 0 {
		return []int{0}
	}
	var distinct []int
	for _, n := range f.CPUs {
		if !slices.Contains(distinct, n) {
			distinct = append(distinct, n)
		}
	}
	return distinct
}

// programs holds one binary's surveyed programs, by their values of procs.
type programs map[int]*Program

// survey finds what benchmarks a binary has. On an error it returns no programs.
func (f *benchmarkFinder) survey(ctx context.Context, tree *compile.Tree, p compile.Package, binary *compile.Binary) (programs, error) {
	f.report("listing the benchmarks of", tree, p)
	length := SurveyLength
	if f.NamesOnly {
		length = 0
	}
	surveyed := programs{}
	for _, procs := range f.procs() {
		args := []string{"-test.bench=" + f.Bench}
		if procs > 0 {
			args = append(args, "-test.cpu="+strconv.Itoa(procs))
		}
		program := &Program{Binary: binary, Args: slices.Concat(args, tree.TestFlags, f.TestArgs)}
		if err := program.Survey(ctx, f.supervisor, length); err != nil {
			return nil, fmt.Errorf("%s: %w", p.ImportPath, err)
		}
		surveyed[procs] = program
	}
	return surveyed, nil
}

// buildOwn builds and surveys a side's package as it stands.
func (f *benchmarkFinder) buildOwn(ctx context.Context, tree *compile.Tree, p compile.Package) (programs, error) {
	f.report("building", tree, p)
	binary, err := tree.Compile(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	return f.survey(ctx, tree, p, binary)
}
