package measure

import (
	"errors"
	"fmt"
	"strings"

	"github.com/abbench/abbench/runner/internal/process"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// errNoMore is the cause when a worker has gone through all its benchmarks.
var errNoMore = errors.New("it was listed, but is not there now: does its name depend on chance?")

// A walker is one variant's worker on its way through a suite. It is paused whenever
// nothing is asked of it.
type walker struct {
	*process.Process
	variant int
	offset  int
	// at is the benchmark at which it waits for an order, if any.
	at string
	// inside lists the benchmarks that it has entered and not left, the innermost last.
	inside []string
	passed map[string]bool
}

// A stumble is a benchmark that failed, or the worker's start-up if name is empty.
type stumble struct {
	name string
	err  error
	// fatal reports that the worker cannot go on.
	fatal bool
}

// advance goes on to the next benchmark that is wanted. onTheWay gives the orders for the
// others, and whether the survey saw them succeed.
func (w *walker) advance(wanted func(name string) bool, onTheWay func(name string) (order probe.Order, sound bool)) *stumble {
	w.Resume()
	defer w.Pause()
	sound := map[string]bool{}
	for !wanted(w.at) {
		if w.at != "" {
			var order probe.Order
			order, sound[w.at] = onTheWay(w.at)
			w.enter(order)
		}
		event, err := w.Event()
		if err != nil {
			return w.stumbleOver(err)
		}
		if event.State == probe.Entered {
			w.at = event.Name
			continue
		}
		w.leave()
		if err := complaint(event); err != nil && sound[event.Name] {
			return &stumble{name: event.Name, err: err, fatal: true}
		}
	}
	return nil
}

// enter answers the benchmark at which the worker waits.
func (w *walker) enter(order probe.Order) {
	w.passed[w.at] = true
	if !order.Skip {
		w.inside = append(w.inside, w.at)
	}
	w.at = ""
	w.Order(order)
}

func (w *walker) leave() { w.inside = w.inside[:len(w.inside)-1] }

func (w *walker) stumbleOver(err error) *stumble {
	if len(w.inside) > 0 {
		return &stumble{name: w.inside[len(w.inside)-1], err: err, fatal: true}
	}
	if errors.Is(err, process.ErrExited) && len(w.passed) > 0 {
		err = errNoMore
	}
	return &stumble{err: err, fatal: true}
}

// await lets the worker run the benchmark that it has entered until it is done, or
// ready for the run that counts.
func (w *walker) await() (probe.Event, *stumble) {
	w.Resume()
	defer w.Pause()
	event, err := w.Event()
	switch {
	case err != nil:
		return event, w.stumbleOver(err)
	case event.State == probe.Ready:
		return event, nil
	case event.State == probe.Entered || event.State == probe.Parent:
		return event, w.stumbleOver(errors.New("it has sub-benchmarks now, and had none before"))
	}
	w.leave()
	if err := complaint(event); err != nil {
		return event, &stumble{name: event.Name, err: err}
	}
	return event, nil
}

// complaint returns what a benchmark said as it failed or skipped, or else nil.
func complaint(e probe.Event) error {
	if e.State != probe.Failed && e.State != probe.Skipped {
		return nil
	}
	return errors.New(strings.TrimSuffix(fmt.Sprintf("the benchmark gave up: %s", e.Log), ": "))
}
