package runner

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/redact"
)

// noteSecrets learns every value that the user gave, before anything can repeat one.
func (j *job) noteSecrets() {
	j.command()
	j.secrets.Publish(slices.Concat(j.Revisions, j.Packages)...)
	for _, s := range j.Sides {
		j.secrets.Publish(s.Name, s.Revision)
	}
}

// checkLinkerQuotes refuses `-ldflags -X NAME=VALUE`. The value may be a secret, and
// would be quoted in an error as a revision or a package.
func (j *job) checkLinkerQuotes() error {
	flags := j.BuildFlags
	for _, s := range j.Sides {
		flags = slices.Concat(flags, s.Flags)
	}
	if slices.Contains(flags, "-ldflags=-X") {
		return errors.New("the value of -ldflags lacks its quotes: write -ldflags '-X NAME=VALUE'")
	}
	return nil
}

// noteSecretsOf learns what only the go command knows of a side, such as the
// GOFLAGS that `go env -w` has set.
func (j *job) noteSecretsOf(tree *compile.Tree) {
	j.secrets.Flags(tree.AllFlags())
	j.secrets.Publish(tree.Name)
	if r := tree.Revision; r != nil {
		j.secrets.Publish(r.Commit)
	}
	for _, p := range tree.Named {
		j.secrets.Publish(p.ImportPath)
	}
}

// redact takes secrets and the user's folders out of a record.
func (j *job) redact(r *results.Record) {
	j.secrets.Publish(r.Toolchain.Go)
	j.redactSettings(r.Toolchain.Settings)
	for i := range r.Sides {
		s := &r.Sides[i]
		j.secrets.Publish(s.Toolchain.Go)
		s.Env = j.secrets.Variables(s.Env)
		s.Flags = j.secrets.Flags(s.Flags)
		j.redactSettings(s.Toolchain.Settings)
	}

	// These fields may quote a worker or a tool.
	j.redactWarnings(r.Warnings)
	for i := range r.Cells {
		r.Cells[i].Failure = j.secrets.Output(r.Cells[i].Failure)
		j.redactWarnings(r.Cells[i].Warnings)
	}
	for i := range r.Unpaired {
		r.Unpaired[i].Reason = j.secrets.Output(r.Unpaired[i].Reason)
	}

	paths := j.privatePaths()
	r.Redact(func(text string) string { return paths.Hide(j.secrets.Name(text)) })
}

func (j *job) redactSettings(settings map[string]string) {
	for name, value := range settings {
		if strings.HasPrefix(name, "-") {
			settings[name] = j.secrets.Flag(name, value)
		} else {
			settings[name] = j.secrets.Variable(name, value)
		}
	}
}

func (j *job) redactWarnings(warnings []results.Warning) {
	for i := range warnings {
		warnings[i].Text = j.secrets.Output(warnings[i].Text)
	}
}

func (j *job) privatePaths() redact.Paths {
	var paths redact.Paths
	// A folder that is unknown is not in the record either.
	paths.Work, _ = filepath.Abs(j.Dir)
	paths.Home, _ = os.UserHomeDir()
	if j.builder != nil {
		paths.Temporary = j.builder.Folders()
	}
	return paths
}
