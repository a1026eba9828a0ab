package discover

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/source"
)

const (
	// WarnDifferentFiles marks a row whose sides read files with different contents.
	WarnDifferentFiles results.WarningCode = "different_files"
	// WarnDifferentBytes marks a row whose sides give different sizes to SetBytes.
	WarnDifferentBytes results.WarningCode = "different_bytes"
)

// A digest identifies a file's contents.
type digest [sha256.Size]byte

// An inputUse is what one side's run of a benchmark took in.
type inputUse struct {
	side  string
	bytes int64
	// files holds what it read, by a name that is the same on all sides.
	files map[string]digest
	// written names the files that have changed since the benchmarks began.
	written []string
}

// An inputReader looks at the files that benchmarks opened.
type inputReader struct {
	// began is a time before any of them ran.
	began time.Time
	// volatile folders hold files that differ from run to run in any case.
	volatile []string
	digests  map[string]digest // by path
}

func newInputReader(began time.Time) *inputReader {
	r := &inputReader{began: began, digests: map[string]digest{}}
	for _, dir := range []string{os.TempDir(), "/proc", "/sys", "/dev", "/run"} {
		if resolved, err := source.RealPath(dir); err == nil {
			r.volatile = append(r.volatile, resolved)
		}
	}
	return r
}

// read leaves out folders, files that are not there, and volatile ones.
func (r *inputReader) read(tree *compile.Tree, finding Finding) inputUse {
	use := inputUse{side: tree.Name, bytes: finding.Result.Bytes, files: map[string]digest{}}
	for _, opened := range finding.Opened {
		path, err := filepath.EvalSymlinks(opened)
		if err != nil {
			continue
		}
		// A revision's own files are in a temporary folder too, and do count.
		name, own := tree.FileName(filepath.Clean(opened))
		if !own {
			name, own = tree.FileName(path)
		}
		if !own && slices.ContainsFunc(r.volatile, func(dir string) bool { return source.Within(dir, path) }) {
			continue
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		modified := info.ModTime()
		if modified.After(r.began) && !modified.After(time.Now()) {
			use.written = append(use.written, name)
		} else if sum, err := r.digestOf(path); err == nil {
			use.files[name] = sum
		}
	}
	return use
}

func (r *inputReader) digestOf(path string) (digest, error) {
	if sum, ok := r.digests[path]; ok {
		return sum, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return digest{}, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return digest{}, err
	}
	r.digests[path] = digest(hash.Sum(nil))
	return r.digests[path], nil
}

// inputWarnings says where a side's input is not that of the first.
func inputWarnings(uses []inputUse) []results.Warning {
	if len(uses) < 2 {
		return nil
	}
	first := uses[0]
	var warnings []results.Warning
	for _, other := range uses[1:] {
		names := differentFiles(first, other)
		if len(names) > 0 {
			warnings = append(warnings, results.Warning{Code: WarnDifferentFiles, Text: fmt.Sprintf(
				"The input differs between %s and %s, so the code may not be the cause of a change: they read different data in %s.",
				first.side, other.side, someOf(names))})
		}
		if other.bytes != first.bytes {
			warnings = append(warnings, results.Warning{Code: WarnDifferentBytes, Text: fmt.Sprintf(
				"An operation processes %d bytes on %s and %d on %s, by SetBytes, so they may not do the same work.",
				first.bytes, first.side, other.bytes, other.side)})
		}
	}
	return warnings
}

// differentFiles names the files whose contents one side read and the other did
// not. A file that has only been renamed is the same input, and one that either
// side wrote is no input.
func differentFiles(a, b inputUse) []string {
	unmatched := map[digest][]string{} // a's files, by contents
	isInput := func(name string) bool { return !slices.Contains(a.written, name) && !slices.Contains(b.written, name) }
	var different []string
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		sum := a.files[name]
		if isInput(name) && b.files[name] != sum {
			unmatched[sum] = append(unmatched[sum], name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		sum := b.files[name]
		switch {
		case !isInput(name) || a.files[name] == sum:
		case len(unmatched[sum]) > 0:
			unmatched[sum] = unmatched[sum][1:]
		default:
			different = append(different, name)
		}
	}
	for _, names := range unmatched {
		different = append(different, names...)
	}
	slices.Sort(different)
	return slices.Compact(different)
}

// mostFilesNamed is how many files a warning names.
const mostFilesNamed = 3

func someOf(names []string) string {
	if len(names) <= mostFilesNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostFilesNamed], ", "), len(names)-mostFilesNamed)
}
