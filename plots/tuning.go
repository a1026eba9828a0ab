package plots

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// tuningChart draws the loss at each value of a tunable.
func tuningChart(t results.Tuning) chart {
	var mean, worst []reading
	for _, v := range t.Values {
		x := float64(v.Value)
		mean = append(mean, reading{x, v.Loss.Mean, v.Loss.Mean, v.Loss.Mean})
		worst = append(worst, reading{x, v.Loss.Worst, v.Loss.Worst, v.Loss.Worst})
	}
	values, losses := extents(mean, worst)
	// From no loss upwards, and far enough that noise does not look like a valley.
	const leastRange = 0.05
	y := spanning("time lost against the best value for each shape", slices.Concat(losses, []float64{0, leastRange}))
	return chart{
		title: fmt.Sprintf("The best %s is %d", t.Name, t.Best),
		footer: "The shaded plateau holds the values that are nearly as good as the best: " +
			human.Between(t.Plateau.Low, t.Plateau.High) + ".",
		bodyHeight: 310,
		body: func(c draw.Canvas) {
			takeTop(&c, flagHeight)
			legend(takeRight(&c, legendWidth*2/3), []legendEntry{pens[1].entry("worst shape", ""), pens[0].entry("mean", "")})
			p := newPanel(c, inputAxis(t.Name, values, 10, float64(t.Current)), y.marked(y.roundValues(7), human.Percent))
			p.shade(pens[2], t.Plateau.Low, t.Plateau.High)
			p.flags([]flag{
				{fmt.Sprint("current ", t.Current), float64(t.Current), currentLine()},
				{fmt.Sprint("best ", t.Best), float64(t.Best), advisedLine()},
			})
			p.curve(pens[1], worst)
			p.curve(pens[0], mean)
		},
	}
}
