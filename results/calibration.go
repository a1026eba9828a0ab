package results

import "github.com/abbench/abbench/shapes"

// A Crossover is a point on a numeric axis at which two variants swap places.
// Two curves may have none, or several.
type Crossover struct {
	Name       string      `json:"name"` // the experiment, then the setting
	Experiment int         `json:"experiment"`
	Variant    string      `json:"variant"`
	Setting    shapes.Cell `json:"setting,omitempty"` // the other axes
	// Procs is 0 on the curve through each cell's first row. A curve through further
	// rows of the same names has their GOMAXPROCS.
	Procs int     `json:"gomaxprocs,omitempty"`
	Axis  string  `json:"axis"`
	At    float64 `json:"at"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// FasterBelow reports that Variant is the faster one below At.
	FasterBelow bool `json:"faster_below"`
	// Step marks a jump, as at a cache size, rather than curves that meet.
	Step bool `json:"step,omitempty"`
}

// Loss is the time lost against always taking the fastest choice: 0.05 is 5%.
type Loss struct {
	Worst float64 `json:"worst"`
	Mean  float64 `json:"mean"`
}

// A Score is a gate and how it fares on the measured curves.
type Score struct {
	Gate shapes.Gate `json:"gate"`
	Loss Loss        `json:"loss"`
	// Margin is the special path's least lead at the threshold, over all
	// settings. It is negative where the gate lies past a crossing.
	Margin float64 `json:"margin"`
}

// A Range is a closed interval of an axis.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Calibration is the gate that suits one experiment on the record's machine.
type Calibration struct {
	Experiment int    `json:"experiment"`
	Axis       string `json:"axis"`
	Common     string `json:"common"`  // the baseline
	Special    string `json:"special"` // the variant
	// Swept is the part of Axis that was measured.
	Swept Range `json:"swept"`
	// Integer reports that Axis takes whole numbers only.
	Integer bool `json:"integer,omitempty"`
	// Margin is the lead that the special path had to keep at the gate.
	Margin float64 `json:"margin"`
	// GoType, if set, is the type that a Go declaration of the gate has. It has
	// the fields of dictview.Gate: Ratio, and Steps of Values and Ratio.
	GoType string `json:"go_type,omitempty"`

	// Recommended is nil if no gate is advised, and Why then says so.
	Recommended *Score `json:"recommended,omitempty"`
	// Why holds sentences that qualify or replace the recommendation.
	Why string `json:"why,omitempty"`
	// Plateau holds the single thresholds that are nearly as good as the best.
	Plateau Range  `json:"plateau"`
	Current *Score `json:"current,omitempty"`
	// Stepped is offered where the best single threshold loses more than 5%
	// somewhere. If the stepped gate is the one recommended, Single is the other.
	Stepped      *Score        `json:"stepped,omitempty"`
	Single       *Score        `json:"single,omitempty"`
	Confirmation *Confirmation `json:"confirmation,omitempty"`
}

// A Confirmation is how the gates fared on the cells marked Fresh.
type Confirmation struct {
	Shapes      int   `json:"shapes"`
	Recommended Loss  `json:"recommended"`
	Current     *Loss `json:"current,omitempty"`
	Stepped     *Loss `json:"stepped,omitempty"`
	Single      *Loss `json:"single,omitempty"`
	// Regressions counts the shapes whose interval shows the gated code more
	// than Tolerance slower than the common path.
	Regressions int     `json:"regressions"`
	Tolerance   float64 `json:"tolerance"`
}

// A Tuning is the best value of an integer that has no curves to cross.
type Tuning struct {
	Experiment int    `json:"experiment"`
	Name       string `json:"name"`
	Current    int    `json:"current"`
	Best       int    `json:"best"`
	// Plateau holds the values that are nearly as good as Best.
	Plateau Range        `json:"plateau"`
	Values  []TunedValue `json:"values"` // ascending
}

// A TunedValue is one candidate's loss over the shapes.
type TunedValue struct {
	Value int  `json:"value"`
	Loss  Loss `json:"loss"`
}

// A SharedGate is one threshold for several machines.
type SharedGate struct {
	Gate     shapes.Gate   `json:"gate"`
	Integer  bool          `json:"integer,omitempty"`
	GoType   string        `json:"go_type,omitempty"`
	Common   string        `json:"common"`
	Special  string        `json:"special"`
	Loss     Loss          `json:"loss"` // over all the machines
	Machines []MachineCost `json:"machines"`
}

// A MachineCost is what one machine loses by sharing a gate.
type MachineCost struct {
	Machine Machine `json:"machine"`
	Go      string  `json:"go"`
	// Own is the gate with the least worst loss on this machine alone.
	Own    Score `json:"own"`
	Shared Score `json:"shared"`
}
