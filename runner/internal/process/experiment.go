package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/abbench/abbench/runner/internal/worker"
	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// StartExperiment starts a worker and waits until it has come to the experiment
// that subject names. Without a subject, the worker lists its experiments: see [Next].
func (s *Supervisor) StartExperiment(ctx context.Context, c Command, subject string) (*Process, error) {
	p, err := s.start(ctx, c, probe.ExperimentVariable)
	if err != nil {
		return nil, err
	}
	err = sendJSON(p, worker.Assignment{Subject: subject})
	if err == nil && subject != "" {
		_, err = p.reply()
	}
	if err == nil {
		return p, nil
	}
	p.Close()
	if errors.Is(err, ErrExited) && p.Succeeded() {
		return nil, fmt.Errorf("it was listed, but is not there now: %w", err)
	}
	return nil, err
}

func sendJSON[Message worker.Assignment | worker.Request](p *Process, m Message) error {
	line, err := json.Marshal(m)
	if err == nil {
		p.send(append(line, '\n'))
	}
	return err
}

func (p *Process) reply() (worker.Reply, error) {
	var r worker.Reply
	line, err := p.receive()
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(line, &r); err != nil {
		return r, fmt.Errorf("the worker's reply is unreadable: %w", err)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

// Turn has an experiment's worker take one turn.
func (p *Process) Turn(t worker.Turn) (worker.Timing, error) {
	if err := sendJSON(p, worker.Request{Turn: &t}); err != nil {
		return worker.Timing{}, err
	}
	r, err := p.reply()
	if err != nil {
		return worker.Timing{}, err
	}
	return *r.Timing, nil
}

// Ask puts a question to an experiment's worker and decodes its answer.
func Ask[Answer, Question any](p *Process, q Question) (answer Answer, err error) {
	raw, err := json.Marshal(q)
	if err != nil {
		return answer, err
	}
	if err := sendJSON(p, worker.Request{Question: raw}); err != nil {
		return answer, err
	}
	return Next[Answer](p)
}

// Next decodes the next thing that an experiment's worker sends.
func Next[Answer any](p *Process) (answer Answer, err error) {
	r, err := p.reply()
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(r.Answer, &answer)
	return answer, err
}
