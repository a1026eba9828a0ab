package ab

import (
	"encoding/json"
	"time"

	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/shapes"
)

// A server answers abbench on behalf of one experiment.
type server[In, Out any] struct {
	Experiment[In, Out]
	request spec.Load
	bench   *bench[In, Out]
	timer   worker.Timer
}

func (e Experiment[In, Out]) serve(c *worker.Conn) {
	s := server[In, Out]{Experiment: e}
	c.Serve(s.answer, func(t worker.Turn, backlog time.Duration) (worker.Timing, error) { return s.timer.Turn(t, backlog) })
}

func (s *server[In, Out]) answer(raw json.RawMessage) worker.Reply {
	var q spec.Question
	err := json.Unmarshal(raw, &q)
	switch {
	case err != nil:
		return worker.Reply{Error: err.Error()}
	case q.Load != nil:
		return worker.Answer(s.reload(*q.Load), nil)
	case q.Check != nil:
		return worker.Answer(s.check(*q.Check), nil)
	case q.Recheck:
		return worker.Answer(s.recheck(s.bench, s.request), nil)
	}
	return worker.Answer(s.describeCells(q.Describe), nil)
}

func (s *server[In, Out]) reload(request spec.Load) spec.Loaded {
	// The old inputs must be garbage before the new ones are weighed.
	*s = server[In, Out]{Experiment: s.Experiment, request: request}
	b, loaded := s.load(request)
	s.bench = b
	s.timer = worker.Timer{Run: b.run, UntimedBytes: b.resetBytes, UntimedAllocs: b.resetAllocs}
	return loaded
}

func (e Experiment[In, Out]) describeCells(cells []shapes.Cell) []spec.CellInfo {
	infos := make([]spec.CellInfo, len(cells))
	for i, c := range cells {
		infos[i].Control = e.Control != nil && e.Control(c)
		infos[i].EvenCost = e.EvenCost != nil && e.EvenCost(c)
		if e.Memory != nil {
			infos[i].Memory = e.Memory(c)
		}
	}
	return infos
}
