package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

const (
	// WarnOwnCode marks a row whose sides do not all run the same benchmark code.
	WarnOwnCode results.WarningCode = "own_benchmark_code"
	// WarnChangedCode marks a row whose benchmark was edited. The edit is not measured.
	WarnChangedCode results.WarningCode = "benchmark_changed"
)

// findAcrossSides gives each benchmark a row with a variant for each side.
func (f *benchmarkFinder) findAcrossSides(ctx context.Context) error {
	done := map[string]bool{}
	for _, tree := range slices.Backward(f.trees) {
		for _, p := range tree.Named {
			key := tree.Key(p)
			if done[key] {
				continue
			}
			done[key] = true
			if err := f.pairPackage(ctx, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// pairPackage takes each benchmark from the last side that has it, its author, and
// runs that code on the sides before it.
func (f *benchmarkFinder) pairPackage(ctx context.Context, key string) error {
	var taken []string
	for author, tree := range slices.Backward(f.trees) {
		p, ok := tree.Find(key)
		if !ok {
			continue
		}
		functions := slices.DeleteFunc(f.wanted(p), func(name string) bool { return slices.Contains(taken, name) })
		taken = append(taken, functions...)
		if len(functions) == 0 {
			continue
		}
		if err := f.newPairing(key, author).addRows(ctx, functions); err != nil {
			return err
		}
	}
	return nil
}

// A pairing is one author's benchmarks of one package, on all sides.
type pairing struct {
	*benchmarkFinder
	sides  []*sidePackage
	author *sidePackage
	inputs *inputReader
}

// A sidePackage is the package on one side.
type sidePackage struct {
	tree *compile.Tree
	pkg  compile.Package
	// absence says why the side has none of the author's benchmarks, if so.
	absence string

	// shared is the package with the author's tests. objection is the compiler's
	// first, if it did not take them whole.
	shared    programs
	objection string
	// own is the package with its own tests, built only if that is needed.
	own      programs
	ownTried bool
	// code identifies the side's own version of each benchmark.
	code *testCode
}

func (f *benchmarkFinder) newPairing(key string, author int) *pairing {
	g := &pairing{benchmarkFinder: f, inputs: newInputReader(time.Now())}
	for i, tree := range f.trees {
		p, found := tree.Find(key)
		side := &sidePackage{tree: tree, pkg: p, code: readTestCode(p)}
		if !found {
			side.absence = tree.Name + " has no such package"
		} else if i > author {
			side.absence = tree.Name + " has no such benchmark"
		}
		g.sides = append(g.sides, side)
	}
	g.author = g.sides[author]
	return g
}

// addRows adds the rows of some of the author's functions.
func (g *pairing) addRows(ctx context.Context, functions []string) error {
	var absences []string
	for _, side := range g.sides {
		if side.absence != "" {
			absences = append(absences, side.absence)
		}
	}
	if len(g.sides)-len(absences) < 2 {
		for _, name := range functions {
			if g.rows.passes(name) {
				g.rows.leaveOut(g.author.pkg.ImportPath, name, strings.Join(absences, "; "))
			}
		}
		return nil
	}
	// The author goes first, since errors in its own code are the plainest.
	for _, side := range slices.Backward(g.sides) {
		if err := g.build(ctx, side); err != nil {
			return err
		}
	}
	for _, procs := range g.procs() {
		for _, name := range g.names(procs) {
			if slices.Contains(functions, topLevel(name)) && g.rows.passes(name) {
				g.rows.add(g.row(ctx, name, procs))
			}
		}
	}
	return ctx.Err()
}

// build builds and surveys one side with the author's tests.
func (g *pairing) build(ctx context.Context, side *sidePackage) error {
	var err error
	switch {
	case side.absence != "":
	case side == g.author:
		side.shared, err = g.buildOwn(ctx, side.tree, side.pkg)
	default:
		err = g.buildShared(ctx, side)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.As(err, new(*compile.ToolError)) {
		return fmt.Errorf("%s does not build:\n%w", side.tree.Name, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", side.tree.Name, err)
	}
	return nil
}

func (g *pairing) buildShared(ctx context.Context, side *sidePackage) error {
	g.report("building", side.tree, side.pkg)
	binary, objection, err := buildWithTestsOf(ctx, side.tree, side.pkg, g.author.pkg)
	side.objection = objection
	var refusal *compile.ToolError
	if errors.As(err, &refusal) {
		// Nothing of the author's tests fits, unless the side itself is broken.
		side.objection = cmp.Or(objection, firstError(refusal.Output))
		side.ownTried = true
		side.own, err = g.buildOwn(ctx, side.tree, side.pkg)
		return err
	}
	if err != nil {
		return err
	}
	side.shared, err = g.survey(ctx, side.tree, side.pkg, binary)
	if objection != "" {
		return nil // it may have lost its TestMain or an init function, which each row will say
	}
	return err
}

// firstError returns the first line of the go command's output that is no heading.
func firstError(output string) string {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return output
}

// names returns the author's benchmarks in their order, and then any that only
// other sides come to.
func (g *pairing) names(procs int) []string {
	author := g.author.shared[procs]
	var names []string
	listed := map[string]bool{}
	for _, finding := range author.Found {
		names = append(names, finding.Name)
		listed[finding.Name] = true
	}
	for _, side := range g.sides {
		if side.shared == nil {
			continue
		}
		for _, finding := range side.shared[procs].Found {
			if listed[finding.Name] || finding.State != probe.Timed {
				continue
			}
			parent, _ := author.LookUp(finding.Name)
			if parent.State == probe.Failed {
				continue // the parent's row says so
			}
			// A parent that the author skips gives way to its children.
			names = slices.DeleteFunc(names, func(name string) bool { return name == parent.Name })
			names = append(names, finding.Name)
			listed[finding.Name] = true
		}
	}
	return names
}

func (g *pairing) row(ctx context.Context, name string, procs int) row {
	r := row{importPath: g.author.pkg.ImportPath, name: name, procs: procs}
	var uses []inputUse
	var ownCode, changedCode []string
	for _, side := range g.sides {
		e, isOwn := g.entrant(ctx, side, name, procs)
		// A benchmark that the last side has dropped may have lost its testdata too.
		if e.failed() && (isOwn || g.author != g.sides[len(g.sides)-1]) {
			e.absence = withDetail(fmt.Sprintf("it fails on %s with the testdata of %s", e.variant, g.trees[len(g.trees)-1].Name), e.finding.Log)
		}
		r.entrants = append(r.entrants, e)
		if e.isAbsent() {
			continue
		}
		uses = append(uses, g.inputs.read(side.tree, e.finding))
		differs := side.code.differs(g.author.code, topLevel(name))
		switch {
		case isOwn, differs && !side.tree.CanOverlay(side.pkg):
			ownCode = append(ownCode, e.variant)
		case differs:
			changedCode = append(changedCode, e.variant)
		}
	}
	r.warnings = slices.Concat(codeWarnings(g.author.tree.Name, ownCode, changedCode), inputWarnings(uses))
	return r
}

// entrant returns a side's benchmark: the author's code if that compiles there, and
// otherwise the side's own benchmark of that name.
func (g *pairing) entrant(ctx context.Context, side *sidePackage, name string, procs int) (e entrant, isOwn bool) {
	variant := side.tree.Name
	if side.absence != "" {
		return entrant{variant: variant, absence: side.absence}, false
	}
	e = entrantIn(side.shared[procs], variant, name)
	objection := ""
	if _, text, stubbed := strings.Cut(e.finding.Log, stubMessage); stubbed {
		objection = firstLine(text)
	} else if e.finding.Name == "" {
		objection = side.objection
	}
	if objection == "" {
		return e, false
	}
	if !side.ownTried && slices.Contains(side.pkg.Functions(benchmarkPrefix), topLevel(name)) {
		side.ownTried = true
		side.own, _ = g.buildOwn(ctx, side.tree, side.pkg) // if it fails, the objection stands
	}
	own := entrantIn(side.own[procs], variant, name)
	if own.finding.Name != "" {
		return own, true
	}
	absence := fmt.Sprintf("the benchmark code of %s does not compile on %s: %s", g.author.tree.Name, variant, objection)
	return entrant{variant: variant, absence: absence}, false
}

// codeWarnings words what a row must say of the sides that run their own benchmark
// code, and of those that would have run other code than the author's.
func codeWarnings(author string, own, changed []string) []results.Warning {
	var warnings []results.Warning
	if len(own) > 0 {
		warnings = append(warnings, results.Warning{Code: WarnOwnCode, Text: fmt.Sprintf(
			"The benchmark code of %s cannot be built on %s, so the sides run their own and may not do the same work.",
			author, strings.Join(own, ", "))})
	}
	if len(changed) > 0 {
		warnings = append(warnings, results.Warning{Code: WarnChangedCode, Text: fmt.Sprintf(
			"The benchmark's own code differs between %s and %s. The code of %[2]s runs on both, so that change is not measured.",
			strings.Join(changed, ", "), author)})
	}
	return warnings
}
