package compile

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
)

const (
	// WarnToolchainHidden marks sides that ask for different Go releases and get the same.
	WarnToolchainHidden results.WarningCode = "toolchain_hidden"
	// WarnIgnoredSource marks source files that every revision takes from the working tree.
	WarnIgnoredSource results.WarningCode = "ignored_source"
	// WarnMissingSubmodule marks a revision that is built without one of its submodules.
	WarnMissingSubmodule results.WarningCode = "missing_submodule"
)

// Only these settings go into a record. Flags for the C compiler and the linker
// are left out: they carry paths, and secrets by way of -X.
var (
	flagSettings    = []string{"-tags", "-gcflags", "-asmflags", "-race", "-msan", "-asan", "-cover"}
	goSettings      = []string{"GOAMD64", "GOARM64", "GOARM", "GO386", "GOPPC64", "GORISCV64", "GOEXPERIMENT", "GOFIPS140"}
	runtimeSettings = []string{"GOGC", "GOMEMLIMIT", "GODEBUG"}
)

// Toolchain returns what built the binary, and the settings that affect its speed.
func (b *Binary) Toolchain() (results.Toolchain, error) {
	info, err := buildinfo.ReadFile(b.plain)
	if err != nil {
		return results.Toolchain{}, err
	}
	settings := map[string]string{}
	if b.tree == nil {
		addRuntimeSettings(settings, Side{})
	} else {
		// Older releases record no settings in the test binary of a library.
		settings = b.tree.settings()
	}
	for _, s := range info.Settings {
		if slices.Contains(flagSettings, s.Key) || slices.Contains(goSettings, s.Key) {
			settings[s.Key] = s.Value
		}
		if s.Key == "-pgo" {
			settings[s.Key] = filepath.Base(s.Value)
		}
	}
	if b.profile != "" {
		settings["-pgo"] = b.profile
	}
	return results.Toolchain{Go: info.GoVersion, Settings: settings}, nil
}

// settings returns what the side's flags and variables say.
func (t *Tree) settings() map[string]string {
	settings := map[string]string{}
	ambient, _ := parseFlags(SplitQuoted(t.vars["GOFLAGS"])) // it has been parsed before
	flags := slices.Concat(ambient, t.flags)
	for _, name := range flagSettings {
		if value, ok := flags.lookUp(name[1:]); ok && !goFlags[name[1:]].hasValue {
			settings[name] = cmp.Or(value, "true")
		} else {
			settings[name] = value
		}
	}
	for _, name := range goSettings {
		settings[name] = t.vars[name]
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" || value == "false" || value == "off" })
	addRuntimeSettings(settings, t.Side)
	return settings
}

func addRuntimeSettings(settings map[string]string, side Side) {
	for _, name := range runtimeSettings {
		value := side.variable(name)
		if value != "" {
			settings[name] = value
		}
	}
}

// Describe returns the sides as they have been built so far. Their variables and
// flags are as given, secrets included.
func (b *Builder) Describe() []results.Side {
	var sides []results.Side
	for _, t := range b.Trees {
		side := results.Side{
			Name: t.Name, Revision: t.Revision, Env: slices.Clone(t.Env), Flags: slices.Clone(t.Flags),
			Toolchain:   results.Toolchain{Go: t.vars["GOVERSION"], Settings: t.settings()},
			RequestedGo: t.requestedGo(),
		}
		// Binaries differ only in their profiles. One that a profile changed speaks for the side.
		var example *Binary
		for _, binary := range t.binaries {
			if example == nil || binary.pgo != "" && example.pgo != results.PGOApplied {
				example = binary
			}
		}
		if example != nil {
			side.PGO = example.pgo
			if built, err := example.Toolchain(); err == nil {
				side.Toolchain = built
			}
		}
		sides = append(sides, side)
	}
	return sides
}

// requestedGo returns the release that GOTOOLCHAIN or else go.mod asks for, or "".
func (t *Tree) requestedGo() string {
	named, _, mayRise := strings.Cut(t.vars["GOTOOLCHAIN"], "+")
	inModule := t.moduleRequest()
	if !version.IsValid(named) || mayRise && version.Compare(inModule, named) > 0 {
		return inModule
	}
	return named
}

// releaseLine matches the go and toolchain lines of go.mod and go.work.
var releaseLine = regexp.MustCompile(`(?m)^\s*(?:go\s+|toolchain\s+go)(\d[^\s/]*)`)

// moduleRequest returns the newest release that go.work or else go.mod names, or "".
func (t *Tree) moduleRequest() string {
	path := t.vars["GOWORK"]
	if path == "" || path == "off" {
		path = t.vars["GOMOD"]
	}
	content, _ := os.ReadFile(path) // outside a module nothing is asked for
	newest := ""
	for _, m := range releaseLine.FindAllSubmatch(content, -1) {
		release := "go" + string(m[1])
		if version.Compare(release, newest) > 0 {
			newest = release
		}
	}
	return newest
}

// Warnings returns what a reader of the whole table must know about the sides.
func (b *Builder) Warnings() []results.Warning {
	var warnings []results.Warning
	warn := func(code results.WarningCode, format string, args ...any) {
		w := results.Warning{Code: code, Text: fmt.Sprintf(format, args...)}
		if !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	baseline := b.Trees[0]
	for _, t := range b.Trees {
		if t.hidesRequestOf(baseline) {
			warn(WarnToolchainHidden, "The go.mod of %s asks for %s and that of %s for %s, but with GOTOOLCHAIN=%s both are built with %s. "+
				"To compare the releases, give each side its own GOTOOLCHAIN.",
				baseline.Name, baseline.moduleRequest(), t.Name, t.moduleRequest(), t.vars["GOTOOLCHAIN"], t.release())
		}
		if len(t.files.Borrowed) > 0 {
			warn(WarnIgnoredSource, "Git ignores some source, such as %s, so every side has the working tree's and no change in it shows.",
				t.files.Borrowed[0])
		}
		for _, path := range t.files.MissingSubmodules {
			warn(WarnMissingSubmodule, "This clone lacks the submodule %s, so %s is built without it.", path, t.Name)
		}
	}
	return warnings
}

// hidesRequestOf reports whether two sides' modules ask for different releases,
// and get the same one without the user having chosen it for either side.
func (t *Tree) hidesRequestOf(other *Tree) bool {
	for _, tree := range []*Tree{t, other} {
		if _, chosen := lookUpVariable(tree.Env, "GOTOOLCHAIN"); chosen || tree.moduleRequest() == "" {
			return false
		}
	}
	return t.moduleRequest() != other.moduleRequest() && t.release() == other.release()
}
