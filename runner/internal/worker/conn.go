package worker

import (
	"encoding/json"
	"os"
	"sync"
	"time"

	"github.com/abbench/abbench/runner/internal/worker/probe"
)

// A Conn is a worker's line to its coordinator.
type Conn struct {
	Assignment

	requests *waiter
	decoder  *json.Decoder

	mu      sync.Mutex // parallel tests share a listing
	encoder *json.Encoder
}

// Coordinator is nil unless abbench started this process.
var Coordinator = connect()

func connect() *Conn {
	in, out, ok := probe.Pipes(probe.ExperimentVariable)
	if !ok {
		return nil
	}
	c := &Conn{requests: newWaiter(in), encoder: json.NewEncoder(os.NewFile(out, "replies"))}
	c.decoder = json.NewDecoder(c.requests)
	probe.Must(c.decoder.Decode(&c.Assignment))
	return c
}

// Listing reports whether the worker is to say what it contains.
func (c *Conn) Listing() bool { return c.Subject == "" }

// Send writes one reply.
func (c *Conn) Send(r Reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	probe.Must(c.encoder.Encode(r))
}

// Answer returns the reply that carries v, or err if that is not nil.
func Answer[T any](v T, err error) Reply {
	var r Reply
	if err == nil {
		r.Answer, err = json.Marshal(v)
	}
	if err != nil {
		r.Error = err.Error()
	}
	return r
}

// Serve announces that the subject is reached, then answers requests until the
// coordinator hangs up.
func (c *Conn) Serve(ask func(question json.RawMessage) Reply, turn func(t Turn, backlog time.Duration) (Timing, error)) {
	c.Send(Reply{})
	for {
		var request Request
		if c.decoder.Decode(&request) != nil {
			return
		}
		if request.Turn == nil {
			c.Send(ask(request.Question))
			continue
		}
		timing, err := turn(*request.Turn, c.requests.backlog)
		if err != nil {
			c.Send(Reply{Error: err.Error()})
			continue
		}
		c.Send(Reply{Timing: &timing})
	}
}
