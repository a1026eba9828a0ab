package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	_ "unsafe" // for go:linkname
)

// layoutPads is where the link layouts hang their padding, so that the linker
// does not discard it as dead code.
//
//go:linkname layoutPads abbench.layoutPads
var layoutPads uintptr

// A Conn is a worker's line to its coordinator.
type Conn struct {
	Assignment

	pads     *uintptr // only so that live code refers to layoutPads
	requests *waiter
	decoder  *json.Decoder

	mu      sync.Mutex // parallel tests share a listing
	encoder *json.Encoder
}

// Coordinator is nil unless abbench started this process. It is connected
// before any of the user's code runs, so that no child process inherits the role.
var Coordinator = connect()

func connect() *Conn {
	pipes := os.Getenv(PipesVariable)
	if pipes == "" {
		return nil
	}
	var in, out uintptr
	_, err := fmt.Sscan(pipes, &in, &out)
	must(err)
	must(os.Unsetenv(PipesVariable))
	adopt(in, out)

	c := &Conn{pads: &layoutPads, requests: newWaiter(in), encoder: json.NewEncoder(os.NewFile(out, "replies"))}
	c.decoder = json.NewDecoder(c.requests)
	must(c.decoder.Decode(&c.Assignment))
	return c
}

// Listing reports whether the worker is to say what it contains.
func (c *Conn) Listing() bool { return c.Subject == "" }

// Send writes one reply.
func (c *Conn) Send(r Reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	must(c.encoder.Encode(r))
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

// must ends a worker that has lost its coordinator.
func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "abbench worker:", err)
		os.Exit(2)
	}
}
