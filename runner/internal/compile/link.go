package compile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abbench/abbench/runner/internal/tool"
)

// A linkCommand is how the go command ran the linker.
type linkCommand struct {
	// tool is the linker, or the program that -toolexec names.
	tool tool.Tool
	// args are all but the last, which is mainArchive.
	args        []string
	mainArchive string
	// importConfig holds the lines of the -importcfg file, which lists the other archives.
	importConfig []string
}

// Each line of `go build -x` is some variables and then some words. A word that
// needs quotes has Go's, not the shell's.
const goQuoted = `"(?:[^"\\]|\\.)*"`

var (
	loggedVariable = regexp.MustCompile(`^(\w+)=('[^']*'|` + goQuoted + `) `)
	loggedWord     = regexp.MustCompile(goQuoted + `|[^ ]+`)
	loggedWork     = regexp.MustCompile(`(?m)^WORK=(.*)$`)
	loggedLink     = regexp.MustCompile(`(?m)^.* -o .* -importcfg .*importcfg\.link"? .*$`)
)

// splitLogged reads one line of `go build -x`.
func splitLogged(line string) (env, words []string) {
	for {
		m := loggedVariable.FindStringSubmatch(line)
		if m == nil {
			break
		}
		env = append(env, m[1]+"="+unquoteLogged(m[2]))
		line = line[len(m[0]):]
	}
	for _, word := range loggedWord.FindAllString(line, -1) {
		if strings.HasPrefix(word, `"`) {
			word = unquoteLogged(word)
		}
		words = append(words, word)
	}
	return env, words
}

func unquoteLogged(quoted string) string {
	if text, err := strconv.Unquote(quoted); err == nil && quoted[0] == '"' {
		return text
	}
	return quoted[1 : len(quoted)-1]
}

// findLinkCommand reads the output of `go test -c -x -work`.
func (t *Tree) findLinkCommand(log string, p Package) (linkCommand, error) {
	work := loggedWork.FindStringSubmatch(log)
	line := loggedLink.FindString(log)
	if work == nil || line == "" {
		return linkCommand{}, errors.New("the go command linked no test binary")
	}
	inWork := func(path string) string { return strings.Replace(path, "$WORK", work[1], 1) }
	ownEnv, words := splitLogged(line)
	config, err := os.ReadFile(inWork(words[slices.Index(words, "-importcfg")+1]))
	if err != nil {
		return linkCommand{}, err
	}
	// The go command gives its tools all that `go env` prints.
	var env []string
	for name, value := range t.vars {
		env = append(env, name+"="+value)
	}
	env = slices.Concat(env, t.command.Env, ownEnv, []string{"TOOLEXEC_IMPORTPATH=" + p.ImportPath + ".test"})
	last := len(words) - 1
	return linkCommand{
		tool:         tool.Tool{Path: words[0], Dir: t.command.Dir, Env: env},
		args:         words[1:last],
		mainArchive:  inWork(words[last]),
		importConfig: strings.Split(string(config), "\n"),
	}, nil
}

// archives returns the path of each package's archive, by import path.
func (c linkCommand) archives() map[string]string {
	archives := map[string]string{}
	for _, line := range c.importConfig {
		if entry, ok := strings.CutPrefix(line, "packagefile "); ok {
			importPath, archive, _ := strings.Cut(entry, "=")
			archives[importPath] = archive
		}
	}
	return archives
}

// functionAlignment returns the value of the linker's -funcalign, or 0.
func (c linkCommand) functionAlignment() int {
	alignment := 0
	for i, arg := range c.args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if name != "funcalign" {
			continue
		}
		if !joined && i+1 < len(c.args) {
			value = c.args[i+1]
		}
		n, _ := strconv.ParseInt(value, 0, 0) // the linker has accepted it
		alignment = int(n)
	}
	return alignment
}

// fewCollections spares the linker most of its garbage collection. What it
// allocates is nearly all live until it exits.
const fewCollections = "GOGC=1000"

// run links a program, with other archives for some packages. It uses dir for
// its own files.
func (c linkCommand) run(ctx context.Context, output, dir string, archives map[string]string) error {
	// The last line for a package holds.
	config := slices.Clone(c.importConfig)
	for importPath, archive := range archives {
		config = append(config, "packagefile "+importPath+"="+archive)
	}
	configPath := filepath.Join(dir, "importcfg.link")
	if err := writeFile(configPath, []byte(strings.Join(config, "\n")+"\n")); err != nil {
		return err
	}
	args := slices.Clone(c.args)
	configAt := slices.Index(args, "-importcfg") + 1
	args[configAt] = configPath
	args[configAt-2] = output // the go command writes -o just before
	linker := c.tool
	linker.Env = slices.Concat(linker.Env, []string{fewCollections})
	// Leaving out DWARF halves the time.
	_, err := linker.Output(ctx, append(args, "-w", c.mainArchive)...)
	return err
}
