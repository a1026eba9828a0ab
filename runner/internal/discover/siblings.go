package discover

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// findInOneSide gives each benchmark a row of its own or, with By, a place among
// its siblings.
func (f *benchmarkFinder) findInOneSide(ctx context.Context) error {
	tree := f.trees[0]
	var found []Finding
	for _, p := range tree.Named {
		if len(f.wanted(p)) == 0 {
			continue
		}
		surveyed, err := f.buildOwn(ctx, tree, p)
		if err != nil {
			return err
		}
		for _, procs := range f.procs() {
			program := surveyed[procs]
			found = append(found, program.Found...)
			blank := row{importPath: p.ImportPath, procs: procs}
			if f.By == "" {
				f.addEachAlone(blank, program, tree.Name)
			} else {
				f.addSiblings(blank, program)
			}
		}
	}
	keys := keysOf(found)
	if f.By != "" && len(found) > 0 && len(f.rows.rows) == 0 && !slices.Contains(keys, f.By) {
		return fmt.Errorf("--by needs sub-benchmarks named KEY=VALUE: %w", suggest.Unknown("key", f.By, keys))
	}
	return nil
}

// addEachAlone fills in a blank row for each of a program's benchmarks.
func (f *benchmarkFinder) addEachAlone(blank row, program *Program, side string) {
	for _, finding := range program.Found {
		if f.rows.passes(finding.Name) {
			r := blank
			r.name = finding.Name
			r.entrants = []entrant{entrantIn(program, side, finding.Name)}
			f.rows.add(r)
		}
	}
}

// addSiblings fills in a blank row for each set of sub-benchmarks whose names differ
// only in the value of By, as "algo=old" and "algo=new" do. The first to run is the
// baseline.
func (f *benchmarkFinder) addSiblings(blank row, program *Program) {
	field := regexp.MustCompile(`([/,])` + regexp.QuoteMeta(f.By) + `=([^/,]*)(,?)`)
	var names []string
	families := map[string][]entrant{}
	for _, finding := range program.Found {
		m := field.FindStringSubmatch(finding.Name)
		if m == nil {
			f.addWithoutKey(blank, program, finding)
			continue
		}
		joint := ""
		if m[3] != "" {
			joint = m[1] // the next field takes this one's place
		}
		name := strings.Replace(finding.Name, m[0], joint, 1)
		if families[name] == nil {
			names = append(names, name)
		}
		families[name] = append(families[name], entrantIn(program, m[2], finding.Name))
	}
	for _, name := range names {
		r := blank
		r.name = name
		r.entrants = families[name]
		if !f.rows.passes(name) {
			continue
		}
		if len(r.entrants) > 1 || r.failure() != "" {
			f.rows.add(r)
		} else {
			f.rows.leaveOut(r.importPath, r.entrants[0].Name, "no sibling has another "+f.By)
		}
	}
}

// addWithoutKey deals with a benchmark whose name lacks By. If it failed or
// skipped, that may be why it never came to its sub-benchmarks.
func (f *benchmarkFinder) addWithoutKey(r row, program *Program, finding Finding) {
	if !f.rows.passes(finding.Name) {
		return
	}
	switch finding.State {
	case probe.Failed:
		r.name = finding.Name
		r.entrants = []entrant{entrantIn(program, f.By+"=?", finding.Name)}
		f.rows.add(r)
	case probe.Skipped:
		f.rows.leaveOut(r.importPath, finding.Name, withDetail("it is skipped", finding.Log))
	default:
		f.rows.leaveOut(r.importPath, finding.Name, fmt.Sprintf("its name has no %s=", f.By))
	}
}

// keysOf returns the keys in names such as "Sort/algo=new".
func keysOf(found []Finding) []string {
	var keys []string
	for _, finding := range found {
		for _, field := range fields(finding.Name) {
			if key, _, ok := strings.Cut(field, "="); ok && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
