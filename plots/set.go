package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/figure"
)

const (
	// mostExperiments bounds the sweeps that get figures, and likewise the tunings.
	mostExperiments = 4
	// longestName bounds an experiment's name in a subtitle or a file's name.
	longestName = 60
)

// Of returns a record's figures, the most telling first:
//
//   - tuning-EXPERIMENT: the loss at each value of a tunable
//   - crossover-EXPERIMENT: the ratio along an axis, with crossings and gates
//   - times-EXPERIMENT: each variant's time along that axis
//   - heatmap-EXPERIMENT: the ratio over a gate's two axes
//   - changes: the change in each cell that no tuning covers; it leads a
//     comparison of revisions, where the sweeps are incidental
func Of(rec *results.Record) figure.Set {
	charts, omitted := chartsOf(rec)
	set := figure.Set{Omitted: omitted}
	for _, c := range charts {
		set.Figures = append(set.Figures, figure.Figure{Name: c.name, Title: c.title, WriteSVG: c.writeSVG, WritePNG: c.writePNG})
	}
	return set
}

// chartsOf also counts the experiments whose charts were left out.
func chartsOf(rec *results.Record) (charts []chart, omitted int) {
	add := func(kind, experiment string, c chart) {
		c.name = unusedName(charts, human.Join("-", kind, slug(experiment)))
		c.subtitle = subtitleOf(rec, experiment)
		charts = append(charts, c)
	}
	for i, t := range rec.Tunings {
		if i >= mostExperiments {
			omitted++
		} else if len(t.Values) > 0 {
			add("tuning", rec.Experiments[t.Experiment].Name, tuningChart(t))
		}
	}
	all := sweepsOf(rec)
	kept := human.Top(all, mostExperiments, sweep.interest)
	omitted += len(all) - len(kept)
	for _, s := range kept {
		add("crossover", s.experiment.Name, crossoverChart(s))
		add("times", s.experiment.Name, timesChart(s))
		if c, ok := heatMapChart(s); ok {
			add("heatmap", s.experiment.Name, c)
		}
	}
	if c, ok := changesChart(rec); ok {
		add("changes", "", c)
		if rec.Kind == results.KindCompare {
			last := len(charts) - 1
			charts = slices.Concat(charts[last:], charts[:last])
		}
	}
	return charts, omitted
}

func subtitleOf(rec *results.Record, experiment string) string {
	var partial string
	if rec.Partial {
		partial = "PARTIAL: the run ended early"
	}
	return human.Join(" · ", partial, human.Clip(experiment, longestName), human.Machine(rec.Machine), human.GoReleases(rec))
}

// unusedName numbers a name that one of the charts has already. Some file systems
// ignore case, and so does it.
func unusedName(charts []chart, base string) string {
	name := base
	for n := 2; slices.ContainsFunc(charts, func(c chart) bool { return strings.EqualFold(c.name, name) }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// slug keeps of a name what is safe in a path on any system.
func slug(name string) string {
	text := strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", r)
	}), "-")
	return strings.TrimSuffix(text[:min(len(text), longestName)], "-")
}
