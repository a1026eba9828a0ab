package results

// A Verdict is what a comparison shows.
type Verdict string

// The verdicts. Faster, Slower, Failed and Untimed are about time. Higher, Lower,
// Added and Removed are about any other metric.
const (
	Same    Verdict = "same"    // any change is too small to matter
	Unsure  Verdict = "unsure"  // the evidence allows no other verdict
	Faster  Verdict = "faster"  // the variant takes less time
	Slower  Verdict = "slower"  // the variant takes more time
	Failed  Verdict = "failed"  // the cell could not be measured
	Untimed Verdict = "untimed" // the benchmark suppresses ns/op
	Higher  Verdict = "higher"  // the variant's value is greater
	Lower   Verdict = "lower"   // the variant's value is less
	Added   Verdict = "added"   // only the variant reports the metric
	Removed Verdict = "removed" // only the baseline reports the metric
)

// The units of the metrics that abbench knows.
const (
	UnitAllocBytes = "B/op"      // bytes allocated by an operation
	UnitAllocs     = "allocs/op" // allocations made by an operation
	UnitThroughput = "MB/s"      // from a benchmark's SetBytes
	UnitPeakBytes  = "peak-B"    // the most memory that a worker held
)

// A Comparison sets one variant of a cell against the cell's baseline.
type Comparison struct {
	Name     string `json:"name"`
	Package  string `json:"package,omitempty"`
	Procs    int    `json:"gomaxprocs"`
	Cell     int    `json:"cell"` // index into Record.Cells
	Baseline string `json:"baseline"`
	Variant  string `json:"variant"`

	BaselineNS float64 `json:"baseline_ns"`
	VariantNS  float64 `json:"variant_ns"`
	// Ratio is variant time over baseline time, and 0 if the cell failed, was never
	// reached or has no time. Low and High bound it with 95% confidence, and are 0
	// if there are too few replicates for that.
	Ratio   float64 `json:"ratio"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Verdict Verdict `json:"verdict"`
	Control bool    `json:"control"`
	// AlignmentDependent marks a change whose sign depends on where the linker
	// happens to put the code.
	AlignmentDependent bool `json:"alignment_dependent,omitempty"`

	AllocBytes Metric            `json:"alloc_bytes"` // per operation
	Allocs     Metric            `json:"allocs"`      // per operation
	PeakBytes  Metric            `json:"peak_bytes,omitzero"`
	Metrics    map[string]Metric `json:"metrics,omitempty"` // by unit
}

// Measured reports whether the comparison has a ratio.
func (c Comparison) Measured() bool { return c.Ratio > 0 }

// HasInterval reports whether the ratio has an interval.
func (c Comparison) HasInterval() bool { return c.High > 0 }

// A Metric is a figure other than time, on both sides of a comparison.
type Metric struct {
	Baseline float64 `json:"baseline"`
	Variant  float64 `json:"variant"`
	// Difference bounds Variant minus Baseline with 95% confidence. It is nil if
	// there are too few replicates for that, or only one side reports the metric.
	Difference *Range `json:"difference,omitempty"`
	// Verdict is empty if the metric was not measured.
	Verdict Verdict `json:"verdict,omitempty"`
	// Unsure repeats a Verdict of "unsure". Older records have no other verdict.
	Unsure bool `json:"unsure,omitempty"`
}

// A Measurement is the outcome of a cell that has only one variant, and so nothing
// to be compared with.
type Measurement struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
	Procs   int    `json:"gomaxprocs"`
	Cell    int    `json:"cell"` // index into Record.Cells
	Failed  bool   `json:"failed,omitempty"`

	// NS is the time of one operation, and 0 if the cell failed, was never reached
	// or has no time. Low and High bound it with 95% confidence, and are 0 if there
	// are too few replicates for that.
	NS   float64 `json:"ns"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`

	// Metrics has every other figure by its unit, B/op and allocs/op among them.
	Metrics map[string]Level `json:"metrics,omitempty"`
}

// A Level is the value of a metric on one side.
type Level struct {
	Value float64 `json:"value"`
	// Interval bounds Value with 95% confidence. It is nil if there are too few
	// replicates for that.
	Interval *Range `json:"interval,omitempty"`
}
