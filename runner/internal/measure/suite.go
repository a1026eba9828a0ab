package measure

import (
	"context"
	"slices"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/discover"
)

// A suite is the benchmarks that the same programs hold. One process for each variant
// goes through them all in their order, so that each sees what the others left behind.
type suite struct {
	programs []*discover.Program // by variant
	layouts  layoutCounter
	// inOrdinaryPass is set while a pass is running all its benchmarks whole.
	inOrdinaryPass bool
	// broken names the benchmarks that fail although they passed the survey.
	broken []string
}

func (s *scheduler) joinSuite(c *cell) {
	var programs []*discover.Program
	for _, b := range c.planned.Benchmarks {
		programs = append(programs, b.Program)
	}
	i := slices.IndexFunc(s.suites, func(other *suite) bool { return slices.Equal(other.programs, programs) })
	if i < 0 {
		i = len(s.suites)
		s.suites = append(s.suites, &suite{programs: programs})
	}
	c.suite = s.suites[i]
}

// places returns how many offsets the suite's layouts go through.
func (su *suite) places() int {
	places := 1
	for _, p := range su.programs {
		places = max(places, p.Binary.Offsets())
	}
	return places
}

// A step is one cell's run in a pass.
type step struct {
	request
	ticket ticket
	length time.Duration
	// samples holds what the variants have measured so far.
	samples []results.Sample
	seen    observation
	// cutShort reports that some variant ran for less than a whole run.
	cutShort bool
	made     mode
	took     time.Duration
}

// newPass returns a job that serves the first request, and any that can go with it.
func (s *scheduler) newPass(first request, requests []request) *job {
	su := first.cell.suite
	p := &pass{scheduler: s, suite: su, ordinary: first.fidelity == ordinary, alone: first.cell.method == results.Alone}
	su.inOrdinaryPass = su.inOrdinaryPass || p.ordinary
	place := first.cell.nextPlace(su.places())
	p.layout = su.layouts.next(place, su.places())

	var last int
	for _, r := range requests {
		if r.cell.suite == su && r.fidelity == ordinary && p.alone == (r.cell.method == results.Alone) {
			last = max(last, slices.Index(s.rows, r.cell))
		}
	}
	taken := map[string]bool{}
	for _, r := range append([]request{first}, requests...) {
		if r.cell.suite != su {
			continue
		}
		name := r.cell.planned.Benchmarks[0].Name
		if taken[name] || !p.suits(r, first, place, last) {
			continue
		}
		taken[name] = true
		if r.fidelity == ordinary {
			r.cell.ordinaryPasses++
		}
		st := &step{request: r, ticket: ticket{r.fidelity, place}, length: s.lengthOf(r.fidelity, shortRun)}
		if p.ordinary {
			st.ticket.fidelity = ordinary
			st.length = s.WholeRun
		}
		r.cell.begun = append(r.cell.begun, st.ticket)
		p.steps = append(p.steps, st)
	}
	p.exclusive = first.needsMachine()
	return &job{exclusive: p.exclusive, long: p.ordinary, run: func(ctx context.Context, lane int) error {
		p.lane = lane
		return p.run(ctx)
	}}
}

// suits reports a request that can be served in the pass that is made for first. last is
// the last row that needs an ordinary run.
func (p *pass) suits(r, first request, place, last int) bool {
	// leastGainShare keeps runs that gain little from riding along with one that gains much.
	const leastGainShare = 0.25
	switch {
	case p.alone != (r.cell.method == results.Alone):
		return false
	case p.ordinary:
		// The benchmarks on its way run whole in any case, so they may as well be timed.
		return r.cell.firstRow == nil && slices.Index(p.rows, r.cell) <= last
	case r.fidelity == ordinary, r.needsMachine() != first.needsMachine():
		return false
	case !r.cell.wantsPlace(place, p.suite.places()):
		return false
	case first.owed():
		return r.urgency == first.urgency
	}
	return r.gain >= leastGainShare*first.gain
}
