package ab

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

// complaints is a T that keeps what it is told.
type complaints struct {
	*testing.T
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

// expect runs an experiment, which must fail with want, or pass if that is "".
func expect(t *testing.T, e Declared, want string) {
	t.Helper()
	c := &complaints{T: t}
	Run(c, e)
	if !strings.Contains(c.text, want) || want == "" && c.text != "" {
		t.Errorf("got %q, want %q", c.text, want)
	}
}

func pairOf[Out any](a, b func([]int) Out) Experiment[[]int, Out] {
	return Experiment[[]int, Out]{
		Axes:     []shapes.Axis{shapes.Of("n", 8, 20)},
		Input:    func(c shapes.Cell, r *rand.Rand) []int { return r.Perm(c.Int("n")) },
		Variants: []Variant[[]int, Out]{{Name: "a", Run: a}, {Name: "b", Run: b}},
	}
}

func sorted(in []int) []int { return slices.Sorted(slices.Values(in)) }

func TestDifferenceNamesCellSeedAndRow(t *testing.T) {
	expect(t, pairOf(sorted, sorted), "")
	expect(t, pairOf(sorted, func(in []int) []int {
		out := sorted(in)
		if len(out) > 10 {
			out[10] = -1
		}
		return out
	}), "n=20, seed 1: a and b differ: out[10] is 10 against -1")
}

func TestDefaultEquality(t *testing.T) {
	type result struct {
		hidden float64
		rest   []int
	}
	giving := func(r result) func([]int) result { return func([]int) result { return r } }
	expect(t, pairOf(giving(result{math.NaN(), nil}), giving(result{-math.NaN(), []int{}})), "")
	expect(t, pairOf(giving(result{hidden: 1}), giving(result{hidden: 2})), "out.hidden is 1 against 2")
}

func TestCustomEquality(t *testing.T) {
	e := pairOf(func([]int) float64 { return 1 }, func([]int) float64 { return 1.01 })
	e.Equal = func(a, b float64) bool { return math.Abs(a-b) < 0.1 }
	expect(t, e, "")
	e.Equal = func(a, b float64) bool { return a == b }
	expect(t, e, "Equal returns false")
}

func TestAccidentsAreCaught(t *testing.T) {
	var buffer []int
	reusing := func(offset int) func([]int) []int {
		return func(in []int) []int {
			buffer = append(buffer[:0], in...)
			buffer[0] += offset
			return buffer
		}
	}
	expect(t, pairOf(reusing(0), reusing(1)), "return the same buffer")
	expect(t, pairOf(reusing(0), slices.Clone), "")

	expect(t, pairOf(sorted, func(in []int) []int { slices.Sort(in); return in }), "b changes its input (in[")

	counter := func() func([]int) int {
		var calls int
		return func([]int) int { calls++; return calls }
	}
	one := func([]int) int { return 1 }
	expect(t, pairOf(one, counter()), "b gives a different answer on its second call")
	expect(t, pairOf(counter(), one), "a gives a different answer on its second call")

	e := pairOf(sorted, sorted)
	e.Input = func(c shapes.Cell, _ *rand.Rand) []int { return rand.Perm(c.Int("n")) }
	expect(t, e, "ignores its seed")
	e.Input, e.Pool = func(c shapes.Cell, _ *rand.Rand) []int { return rand.New(rand.NewPCG(1, 1)).Perm(c.Int("n")) }, 4
	expect(t, e, "ignores its seed")
}

func inPlace(sort func([]int)) Experiment[[]int, struct{}] {
	discarding := func(f func([]int)) func([]int) struct{} { return func(in []int) struct{} { f(in); return struct{}{} } }
	e := pairOf(discarding(slices.Sort), discarding(sort))
	e.Reset = func(used, original []int) { copy(used, original) }
	return e
}

func TestResetAllowsWorkInPlace(t *testing.T) {
	expect(t, inPlace(slices.Sort), "")
	expect(t, inPlace(slices.Reverse), "a and b differ")
	e := inPlace(slices.Sort)
	e.Reset = func(_, _ []int) {}
	expect(t, e, "not restored by Reset")
}

func TestWorkInPlaceIsComparedEvenIfItReturnsSomething(t *testing.T) {
	e := pairOf(func(in []int) int { slices.Sort(in); return len(in) }, func(in []int) int { return len(in) })
	e.Reset = func(used, original []int) { copy(used, original) }
	expect(t, e, "afterwards")
	e.Equal = func(a, b int) bool { return a == b }
	expect(t, e, "")
}

func TestResetDoesNotMultiplyALargeInput(t *testing.T) {
	e := inPlace(func([]int) {})
	b, _ := e.load(spec.Load{Cell: shapes.Cell{shapes.P("n", 1<<19)}, Variant: 1})
	if len(b.inputs) > 4 {
		t.Errorf("%d copies of 4 MiB", len(b.inputs))
	}
}

func TestOutputsThatHideTheirContent(t *testing.T) {
	expect(t, pairOf(slices.Values[[]int], slices.Values[[]int]), "cannot be compared")
	pointing := func(more int) func([]int) *atomic.Pointer[int] {
		return func(in []int) *atomic.Pointer[int] {
			p := new(atomic.Pointer[int])
			p.Store(new(len(in) + more))
			return p
		}
	}
	expect(t, pairOf(pointing(0), pointing(0)), "")
	expect(t, pairOf(pointing(0), pointing(1)), "differ")
	storing := func(more int) func([]int) *sync.Map {
		return func(in []int) *sync.Map {
			m := new(sync.Map)
			for i, x := range in {
				m.Store(i, x+more)
			}
			return m
		}
	}
	expect(t, pairOf(storing(0), storing(0)), "")
	expect(t, pairOf(storing(0), storing(1)), "differ")
	precise := func(bits uint) func([]int) *big.Float {
		return func([]int) *big.Float { return big.NewFloat(1.5).SetPrec(bits) }
	}
	expect(t, pairOf(precise(53), precise(200)), "")

	buffer := []byte{0}
	nested := func(b byte) func([]int) [][]byte {
		return func([]int) [][]byte { buffer[0] = b; return [][]byte{buffer} }
	}
	e := pairOf(nested(1), nested(2))
	e.Equal = func(a, b [][]byte) bool { return a[0][0] == b[0][0] }
	expect(t, e, "the same buffer")
}

func TestInputsThatChangeByBeingRead(t *testing.T) {
	type node struct {
		id    int
		edges map[*node]bool
	}
	type input struct {
		when     time.Time
		replacer *strings.Replacer
		graph    *node
	}
	read := func(in input) string { return in.replacer.Replace(in.when.String()) }
	expect(t, Experiment[input, string]{
		Input: func(_ shapes.Cell, r *rand.Rand) input {
			nodes := make([]*node, 20)
			for i := range nodes {
				nodes[i] = &node{i, map[*node]bool{}}
			}
			for range 80 {
				nodes[r.IntN(len(nodes))].edges[nodes[r.IntN(len(nodes))]] = true
			}
			return input{time.Unix(r.Int64N(1e9), 0), strings.NewReplacer("19", "x"), nodes[0]}
		},
		Variants: []Variant[input, string]{{Name: "a", Run: read}, {Name: "b", Run: read}},
	}, "")
}

func TestEveryTimedOperationGetsAResetInput(t *testing.T) {
	var calls, stale int
	e := inPlace(func(in []int) {
		if calls++; slices.IsSorted(in) {
			stale++
		}
		slices.Sort(in)
	})
	b, _ := e.load(spec.Load{Cell: shapes.Cell{shapes.P("n", 20)}, Variant: 1})
	calls = 0
	b.run(10_000)
	if calls != 10_000 || stale > 0 {
		t.Errorf("%d calls, %d of them on a sorted input", calls, stale)
	}
}

func TestErrorsMustAgree(t *testing.T) {
	failingOver := func(limit int) func([]int) (int, error) {
		return func(in []int) (int, error) {
			if len(in) > limit {
				return limit, errors.New("too long")
			}
			return 0, nil
		}
	}
	e := pairOf[int](nil, nil)
	e.Variants[0].Try, e.Variants[1].Try = failingOver(10), failingOver(12)
	expect(t, e, "")
	e.EdgeCases = func() [][]int { return [][]int{nil, make([]int, 11)} }
	expect(t, e, "edge case 2 of 2: a and b differ: only a fails: too long")
}

func TestEveryOutputIsReleasedOnce(t *testing.T) {
	live := map[*int]bool{}
	acquire := func([]int) *int { p := new(int); live[p] = true; return p }
	e := pairOf(acquire, acquire)
	e.Variants = append(e.Variants, Variant[[]int, *int]{Name: "c", Run: acquire})
	e.Release = func(p *int) {
		if !live[p] {
			t.Error("an output was released twice")
		}
		delete(live, p)
	}
	expect(t, e, "")
	load := spec.Load{Cell: shapes.Cell{shapes.P("n", 8)}}
	b, _ := e.load(load)
	b.run(5)
	e.recheck(b, load)
	if len(live) > 0 {
		t.Errorf("%d outputs were never released", len(live))
	}
}

func TestTurnsRotateThePoolAndAllocateNothing(t *testing.T) {
	const pool, turns = 4, 6
	uses := make([]int, pool)
	var made int
	e := Experiment[int, [64]int]{
		Input: func(shapes.Cell, *rand.Rand) int { made++; return (made - 1) % pool }, Pool: pool,
		Bytes: func(in int) int { return 2 * in },
		Variants: []Variant[int, [64]int]{
			{Run: func(in int) (out [64]int) { uses[in]++; return out }},
			{Loop: func(in, n int) (out [64]int) { uses[in] += n; return out }},
		},
	}
	for v := range e.Variants {
		clear(uses)
		b, loaded := e.load(spec.Load{Variant: v, Pool: pool})
		for range turns {
			b.run(2)
		}
		if !slices.Equal(uses, []int{3, 3, 3, 3}) || loaded.Bytes != 3 {
			t.Errorf("variant %d used the inputs %v times, at %v bytes each", v, uses, loaded.Bytes)
		}
		if allocs := testing.AllocsPerRun(5, func() { b.run(1000) }); allocs > 0 {
			t.Errorf("variant %d: the harness allocates %v times a turn", v, allocs)
		}
	}
}

func TestRecheckFindsADifferenceInTheTimedPool(t *testing.T) {
	const rare = 7
	e := Experiment[int, int]{
		Input: func(_ shapes.Cell, r *rand.Rand) int { return r.IntN(500) },
		Variants: []Variant[int, int]{
			{Name: "right", Run: func(in int) int { return in }},
			{Name: "wrong", Run: func(in int) int { return max(in, rare) }},
		},
	}
	expect(t, e, "")
	load := spec.Load{Variant: 1, Seed: testSeed, Pool: 1000}
	b, _ := e.load(load)
	first := slices.IndexFunc(b.inputs, func(in int) bool { return in < rare })
	want := fmt.Sprintf("input %d of 1000: right and wrong differ", first+1)
	if got := e.recheck(b, load).Fault; !strings.HasPrefix(got, want) {
		t.Errorf("the recheck says %q, want %q", got, want)
	}
	if got := e.check(spec.Check{Seed: testSeed, Count: 1, Pool: 1000}).Fault; !strings.HasPrefix(got, want) {
		t.Errorf("a check with that pool says %q, want %q", got, want)
	}
}

func TestIdentifyTellsPoolsApartOrGivesUp(t *testing.T) {
	type input struct {
		n      int
		buffer []byte `ab:"scratch"`
		less   func(a, b int) bool
	}
	plain := identify([]input{{n: 1}})
	if plain == 0 || plain != identify([]input{{n: 1}}) {
		t.Error("equal pools are not identified as equal")
	}
	for name, pool := range map[string][]input{"value": {{n: 2}}, "size": {{n: 1}, {n: 1}}, "scratch": {{n: 1, buffer: []byte{1}}}} {
		if identify(pool) == plain {
			t.Errorf("pools that differ in %s are identified as equal", name)
		}
	}
	if identify([]input{{less: func(a, b int) bool { return a < b }}}) != 0 {
		t.Error("a pool that holds a function is identified")
	}
}

func TestBadDeclarationsAreExplained(t *testing.T) {
	type experiment = Experiment[[]int, []int]
	for want, spoil := range map[string]func(*experiment){
		"exactly one of Input and Inputs":  func(e *experiment) { e.Input = nil },
		"at least two variants":            func(e *experiment) { e.Variants = e.Variants[:1] },
		"needs a Name of its own":          func(e *experiment) { e.Variants[1].Name = "a" },
		"exactly one of Run, Try and Loop": func(e *experiment) { e.Variants[1].Run = nil },
		"declared twice":                   func(e *experiment) { e.Axes = append(e.Axes, e.Axes[0]) },
		"positive At":                      func(e *experiment) { e.Gate = &Gate{Axis: "n"} },
	} {
		e := pairOf(sorted, sorted)
		spoil(&e)
		expect(t, e, want)
	}
}

func TestFingerprintFollowsContentNotAddresses(t *testing.T) {
	type node struct {
		next   *node
		labels map[string]int
	}
	ring := func(label int) *node {
		n := &node{labels: map[string]int{"x": 1, "y": label}}
		n.next = &node{next: n}
		return n
	}
	if first := fingerprint(ring(2)); first != fingerprint(ring(2)) || first == fingerprint(ring(3)) {
		t.Error("equal rings differ, or different rings are equal")
	}
}
