package report

import (
	"go/version"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// commitDigits is how much of a commit's hash is shown.
const commitDigits = 12

// addSides says what each side of a comparison is, and what sets them apart.
func addSides(p page, sides []results.Side) {
	if len(sides) < 2 {
		return
	}
	p.heading("Sides")
	p.list(mapped(sides, func(s results.Side) string { return s.Name + ": " + describeSide(s, sides) + "." }))
	p.paragraph(differences(sides))
}

// describeSide leaves to the method the toolchain that all sides share.
func describeSide(s results.Side, all []results.Side) string {
	settings := slices.Concat(s.Env, s.Flags)
	for _, name := range differingSettings(all) {
		value, ok := s.Toolchain.Settings[name]
		// The toolchain may spell a value otherwise, as it does a profile's path.
		isGiven := slices.ContainsFunc(settings, func(word string) bool { return word == name || strings.HasPrefix(word, name+"=") })
		if ok && !isGiven {
			settings = append(settings, name+"="+value)
		}
	}
	pgo := map[results.PGO]string{results.PGOApplied: "PGO took effect", results.PGONoEffect: "PGO had no effect"}[s.PGO]
	revision := strings.TrimPrefix(revisionOf(s), s.Name+" at ") // the side's name comes before it
	return human.Join("; ", revision, strings.Join(mapped(settings, quoteValue), " "), releaseOf(s, all), pgo)
}

// quoteValue keeps a value with spaces, as in -gcflags='-N -l', from reading as two settings.
func quoteValue(setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	if !strings.Contains(value, " ") {
		return setting
	}
	return name + "=" + shellquote.Join(value)
}

// releaseOf says which Go built a side, unless all ask for the same one and got one.
func releaseOf(s results.Side, all []results.Side) string {
	asksForOwn := differ(all, func(s results.Side) string { return s.RequestedGo }) ||
		slices.ContainsFunc(s.Env, func(word string) bool { return strings.HasPrefix(word, "GOTOOLCHAIN=") })
	if s.Toolchain.Go == "" || !asksForOwn && !differ(all, goRelease) {
		return ""
	}
	built := "built by " + s.Toolchain.Go
	switch {
	case s.RequestedGo == "":
		return built
	case isRelease(s.Toolchain.Go, s.RequestedGo):
		return built + ", as requested"
	case version.Compare(s.Toolchain.Go, s.RequestedGo) > 0:
		return built + ", which is newer than the " + s.RequestedGo + " that it asks for"
	}
	return built + ", although it asks for " + s.RequestedGo
}

func revisionOf(s results.Side) string {
	if s.Revision == nil {
		return "the working tree"
	}
	r := *s.Revision
	commit := r.Commit[:min(len(r.Commit), commitDigits)]
	switch {
	case r.WorkingTree:
		return human.Join(" on ", "the working tree", commit)
	case commit == "" || r.Name != "" && strings.HasPrefix(r.Commit, r.Name):
		return r.Name
	}
	return human.Join(" at ", r.Name, commit)
}

func goRelease(s results.Side) string { return s.Toolchain.Go }

// sourceOf identifies a side's code, whatever name the user gave its revision.
func sourceOf(s results.Side) string {
	if s.Revision == nil || s.Revision.WorkingTree {
		return ""
	}
	return s.Revision.Commit
}

// commitOf returns the commit that a side is, or that its working tree is on.
func commitOf(s results.Side) string {
	if s.Revision == nil {
		return ""
	}
	return s.Revision.Commit
}

func differ(sides []results.Side, property func(results.Side) string) bool {
	return len(distinct(mapped(sides, property))) > 1
}

// differingSettings returns the names of the toolchain's settings that are not the same
// on all sides, in order.
func differingSettings(sides []results.Side) []string {
	names := slices.Concat(mapped(sides, func(s results.Side) []string { return slices.Collect(maps.Keys(s.Toolchain.Settings)) })...)
	slices.Sort(names)
	return filtered(slices.Compact(names), func(name string) bool {
		return differ(sides, func(s results.Side) string { return s.Toolchain.Settings[name] })
	})
}

// differences says in a sentence what is not the same on all sides.
func differences(sides []results.Side) string {
	var found []string
	check := func(name string, property func(results.Side) string) {
		if differ(sides, property) {
			found = append(found, name)
		}
	}
	if differ(sides, commitOf) {
		check("revision", sourceOf)
	} else {
		check("uncommitted changes (if any)", sourceOf)
	}
	check("variables", func(s results.Side) string { return strings.Join(slices.Sorted(slices.Values(s.Env)), "\x00") })
	check("flags", func(s results.Side) string { return strings.Join(s.Flags, "\x00") })
	hasOwn := slices.ContainsFunc(sides, func(s results.Side) bool { return len(s.Env)+len(s.Flags) > 0 })
	if !hasOwn && len(differingSettings(sides)) > 0 {
		found = append(found, "build settings")
	}
	check("Go release", goRelease)
	check("PGO", func(s results.Side) string { return strconv.FormatBool(s.PGO == results.PGOApplied) })
	switch {
	case len(found) > 0:
		return "The sides differ in " + human.List(found) + "."
	case hasOwn:
		return "Nothing differs between the sides, unless it is a value that the record leaves out because it may be secret."
	}
	return "Nothing differs between the sides, so any change is the error of the measurement."
}

// isRelease reports whether a toolchain is the requested release. A language version,
// such as go1.26, asks for any of its releases.
func isRelease(toolchain, requested string) bool {
	toolchain, _, _ = strings.Cut(toolchain, " ") // its experiments may follow
	return version.Compare(toolchain, requested) == 0 || version.Lang(toolchain) == requested
}
