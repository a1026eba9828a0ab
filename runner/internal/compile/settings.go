package compile

import (
	"debug/buildinfo"
	"os"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
)

// Only these settings go into a record. Flags for the C compiler and the linker
// are left out: they carry paths, and secrets by way of -X.
var (
	buildSettings = []string{
		"-tags", "-gcflags", "-asmflags", "-race", "-msan", "-asan", "-cover",
		"GOAMD64", "GOARM64", "GOARM", "GO386", "GOPPC64", "GORISCV64", "GOEXPERIMENT", "GOFIPS140",
	}
	runtimeSettings = []string{"GOGC", "GOMEMLIMIT", "GODEBUG"}
)

// Toolchain returns what built the binary, and the settings that affect its speed.
func (b *Binary) Toolchain() (results.Toolchain, error) {
	info, err := buildinfo.ReadFile(b.plain)
	if err != nil {
		return results.Toolchain{}, err
	}
	t := results.Toolchain{Go: info.GoVersion, Settings: map[string]string{}}
	for _, s := range info.Settings {
		if slices.Contains(buildSettings, s.Key) {
			t.Settings[s.Key] = s.Value
		} else if s.Key == "-pgo" {
			t.Settings[s.Key] = s.Value[strings.LastIndexAny(s.Value, `/\`)+1:]
		}
	}
	for _, name := range runtimeSettings {
		if value := os.Getenv(name); value != "" {
			t.Settings[name] = value
		}
	}
	return t, nil
}
