package discover

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/shapes"
)

// Siblings pairs the sub-benchmarks whose names differ only in the value of key,
// as "algo=old" and "algo=new" do. The first to run is the baseline.
func (f *Finder) Siblings(ctx context.Context, t *build.Toolchain, patterns []string, key string) ([]*runner.Cell, error) {
	listing, err := t.List(ctx, patterns)
	if err = errors.Join(err, listing.Missing); err != nil {
		return nil, err
	}
	var keys []string
	for _, p := range listing.Named {
		if len(f.wanted(p)) == 0 {
			continue
		}
		prog, err := f.ready(ctx, t, p)
		if err != nil {
			return nil, err
		}
		f.addSiblings(p, prog, key)
		for _, s := range prog.found {
			for _, field := range fields(s.Name) {
				if k, _, ok := strings.Cut(field, "="); ok && !slices.Contains(keys, k) {
					keys = append(keys, k)
				}
			}
		}
	}
	if len(f.filtered) > 0 && !slices.Contains(keys, key) && len(f.cells) == 0 {
		return nil, fmt.Errorf("--by needs sub-benchmarks named KEY=VALUE: %w", shapes.Unknown("key", key, keys))
	}
	return f.finish()
}

// ready compiles and lists a package as it stands.
func (f *Finder) ready(ctx context.Context, t *build.Toolchain, p build.Package) (*program, error) {
	f.Report("building %s", p.ImportPath)
	prog, err := f.compile(ctx, t, p, nil)
	if err != nil {
		return nil, err
	}
	if f.Record.Toolchain.Go == "" {
		if f.Record.Toolchain, err = prog.Toolchain(); err != nil {
			return nil, err
		}
	}
	f.Report("listing the benchmarks of %s", p.ImportPath)
	if err := prog.list(ctx, f.Bench, f.Procs); err != nil {
		return nil, fmt.Errorf("%s: %w", p.ImportPath, err)
	}
	return prog, nil
}

func (f *Finder) addSiblings(p build.Package, prog *program, key string) {
	field := regexp.MustCompile(`([/,])` + regexp.QuoteMeta(key) + `=([^/,]*)(,?)`)
	type family struct {
		values []string
		subject
	}
	var order []string
	families := map[string]*family{}
	for _, s := range prog.found {
		m := field.FindStringSubmatch(s.Name)
		if m == nil {
			switch {
			case !f.passes(s.Name):
			case s.State == worker.Failed:
				f.add(p, s.Name, []string{key + "=?", key + "=?"}, subject{{prog, s.Name}})
			default:
				f.unpaired(p, s.Name, fmt.Sprintf("its name has no %s=", key))
			}
			continue
		}
		joint := ""
		if m[3] != "" {
			joint = m[1]
		}
		name := strings.Replace(s.Name, m[0], joint, 1)
		if families[name] == nil {
			families[name], order = &family{}, append(order, name)
		}
		own := families[name]
		own.values, own.subject = append(own.values, m[2]), append(own.subject, benchmark{prog, s.Name})
	}
	for _, name := range order {
		switch own := families[name]; {
		case !f.passes(name):
		case len(own.values) == 1:
			f.unpaired(p, own.subject[0].name, "no sibling has another "+key)
		default:
			f.add(p, name, own.values, own.subject)
		}
	}
}
