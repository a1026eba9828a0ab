package ab

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/shapes"
)

// T is the part of *testing.T that [Run] uses.
type T interface {
	Helper()
	Name() string
	Cleanup(func())
	Errorf(format string, args ...any)
}

// Declared is an [Experiment] of any input and output type.
type Declared interface {
	describe() (spec.Experiment, error)
	serve(*worker.Conn)
	named(fallback string) Declared
	check(spec.Check) spec.Checked
}

func (e Experiment[In, Out]) named(fallback string) Declared {
	e.Name = cmp.Or(e.Name, fallback)
	return e
}

// testSeed keeps `go test` repeatable. abbench brings its own seeds.
const testSeed = 1

// Run checks that the variants agree on every cell of the default matrix, and
// on the edge cases. When abbench runs the test, it serves abbench instead.
func Run(t T, e Declared) {
	t.Helper()
	id := nextID(t)
	e = e.named(cmp.Or(strings.TrimLeft(strings.TrimPrefix(id, "Test"), "_/"), id))
	d, err := e.describe()
	d.ID, d.Test = id, t.Name()
	switch {
	case worker.Coordinator != nil:
		offer(e, d, err)
	case err != nil:
		t.Errorf("%v", err)
	default:
		if err := checkDefaultMatrix(e, d); err != nil {
			t.Errorf("%v", err)
		}
	}
}

// Serve is [Run] for named experiments that are compiled into a program. It
// reports whether abbench started this process as a worker, in which case the
// work is done and the program should exit.
func Serve(experiments func() []Declared) bool {
	if worker.Coordinator == nil {
		return false
	}
	for _, e := range experiments() {
		d, err := e.describe()
		offer(e, d, err)
	}
	return true
}

func offer(e Declared, d spec.Experiment, invalid error) {
	switch c := worker.Coordinator; {
	case c.Listing():
		c.Send(worker.Answer(d, invalid))
	case c.Subject == d.ID:
		e.serve(c)
	}
}

var runsPerTest = struct {
	sync.Mutex
	count map[string]int
}{count: map[string]int{}}

// nextID tells apart the experiments of one test as testing tells subtests apart.
func nextID(t T) string {
	runsPerTest.Lock()
	defer runsPerTest.Unlock()
	earlier := runsPerTest.count[t.Name()]
	runsPerTest.count[t.Name()]++
	if earlier > 0 {
		return fmt.Sprintf("%s#%02d", t.Name(), earlier)
	}
	t.Cleanup(func() {
		runsPerTest.Lock()
		defer runsPerTest.Unlock()
		delete(runsPerTest.count, t.Name())
	})
	return t.Name()
}

func checkDefaultMatrix(e Declared, d spec.Experiment) error {
	faults := []error{}
	if fault := e.check(spec.Check{EdgeCases: true}).Fault; fault != "" {
		faults = append(faults, fmt.Errorf("%s: %s", d.Name, fault))
	}
	matrix, _ := d.Matrix(shapes.DefaultMatrix)
	cells, err := matrix.Expand()
	for _, c := range cells {
		var threshold float64
		if d.Gate != nil {
			threshold = d.Gate.At
		}
		if fault := e.check(spec.Check{Cell: d.Complete(c, threshold), Seed: testSeed, Count: 1}).Fault; fault != "" {
			faults = append(faults, fmt.Errorf("%s, seed %d: %s", d.CellName(c), testSeed, fault))
		}
	}
	return errors.Join(append(faults, err)...)
}
