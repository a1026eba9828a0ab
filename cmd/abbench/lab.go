package main

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/process"
)

// A lab is what one command needs to build and run workers.
type lab struct {
	runner.Session
	*options
	cmd        *cobra.Command
	args       []string
	supervisor *process.Supervisor
	progress   *progress
	// allowed is the budget, once the cells are known.
	allowed runner.Budget
	// measured reports that the record is whole, whatever goes wrong after it.
	measured bool

	workspace *build.Workspace // nil until something is built
	folder    *results.Folder  // nil unless there will be a record
}

// inLab returns a command's body, with a lab set up around it.
func (o *options) inLab(body func(*lab) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		l := &lab{
			options: o, cmd: cmd, args: args, progress: newProgress(cmd.ErrOrStderr()),
			supervisor: process.NewSupervisor(o.timeout.value, cmp.Or(o.memory.value, process.AvailableMemory()/4*3)),
		}
		defer l.close()
		seed := uint64(o.seed.value)
		if !o.seed.isSet() {
			seed = 1 + rand.Uint64N(999_999)
		}
		l.Session = runner.Session{
			Runner: &runner.Runner{
				Precision: o.precision.value, Seed: seed, CPUs: l.supervisor.CPUs(), Isolated: l.supervisor.Isolated(),
				Now: time.Now, Progress: l.announce,
			},
			Record: &results.Record{Format: results.Format, Seed: seed, Precision: o.precision.value},
		}
		return l.withReproduction(body(l))
	}
}

func (l *lab) close() {
	l.progress.close()
	l.supervisor.Close()
	if l.workspace != nil {
		l.workspace.Close()
	}
}

func (l *lab) announce(activity string) {
	if total := l.allowed.Total; total > 0 {
		l.progress.show(activity, float64(l.Spent())/float64(total), total-l.Spent())
	} else {
		l.progress.say(activity)
	}
}

// allow sets the budget for some cells: the user's, which is firm, or else the
// preferred one, or else one that suits their number.
func (l *lab) allow(cells int, users, preferred time.Duration) (err error) {
	const perCell, least, most = 3 * time.Second, 10 * time.Second, time.Minute
	usual := min(max(time.Duration(cells)*perCell, least), most)
	l.allowed, err = runner.Budget{Total: cmp.Or(users, preferred, usual), Firm: users > 0}.Fit(cells)
	return err
}

func (l *lab) openWorkspace() (err error) {
	l.workspace, err = build.NewWorkspace()
	return err
}

func (l *lab) toolchain() (*build.Toolchain, error) {
	if err := l.openWorkspace(); err != nil {
		return nil, err
	}
	return build.NewToolchain(l.cmd.Context(), l.workspace, ".", l.buildFlags(l.cmd))
}

func (l *lab) note(sentence string) { l.Record.Notes = append(l.Record.Notes, sentence) }
