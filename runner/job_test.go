package runner

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/measure"
	"github.com/abbench/abbench/runner/internal/redact"
	"github.com/abbench/abbench/runner/internal/spec"
	"github.com/abbench/abbench/shapes"
)

func TestBudgets(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		cells            int
		users, preferred time.Duration
		want             measure.Budget
	}{
		{1, 0, 0, measure.Budget{Target: 10 * s, Limit: measure.NoLimit}},
		{7, 0, 0, measure.Budget{Target: 21 * s, Limit: measure.NoLimit}},
		{50, 0, 0, measure.Budget{Target: 60 * s, Limit: measure.NoLimit}},
		{200, 0, 0, measure.Budget{Target: 120 * s, Limit: measure.NoLimit}},
		{5, 0, 9 * s, measure.Budget{Target: 9 * s, Limit: measure.NoLimit}},
		{20, 0, 9 * s, measure.Budget{Target: 12 * s, Limit: measure.NoLimit}},
		{20, s, 9 * s, measure.Budget{Target: s, Limit: 61 * s}},
	} {
		if got, err := budgetFor(c.cells, c.users, c.preferred); err != nil || got != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
	if _, err := budgetFor(21, s, 0); !errors.As(err, new(*BudgetError)) {
		t.Errorf("under 50 ms a cell gave %v", err)
	}
}

func TestParseSide(t *testing.T) {
	for text, want := range map[string]Side{
		"v1:":                   {Name: "v1"},
		"GOGC=400: GOGC=400":    {Name: "GOGC=400", Env: []string{"GOGC=400"}},
		"old:v1.2.0 A='b c' -x": {Name: "old", Revision: "v1.2.0", Env: []string{"A=b c"}, Flags: []string{"-x"}},
		"slow: -race GOGC=1 -gcflags 'all=-N -l' HEAD~1": {
			Name: "slow", Revision: "HEAD~1", Env: []string{"GOGC=1"}, Flags: []string{"-race", "-gcflags=all=-N -l"},
		},
	} {
		got, err := parseSide(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
		if again, err := parseSide(got.String()); err != nil || !cmp.Equal(again, want) {
			t.Errorf("%s came back from %s as %+v, %v", text, got, again, err)
		}
	}
	for _, text := range []string{"KEY=secret", ": KEY=secret", "DB=user:secret", "a: KEY='secret", "a: main KEY=top secret"} {
		if got, err := parseSide(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestRepeatedRevisionsGetTheirOwnNames(t *testing.T) {
	sides := []compile.Side{{Name: "main"}, {Name: "main"}, {Name: "fix"}}
	giveUniqueNames(sides, []Side{{Name: "fix"}})
	if got := sides[0].Name + " " + sides[1].Name + " " + sides[2].Name; got != "main main#2 fix#2" {
		t.Errorf("got %s", got)
	}
}

func TestQuotedWordsSurviveAShell(t *testing.T) {
	script := `printf '%s\0'`
	var want string
	for _, word := range []string{"plain", "", "a b", "it's", "$(false)", "`x`", "^a|b$", "~", "#01", "new\nline", "日本"} {
		script += " " + quote(word)
		want += word + "\x00"
	}
	if out, err := exec.Command("sh", "-c", script).Output(); err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}

func clearEnvironment(t *testing.T) {
	for _, name := range speedVariables {
		t.Setenv(name, "")
	}
}

func TestCommandLine(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("GOGC", "400")
	t.Setenv("GOFLAGS", "-short -ldflags=-X=p.A=one")
	got := commandLine(compareJob, Config{
		Revisions: []string{"main"}, Packages: []string{"./..."}, Sides: []Side{{Name: "b", Env: []string{"KEY=two"}}},
		BuildFlags: []string{"-tags=lab", "-race=true", "-cover"}, TestFlags: []string{"-size=5", "-key=two"},
		Filter: regexp.MustCompile("a|b"), CPUs: []int{1, 4}, Precision: 0.005, Seed: new(uint64(0)),
	}, new(redact.Secrets))
	want := `GOFLAGS='-short -ldflags=-X=p.A=REDACTED1' GOGC=400 abbench compare main ./... --side 'b: KEY=REDACTED2' ` +
		`--tags lab --race --build-flag -cover --filter a\|b --cpu 1,4 --precision 0.5% --seed 0 -- -size=5 -key=REDACTED2`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMismatchComesWithItsCommand(t *testing.T) {
	clearEnvironment(t)
	j := &job{Config: Config{Packages: []string{"."}, Budget: time.Second}, name: calibrateJob, matrixInUse: "calibrate", secrets: new(redact.Secrets)}
	e := &discover.Experiment{Experiment: spec.Experiment{Name: "Sort", Axes: []shapes.Axis{shapes.Of("n", 1, 64)}}}
	err := j.publicError(&measure.Mismatch{Experiment: e, Cell: shapes.Cell{shapes.P("n", 23)}, Seed: 9, Pool: 512, Fault: "they differ"})
	var mismatch *MismatchError
	want := `abbench check . --matrix calibrate --axis n=23 --filter ^Sort/n=23\$ --pool 512 --seed 9 --inputs 1`
	if !errors.As(err, &mismatch) || mismatch.Command != want {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsKeptOfAJobThatStops(t *testing.T) {
	j := &job{secrets: new(redact.Secrets)}
	record := results.Record{Cells: []results.Cell{{}, {}}}
	if result, err := j.finish(record, context.Canceled); result.Record != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("with no replicate, got %+v, %v", result, err)
	}
	record.Cells[1].Replicates = []results.Replicate{{}}
	result, err := j.finish(record, &BudgetError{Cells: 2})
	if result.Record == nil || !result.Record.Partial || !errors.As(err, new(*BudgetError)) {
		t.Errorf("with a replicate, got %+v, %v", result, err)
	}
}
