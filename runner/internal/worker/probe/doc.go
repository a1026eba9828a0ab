// Package probe is the part of a worker that observes its own process: its
// clocks, its memory, and what the timed code does besides computing. It also
// holds the messages between a benchmark worker and its coordinator.
//
// Package inject copies this source into the standard library, below package
// testing. So it must compile with Go 1.22, and may import only what testing
// itself depends on, which rules out encoding/json.
package probe
