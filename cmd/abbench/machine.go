package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/process"
)

func thisMachine(s *process.Supervisor) results.Machine {
	cpu := cpuid.CPU
	name := cmp.Or(strings.TrimSpace(cpu.BrandName), cpu.VendorString, "unknown CPU")
	// A hypervisor may give every generation the same name.
	if !strings.ContainsAny(name, "0123456789") {
		name += fmt.Sprintf(" (family %d, model %d)", cpu.Family, cpu.Model)
	}
	return results.Machine{
		CPU: name, OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: s.CPUs(), Pinned: s.Pinned(),
		L1D: max(0, cpu.Cache.L1D), L2: max(0, cpu.Cache.L2), L3: max(0, cpu.Cache.L3),
	}
}
