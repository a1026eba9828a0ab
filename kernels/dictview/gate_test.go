package dictview

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
)

func TestGateSwitchesAtTheFloorOfItsRatio(t *testing.T) {
	stepped := Gate{Ratio: 0.25, Steps: []Step{{Values: 100, Ratio: 2}, {Values: 1000}}}
	for _, c := range []struct {
		gate                Gate
		values, firstUnpack int
	}{
		{Gate{}, 0, 0}, {Gate{}, 1, 0}, {Gate{}, 100, 50}, {Gate{}, 101, 50},
		{Gate{Ratio: 1.5}, 11, 16},
		{stepped, 99, 24}, {stepped, 100, 200}, {stepped, 999, 1998}, {stepped, 1000, 500},
	} {
		if c.gate.Choose(c.firstUnpack, c.values) != Unpack || c.firstUnpack > 0 && c.gate.Choose(c.firstUnpack-1, c.values) != Direct {
			t.Errorf("%+v with %d values: want unpack from exactly %d rows", c.gate, c.values, c.firstUnpack)
		}
	}
	if got := (Gate{Ratio: math.MaxFloat64}).Choose(math.MaxInt, 2); got != Direct {
		t.Errorf("a huge ratio chose %v", got)
	}
}

func TestBadGatesFailTheCast(t *testing.T) {
	dict := dicttest.Spec{Rows: 1, Values: 1}.Generate(seeded(1))
	for mention, gate := range map[string]Gate{
		"ratio -1":                   {Ratio: -1},
		"ratio NaN":                  {Ratio: math.NaN()},
		"step 0 has ratio +Inf":      {Steps: []Step{{Values: 1, Ratio: math.Inf(1)}}},
		"step 0 starts at -1 values": {Steps: []Step{{Values: -1}}},
		"step 1 starts at 5 values":  {Steps: []Step{{Values: 5}, {Values: 5}}},
		"forces Path(3)":             {Force: 3},
	} {
		_, err := Cast(memory.DefaultAllocator, dict, stringView, Options{Gate: gate})
		requireInvalid(t, err, mention)
	}
}

type countingAllocator struct {
	memory.GoAllocator
	calls int
}

func (a *countingAllocator) Allocate(size int) []byte {
	a.calls++
	return a.GoAllocator.Allocate(size)
}

// On a dictionary too large for the scratch, only the unpack path allocates a
// table, which shows the path that a cast took.
func TestCastTakesTheGatesPath(t *testing.T) {
	for _, c := range []struct {
		rows        int
		force, want Path
	}{{499, Auto, Direct}, {500, Auto, Unpack}, {499, Unpack, Unpack}, {500, Direct, Direct}} {
		mem, dict := &countingAllocator{}, dicttest.Spec{Rows: c.rows, Values: 1000}.Generate(seeded(1))
		if _, err := Cast(mem, dict, stringView, Options{Gate: Gate{Force: c.force}}); err != nil {
			t.Fatal(err)
		}
		if got := map[int]Path{1: Direct, 2: Unpack}[mem.calls]; got != c.want {
			t.Errorf("%d rows, force %v: took %v, want %v", c.rows, c.force, got, c.want)
		}
	}
}

// counting is an allocator that counts its allocations.
type counting struct {
	memory.Allocator
	calls int
}

func (c *counting) Allocate(size int) []byte {
	c.calls++
	return c.Allocator.Allocate(size)
}

func TestGateCountsOnlyTheValuesThatKeysCanName(t *testing.T) {
	spec := dicttest.Spec{ValueType: arrow.BinaryTypes.String, KeyType: arrow.PrimitiveTypes.Int16, Rows: 20_000, Values: 100_000}
	dict := spec.Batches(rand.New(rand.NewPCG(1, 1)), 1)[0]
	// Only unpacking allocates a table.
	allocations := func(path Path) int {
		mem := &counting{Allocator: memory.NewGoAllocator()}
		if _, err := Cast(mem, dict, arrow.BinaryTypes.StringView, Options{Gate: Gate{Force: path}}); err != nil {
			t.Fatal(err)
		}
		return mem.calls
	}
	if auto := allocations(Auto); auto != allocations(Unpack) || auto == allocations(Direct) {
		t.Error("20,000 rows over the 32,768 values that they can name were not unpacked")
	}
}
