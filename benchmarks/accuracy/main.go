// Accuracy measures the error of `abbench compare`.
//
//	go run ./benchmarks/accuracy                 known changes, beside go test and benchstat
//	go run ./benchmarks/accuracy -cases traps    benchmarks that try to fool abbench
//
// Where the true changes are known, abbench takes turns with many short runs of `go test
// -bench`, judged by benchstat's medians. Where they are not, whole runs of `go test -bench`
// are the truth.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"
)

var (
	runs    = flag.Int("runs", 5, "runs of each method")
	cases   = flag.String("cases", "known", "the built-in cases: known or traps")
	repo    = flag.String("repo", "", "a repository with the tags base and head, in place of the built-in cases")
	answers = flag.String("answers", "", "with -repo, a table of benchmarks and their true ratios")
	pkg     = flag.String("package", ".", "the package to time")
	oneCPU  = flag.Bool("one-cpu", false, "without answers, take the truth from go test -cpu 1")
)

const (
	// classicRounds and classicLength make a comparison that takes about as long as abbench's.
	classicRounds = 10
	classicLength = 120 * time.Millisecond
	// truthRounds is how many whole runs give the truth, by their median.
	truthRounds = 3
)

func main() {
	flag.Parse()
	work, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		log.Fatal(err)
	}
	err = measure(work)
	_ = os.RemoveAll(work) // it is only a temporary folder
	if err != nil {
		log.Fatal(err)
	}
}

func measure(work string) error {
	s, err := prepare(work)
	if err != nil {
		return err
	}
	known := s.truth != nil
	classic, ours := readings{}, readings{}
	for run := range *runs {
		if known {
			began := time.Now()
			if err := s.byGoTest(classic, classicRounds, classicLength, true); err != nil {
				return err
			}
			log.Printf("run %d: go test took %.0f s", run+1, time.Since(began).Seconds())
		}
		seconds, err := s.byAbbench(ours, filepath.Join(work, fmt.Sprint("run", run)), known || *oneCPU)
		if err != nil {
			return err
		}
		log.Printf("run %d: abbench took %.0f s", run+1, seconds)
	}
	if known {
		return tabulateErrors(os.Stdout, s.truth, classic, ours)
	}
	if err := s.byGoTest(classic, truthRounds, time.Second, *oneCPU); err != nil {
		return err
	}
	return tabulateAgreement(os.Stdout, classic, ours)
}
