package recordtest

import (
	"fmt"
	"math"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// Gate returns the dictionary cast's gate with the given threshold.
func Gate(at float64, steps ...shapes.Step) shapes.Gate {
	return shapes.Gate{Name: "dictview", Axis: "ratio", At: at, Size: "values", Product: "rows", Steps: steps}
}

// Run is shaped like a run of the default matrix.
func Run() *results.Record {
	b := New().Begin(results.Experiment{Name: "dictview-sparse"}, "unpack", "gated")
	for i, arm := range []string{"LargeString>StringView", "LargeBinary>BinaryView", "Binary>StringView"} {
		shape := func(rows, values int) shapes.Cell {
			return shapes.Cell{shapes.P("arm", arm), shapes.P("rows", rows), shapes.P("values", values), shapes.P("keys", "int32")}
		}
		cell, _ := b.Add(shape(10_000, 1_000_000), 4.3e6, []float64{0.0004, 0.014, 0.25}[i])
		cell.Items = 10_000
		cell, c := b.Add(shape(8192, 100), 5210, []float64{0.997, 1.002, 1.004}[i])
		cell.Items = 8192
		cell.Control, c.Control = true, true
	}
	b.Begin(results.Experiment{Name: "dictview-paths", Along: "ratio", Gate: new(Gate(0.5))}, "unpack", "direct")
	for i, values := range []int{1000, 16_000, 256_000} {
		b.Sweep("ratio", shapes.Cell{shapes.P("values", values)}, 0.55+0.15*float64(i), 0.0625, 0.125, 0.25, 0.5, 1, 2, 4)
	}
	b.Begin(results.Experiment{Name: "decimal-parse"}, "old", "new")
	for i, text := range []string{"integer", "rounded scale"} {
		cell, c := b.Add(shapes.Cell{shapes.P("text", text)}, 310, []float64{0.14, 1.05}[i])
		cell.Bytes = 17
		cell.Pool = 4096
		c.AllocBytes = Exact(96, 0)
		c.Allocs = Exact(3, 0)
	}
	return b.Record
}

// Calibration varies the size for one setting, then the other axes one at a time.
func Calibration() *results.Record {
	b := New().Begin(results.Experiment{Name: "dictview-paths", Along: "ratio", Gate: new(Gate(0.5))}, "unpack", "direct")
	b.Kind = results.KindCalibrate
	base := shapes.Cell{shapes.P("arm", "String>StringView"), shapes.P("values", 16_000), shapes.P("nulls", "none"), shapes.P("allocator", "recycle")}
	for i, change := range []shapes.Param{
		shapes.P("values", 1000), shapes.P("values", 16_000), shapes.P("values", 128_000), shapes.P("values", 1_000_000), shapes.P("values", 4_000_000),
		shapes.P("arm", "LargeBinary>BinaryView"), shapes.P("arm", "Binary>StringView"), shapes.P("nulls", "keys"), shapes.P("nulls", "values"), shapes.P("allocator", "go"),
	} {
		at := 0.5 + 0.07*float64(i*3%7)
		b.Sweep("ratio", base.With(change), at, 0.0625, 0.25, shapes.Round(at*0.7, 4), shapes.Round(at*0.93, 4), shapes.Round(at*1.1, 4), 2, 4)
	}
	cell, _ := b.Add(base.With(shapes.P("ratio", 0.3333)), 9000, 0.7)
	cell.Fresh = true
	b.Calibrations = []results.Calibration{{
		Axis: "ratio", Common: "unpack", Special: "direct", Swept: results.Range{Low: 0.0625, High: 4}, Margin: 0.15, GoType: "dictview.Gate",
		Recommended:  &results.Score{Gate: Gate(0.4), Loss: results.Loss{Worst: 0.21, Mean: 0.012}, Margin: 0.16},
		Current:      &results.Score{Gate: Gate(0.5), Loss: results.Loss{Worst: 0.18, Mean: 0.014}, Margin: -0.02},
		Stepped:      &results.Score{Gate: Gate(0.4, shapes.Step{From: 128_000, At: 0.6}), Loss: results.Loss{Worst: 0.04, Mean: 0.005}, Margin: 0.15},
		Plateau:      results.Range{Low: 0.35, High: 0.42},
		Confirmation: &results.Confirmation{Shapes: 1, Recommended: results.Loss{Worst: 0.03, Mean: 0.002}, Tolerance: 0.03},
	}}
	return b.Record
}

// SteppedCalibration is [Calibration] with a recommended gate that steps.
func SteppedCalibration() *results.Record {
	rec := Calibration()
	c := &rec.Calibrations[0]
	c.Single = &results.Score{Gate: Gate(0.177)}
	c.Stepped = nil
	c.Recommended.Gate = Gate(0.5, shapes.Step{From: 40_300, At: 0.304}, shapes.Step{From: 508_000, At: 0.177})
	return rec
}

// Tuning is the sweep of a sort's insertion cutoff.
func Tuning() *results.Record {
	b := New().Begin(results.Experiment{Name: "Sort"}, "cutoff=12", "cutoff=4", "cutoff=24")
	for _, n := range []int{100, 1000, 10_000} {
		b.Add(shapes.Cell{shapes.P("n", n)}, 50*float64(n), 1.2, 0.95)
	}
	t := results.Tuning{Name: "cutoff", Current: 12, Best: 24, Plateau: results.Range{Low: 16, High: 32}}
	for _, v := range []int{4, 8, 12, 16, 24, 32, 64, 128} {
		loss := 0.07 * math.Pow(math.Log(float64(v)/24), 2)
		t.Values = append(t.Values, results.TunedValue{Value: v, Loss: results.Loss{Worst: 2*loss + 0.01, Mean: loss}})
	}
	b.Tunings = []results.Tuning{t}
	return b.Record
}

// Compare is a partial comparison of Go benchmarks, with one row of each kind.
func Compare() *results.Record {
	b := New()
	b.Kind = results.KindCompare
	b.Partial = true
	b.Revisions = &results.Revisions{
		Base: results.Revision{Name: "main", Commit: "0123456789abcdef0123"},
		Head: results.Revision{Commit: "fedcba9876543210fedc", WorkingTree: true},
	}
	b.Sides = []results.Side{{Name: "base", Revision: &b.Revisions.Base}, {Name: "head", Revision: &b.Revisions.Head}}
	begin := func(name string) *Builder {
		return b.Begin(results.Experiment{Package: "example.com/codec", Name: name, GoBenchmark: true}, "base", "head")
	}
	begin("Sized")
	for i, n := range []int{10, 100, 1000} {
		cell, c := b.Add(shapes.Cell{shapes.P("n", n)}, 8*float64(n), []float64{35, 2, 0.5}[i])
		cell.Warnings = []results.Warning{{Code: "example", Text: "Timed in whole runs."}}
		c.Metrics = map[string]results.Metric{"hits/op": Exact(10, 12)}
	}
	b.Cross("n", nil, 316).FasterBelow = false
	cell, c := begin("Aligned").Add(nil, 2.5, 1.003)
	c.AlignmentDependent = true
	for i := range cell.Replicates {
		cell.Replicates[i].Layout = 1 + i%3
	}
	b.Procs = 2
	cell, c = begin("Parallel").Add(nil, 2e9, 0.9)
	cell.Method = results.InTurn
	c.Low, c.High = 0, 0
	c.Verdict = results.Unsure
	begin("Panics").Fail(nil, "panic: boom\ngoroutine 1 [running]:\n\tcodec.go:12")
	begin("Late").Add(nil, 0, 0)
	b.Unpaired = []results.Unpaired{{Package: "example.com/codec", Name: "New", Reason: "does not compile against base"}}
	return b.Record
}

// Large has the given number of cells, ten to a series and a hundred to an
// experiment. Only the last is slower.
func Large(cells int) *results.Record {
	b := New()
	for i := range cells {
		if i%100 == 0 {
			b.Begin(results.Experiment{Name: fmt.Sprint("Grid", i/100)}, "old", "new")
		}
		ratio := 0.5 + float64(i%37)/100
		if i == cells-1 {
			ratio = 1.02
		}
		b.Add(shapes.Cell{shapes.P("n", 1<<(i%10)), shapes.P("kind", fmt.Sprint("k", i/10%10))}, float64(100+i), ratio)
	}
	return b.Record
}

// Crossings has a series that never crosses, one that crosses twice and one that steps.
func Crossings() *results.Record {
	b := New().Begin(results.Experiment{Name: "Search", Along: "n"}, "linear", "binary")
	series := func(kind string, ratios ...float64) shapes.Cell {
		setting := shapes.Cell{shapes.P("kind", kind)}
		for i, ratio := range ratios {
			b.Add(setting.With(shapes.P("n", 16<<(2*i))), 100, ratio)
		}
		return setting
	}
	series("never", 0.5, 0.6, 0.7)
	twice := series("twice", 0.5, 2, 0.5)
	b.Cross("n", twice, 32)
	b.Cross("n", twice, 128).FasterBelow = false
	b.Cross("n", series("cache", 0.5, 0.5, 2), 128).Step = true
	return b.Record
}

// Named puts one text wherever a user chooses the words.
func Named(text string) *results.Record {
	gate := shapes.Gate{Name: text, Axis: text, At: 3, Size: text + "2", Product: text}
	b := New().Begin(results.Experiment{Package: text, Name: text, Gate: &gate}, text, text+"2")
	b.Command, b.Matrix, b.Machine.CPU = text, text, text
	b.Warnings = []results.Warning{{Text: text}}
	b.Sides = []results.Side{{Name: text, Env: []string{text}}, {Name: text + "2", Revision: &results.Revision{Name: text, Commit: "0123"}, Flags: []string{text}}}
	for _, size := range []int{10, 100} {
		b.Sweep(text, shapes.Cell{shapes.P(text+"2", size), shapes.P(text+"3", text)}, 3, 1, 2, 8)
	}
	b.Calibrations = []results.Calibration{{Axis: text, Common: text, Special: text, Why: text, GoType: text, Recommended: &results.Score{Gate: gate}}}
	b.Begin(results.Experiment{Package: text, Name: text, GoBenchmark: true}, text, text+"2")
	cell, c := b.Add(nil, 10, 2)
	cell.Warnings = b.Warnings
	c.Metrics = map[string]results.Metric{text: Exact(1, 2)}
	cell.Replicates[0].Samples[0].Metrics = map[string]float64{text: 1}
	b.Fail(shapes.Cell{shapes.P("n", 1)}, "failed\n"+text)
	b.Unpaired = []results.Unpaired{{Package: text, Name: text, Reason: text}}
	b.Begin(results.Experiment{Name: text}, text)
	b.Tunings = []results.Tuning{{Experiment: 2, Name: text, Values: []results.TunedValue{{}}}}
	return b.Record
}

// HostileNames each mean something in at least one format.
var HostileNames = []string{
	"a|b\\|c", "`x` ```", "<script>alert(1)</script>", `"it's" &amp; ]]>`, "two\nlines\r\n*/", "\x1b[31mred\x07\x00\u202e\ufeff\xff",
	"../../up", "=1+1", "+build x", "-flag", "@someone #12", "![i](x) *b* _i_", "速度 скорость", "func",
}

// Odd returns valid records that have little or nothing to show.
func Odd() map[string]*results.Record {
	one := func(fill func(*Builder)) *results.Record {
		b := New().Begin(results.Experiment{Name: "Odd", Gate: new(Gate(0.5))}, "a", "b")
		fill(b)
		return b.Record
	}
	along := func(ratio float64, xs ...float64) *results.Record {
		return one(func(b *Builder) {
			for i, x := range append(xs, xs...) {
				b.Add(shapes.Cell{shapes.P("ratio", x), shapes.P("values", 1+i/len(xs))}, 10, ratio)
			}
		})
	}
	noReplicates, noIntervals := along(2, 1, 2), along(2, 1, 2)
	for i := range noReplicates.Cells {
		noReplicates.Cells[i].Replicates = nil
		noIntervals.Comparisons[i].Low, noIntervals.Comparisons[i].High = 0, 0
	}
	return map[string]*results.Record{
		"zero value":        {},
		"no comparisons":    one(func(*Builder) {}),
		"all failed":        one(func(b *Builder) { b.Fail(nil, "boom") }),
		"none reached":      one(func(b *Builder) { b.Add(nil, 0, 0) }),
		"one point":         along(1, 1),
		"zero and negative": along(1, -5, 0, 5),
		"extremes":          along(1e-12, 1e-300, 1e300),
		"close together":    along(1e12, 1e15, 1e15+1),
		"not numbers":       along(2, math.NaN(), math.Inf(-1), 1, math.Inf(1)),
		"no intervals":      noIntervals,
		"no replicates":     noReplicates,
		"one variant":       Singles(),
		"no advice":         one(func(b *Builder) { b.Calibrations, b.Tunings = []results.Calibration{{}}, []results.Tuning{{}} }),
	}
}
