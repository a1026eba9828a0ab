package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"time"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner"
)

// measure adds the cells to the record, then profiles them if that was asked for.
func (l *lab) measure(cells []*runner.Cell) error {
	if err := l.Add(l.cmd.Context(), cells, l.allowed); err != nil || !l.profile {
		return err
	}
	l.measured = true
	// At 100 samples a second, less than the shortest would show little.
	const shortest, longest, inAll = 500 * time.Millisecond, 2 * time.Second, 20 * time.Second
	length := min(max(inAll/time.Duration(max(1, len(cells))), shortest), longest)
	for i, c := range cells {
		if c.Failure == "" {
			if err := l.profileCell(i+1, c, length); err != nil {
				return fmt.Errorf("profiling %s: %w", c.Name, err)
			}
		}
	}
	return nil
}

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (l *lab) profileCell(number int, c *runner.Cell, length time.Duration) error {
	l.progress.say("profiling " + c.Name)
	var paths, absolute []string
	for v, variant := range c.Variants {
		name := unfitForFileName.ReplaceAllString(human.Clip(variant, 40), "-")
		path := filepath.Join(l.folder.Path, fmt.Sprintf("cell%d-%d-%s.pprof", number, v+1, name))
		// A worker runs in its package's folder.
		whole, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		paths, absolute = append(paths, path), append(absolute, whole)
	}
	if err := l.Profile(l.cmd.Context(), c, absolute, length); err != nil {
		return err
	}
	for _, path := range paths[1:] {
		fmt.Fprintln(l.cmd.ErrOrStderr(), " ", shellLine("go", "tool", "pprof", "-diff_base", paths[0], path))
	}
	return nil
}
