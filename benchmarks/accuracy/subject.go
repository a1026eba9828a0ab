package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed testdata/*.txtar
var builtIn embed.FS

const testBinary = "cases.test"

// A subject is a repository with two revisions, built for both methods.
type subject struct {
	repo, abbench string
	sides         [2]string // the package's folder at each revision, with its test binary
	// truth is nil if the true ratios are not known.
	truth map[string]float64
}

func prepare(work string) (subject, error) {
	s := subject{repo: *repo, abbench: filepath.Join(work, "abbench.exe")}
	table := *answers
	if s.repo == "" {
		s.repo = filepath.Join(work, "cases")
		if err := writeCases(s.repo); err != nil {
			return s, err
		}
		if *cases == "known" {
			table = filepath.Join(s.repo, "answers.tsv")
		}
	}
	if table != "" {
		var err error
		if s.truth, err = readAnswers(table); err != nil {
			return s, err
		}
	}
	steps := [][]string{{"go", "build", "-o", s.abbench, "github.com/abbench/abbench/cmd/abbench"}}
	for side, tag := range []string{"base", "head"} {
		s.sides[side] = filepath.Join(work, tag, *pkg)
		steps = append(steps, []string{"git", "clone", "--branch", tag, "--", s.repo, filepath.Join(work, tag)},
			[]string{"go", "test", "-C", s.sides[side], "-c", "-o", testBinary})
	}
	return s, each("", steps...)
}

func command(dir, name string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", cmd, err, &complaints)
	}
	return out, nil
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
	text, err := builtIn.ReadFile("testdata/" + *cases + ".txtar")
	if err != nil {
		return fmt.Errorf("there are no cases named %q", *cases)
	}
	var base, head txtar.Archive
	for _, f := range txtar.Parse(text).Files {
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
