package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/internal/human"
)

// mostExperiments bounds the sweeps that get figures, and likewise the tunings.
const mostExperiments = 4

// A Set is the figures of one record.
type Set struct {
	Figures []Figure
	// Omitted counts the experiments whose figures did not fit in the set.
	Omitted int
}

// Of returns a record's figures, the most telling first:
//
//   - tuning-EXPERIMENT: the loss at each value of a tunable
//   - crossover-EXPERIMENT: the ratio along an axis, with crossings and gates
//   - times-EXPERIMENT: each variant's time along that axis
//   - heatmap-EXPERIMENT: the ratio over a gate's two axes
//   - changes: the change in each cell that no tuning covers; it leads a
//     comparison of revisions, where the sweeps are incidental
func Of(rec *results.Record) Set {
	var set Set
	taken := map[string]bool{}
	add := func(kind, experiment string, f Figure) {
		base := human.Join("-", kind, slug(experiment))
		f.Name = base
		// Some file systems ignore case.
		for n := 2; taken[strings.ToLower(f.Name)]; n++ {
			f.Name = fmt.Sprintf("%s-%d", base, n)
		}
		taken[strings.ToLower(f.Name)] = true
		f.subtitle = human.Join(" · ", human.Clip(experiment, 60), human.Machine(rec.Machine), rec.Toolchain.Go)
		if rec.Partial {
			f.subtitle = "PARTIAL: the run was interrupted · " + f.subtitle
		}
		set.Figures = append(set.Figures, f)
	}

	for i, t := range rec.Tunings {
		if i >= mostExperiments {
			set.Omitted++
		} else if len(t.Values) > 0 {
			add("tuning", rec.Experiments[t.Experiment].Name, tuningFigure(t))
		}
	}
	all := sweepsOf(rec)
	kept := human.Top(all, mostExperiments, sweep.interest)
	set.Omitted += len(all) - len(kept)
	for _, s := range kept {
		add("crossover", s.experiment.Name, crossoverFigure(s))
		add("times", s.experiment.Name, timesFigure(s))
		if f, ok := heatMapFigure(s); ok {
			add("heatmap", s.experiment.Name, f)
		}
	}
	if f, ok := changesFigure(rec); ok {
		add("changes", "", f)
		if rec.Kind == results.KindCompare {
			last := len(set.Figures) - 1
			set.Figures = slices.Concat(set.Figures[last:], set.Figures[:last])
		}
	}
	return set
}

// slug keeps of a name what is safe in a path on any system.
func slug(name string) string {
	const longest = 60
	text := strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", r)
	}), "-")
	return strings.TrimSuffix(text[:min(len(text), longest)], "-")
}
