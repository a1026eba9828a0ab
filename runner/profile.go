package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"time"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/internal/measure"
)

const (
	// profilingTime is shared out among the cells.
	profilingTime = 20 * time.Second
	// shortestProfile gives 50 samples, at the runtime's 100 a second.
	shortestProfile = 500 * time.Millisecond
	// longestProfile is enough for the functions that matter to stand out.
	longestProfile = 2 * time.Second
	// longestFileLabel is how much of a variant's name goes into a file's.
	longestFileLabel = 40
)

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// A Profile is the CPU profiles of one cell.
type Profile struct {
	Cell string
	// Paths are by variant, so the baseline's is first.
	Paths []string
}

// String names the cell, and gives the shell commands that set each variant's profile
// against the baseline's, or that open the only one.
func (p Profile) String() string {
	text := "profiles of " + human.Text(p.Cell) + ":\n"
	if len(p.Paths) == 1 {
		return text + "  go tool pprof " + quote(p.Paths[0]) + "\n"
	}
	for _, path := range p.Paths[1:] {
		text += "  go tool pprof -diff_base " + quote(p.Paths[0]) + " " + quote(path) + "\n"
	}
	return text
}

// profile writes the profiles of every row that was measured. One row's failure
// does not stop the others.
func (j *job) profile(ctx context.Context, rows []measure.Row) ([]Profile, error) {
	length := min(max(profilingTime/time.Duration(max(1, len(rows))), shortestProfile), longestProfile)
	var profiles []Profile
	var faults []error
	for i, row := range rows {
		if row.Failure != "" || len(row.Replicates) == 0 {
			continue
		}
		j.announce("profiling " + row.Name)
		p, err := j.profileRow(ctx, i+1, row, length)
		switch {
		case ctx.Err() != nil:
			return profiles, ctx.Err()
		case err != nil:
			faults = append(faults, fmt.Errorf("profiling %s: %w", row.Name, err))
		default:
			profiles = append(profiles, p)
		}
	}
	return profiles, errors.Join(faults...)
}

func (j *job) profileRow(ctx context.Context, number int, row measure.Row, length time.Duration) (Profile, error) {
	// A worker runs in its package's folder, so it needs whole paths.
	folder, err := filepath.Abs(j.path(j.ProfileDir))
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Cell: j.secrets.Name(row.Name)}
	var absolute []string
	for v, variant := range row.Variants {
		label := unfitForFileName.ReplaceAllString(human.Clip(j.secrets.Name(variant), longestFileLabel), "-")
		name := fmt.Sprintf("cell%d-%d-%s.pprof", number, v+1, label)
		p.Paths = append(p.Paths, filepath.Join(j.ProfileDir, name))
		absolute = append(absolute, filepath.Join(folder, name))
	}
	return p, measure.Profile(ctx, j.measuring(0, 0), row, absolute, length)
}
