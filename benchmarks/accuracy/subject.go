package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed testdata/cases.txtar
var cases []byte

const testBinary = "cases.test"

// A subject is a repository with known answers, built for both methods.
type subject struct {
	repo, abbench string
	sides         [2]string // folders that hold a revision and its test binary
	truth         map[string]float64
}

func prepare(work string) (s subject, err error) {
	s.repo, s.abbench = *repo, filepath.Join(work, "abbench.exe")
	table := *answers
	if s.repo == "" {
		s.repo, table = filepath.Join(work, "cases"), filepath.Join(work, "cases", "answers.tsv")
		if err := writeCases(s.repo); err != nil {
			return s, err
		}
	}
	if s.truth, err = readAnswers(table); err != nil {
		return s, err
	}
	steps := [][]string{{"go", "build", "-o", s.abbench, "github.com/abbench/abbench/cmd/abbench"}}
	for side, tag := range []string{"base", "head"} {
		s.sides[side] = filepath.Join(work, tag)
		steps = append(steps, []string{"git", "clone", "--branch", tag, "--", s.repo, s.sides[side]},
			[]string{"go", "test", "-C", s.sides[side], "-c", "-o", testBinary})
	}
	return s, each("", steps...)
}

func each(dir string, commands ...[]string) error {
	for _, c := range commands {
		if _, err := command(dir, c[0], c[1:]...); err != nil {
			return err
		}
	}
	return nil
}

func writeCases(dir string) error {
	var base, head txtar.Archive
	for _, f := range txtar.Parse(cases).Files {
		if name, ok := strings.CutPrefix(f.Name, "head/"); ok {
			head.Files = append(head.Files, txtar.File{Name: name, Data: f.Data})
		} else {
			base.Files = append(base.Files, f)
		}
	}
	commit := func(tag string, files *txtar.Archive) error {
		for _, f := range files.Files {
			_ = os.Remove(filepath.Join(dir, f.Name)) // Write refuses a file that is left
		}
		if err := txtar.Write(files, dir); err != nil {
			return err
		}
		return each(dir, []string{"git", "init"}, []string{"git", "add", "."},
			[]string{"git", "-c", "user.name=abbench", "-c", "user.email=abbench@example.com", "commit", "-m", tag}, []string{"git", "tag", tag})
	}
	if err := commit("base", &base); err != nil {
		return err
	}
	return commit("head", &head)
}

// readAnswers reads a heading, then lines of a name and a ratio.
func readAnswers(path string) (map[string]float64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	truth := map[string]float64{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		name, ratio, _ := strings.Cut(line, "\t")
		if truth[name], err = strconv.ParseFloat(strings.TrimSpace(ratio), 64); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return truth, nil
}
