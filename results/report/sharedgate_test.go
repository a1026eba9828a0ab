package report

import (
	"io"
	"testing"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results"
)

func TestSharedGate(t *testing.T) {
	machine := func(cpu, arch string, own, ownWorst, sharedWorst float64) results.MachineCost {
		return results.MachineCost{
			Machine: results.Machine{CPU: cpu, OS: "linux", Arch: arch}, Go: "go1.26.0",
			Own:    results.Score{Gate: recordtest.Gate(own), Loss: results.Loss{Worst: ownWorst, Mean: 0.001}},
			Shared: results.Score{Gate: recordtest.Gate(0.45), Loss: results.Loss{Worst: sharedWorst, Mean: 0.01}, Margin: 0.15},
		}
	}
	g := &results.SharedGate{
		Gate: recordtest.Gate(0.45), GoType: "dictview.Gate", Common: "unpack", Special: "direct", Loss: results.Loss{Worst: 0.12, Mean: 0.01},
		Machines: []results.MachineCost{machine("Xeon", "amd64", 0.4, 0.02, 0.05), machine("Graviton", "arm64", 0.7, 0.01, 0.12)},
	}
	as := func(format string) string {
		return written(t, func(w io.Writer) error { return WriteSharedGate(w, g, format, Options{}) })
	}
	wantFile(t, as("markdown"), "sharedgate.md")
	wantFile(t, as("csv"), "sharedgate.csv")
	wantInOrder(t, as("json"), `"at": 0.45`, `"cpu": "Xeon"`, `"cpu": "Graviton"`)
	wantInOrder(t, as("go"), "// On Graviton, linux/arm64", "var dictviewGate = dictview.Gate{Ratio: 0.45}\n")
	wantGo(t, as("go"), "dictview.Options{Gate: dictviewGate}")
	wantError(t, WriteSharedGate(io.Discard, g, "html", Options{}), "use one of text, markdown, json, csv, go")
}
