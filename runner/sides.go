package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/source"
)

// A Side is one build in a comparison.
type Side struct {
	Name string
	// Revision is "" for the working tree.
	Revision string
	// Env holds VAR=value words, for the side's builds and its workers.
	Env []string
	// Flags are build flags, or test flags of the go command such as -short.
	Flags []string
}

var variableWord = regexp.MustCompile(`^[A-Za-z_]\w*=`)

// ParseSides reads texts such as "NAME: [revision] VAR=value -flag", split as a shell
// would split them. Its errors quote no value, since one may be a secret.
func ParseSides(texts []string) ([]Side, error) {
	var sides []Side
	for _, text := range texts {
		side, err := parseSide(text)
		if err != nil {
			return nil, err
		}
		sides = append(sides, side)
	}
	return sides, nil
}

func parseSide(text string) (Side, error) {
	name, rest, ok := strings.Cut(text, ":")
	side := Side{Name: strings.TrimSpace(name)}
	// If the name was forgotten, a colon in some value would make a name of what comes before it.
	isInValue := strings.Contains(name, "=") && rest != "" && !strings.HasPrefix(rest, " ")
	if !ok || side.Name == "" || isInValue {
		return Side{}, errors.New("a side starts with its name and a colon, as in --side 'v3: GOAMD64=v3'")
	}
	words, err := shellquote.Split(rest)
	if err != nil {
		return Side{}, fmt.Errorf("side %s: %w", side.Name, err)
	}
	for _, word := range compile.JoinValues(words) {
		switch {
		case strings.HasPrefix(word, "-"):
			side.Flags = append(side.Flags, word)
		case variableWord.MatchString(word):
			side.Env = append(side.Env, word)
		case side.Revision == "":
			side.Revision = word
		default:
			return Side{}, fmt.Errorf("side %s names more than one revision. Does a value with spaces lack its quotes?", side.Name)
		}
	}
	return side, nil
}

// String returns the side as [ParseSides] reads it.
func (s Side) String() string {
	words := slices.Concat(s.Env, s.Flags)
	if s.Revision != "" {
		words = slices.Insert(words, 0, s.Revision)
	}
	return strings.TrimSpace(s.Name + ": " + shellquote.Join(words...))
}

// resolveSides returns the sides to build: the revisions, then the declared sides,
// and the working tree alone if there are neither.
func resolveSides(ctx context.Context, dir string, revisions []string, declared []Side) ([]compile.Side, error) {
	if len(revisions)+len(declared) == 0 {
		return []compile.Side{{Name: "head"}}, nil
	}
	if err := checkSides(declared); err != nil {
		return nil, err
	}
	repository, err := source.Open(ctx, dir)
	needsGit := len(revisions) > 0 || slices.ContainsFunc(declared, func(s Side) bool { return s.Revision != "" })
	if err != nil && needsGit {
		return nil, err
	}
	sides, err := sidesOfRevisions(ctx, repository, revisions, len(declared) > 0)
	if err != nil {
		return nil, err
	}
	giveUniqueNames(sides, declared)
	for _, s := range declared {
		side, err := resolveSide(ctx, repository, s)
		if err != nil {
			return nil, fmt.Errorf("side %s: %w", s.Name, err)
		}
		sides = append(sides, side)
	}
	return sides, nil
}

func checkSides(sides []Side) error {
	for i, s := range sides {
		if s.Name == "" {
			return fmt.Errorf("side %d needs a name", i+1)
		}
		if slices.ContainsFunc(sides[:i], func(earlier Side) bool { return earlier.Name == s.Name }) {
			return fmt.Errorf("two sides are named %q", s.Name)
		}
	}
	return nil
}

// sidesOfRevisions makes base and head of a range, or of one revision that has
// nothing else to be compared with. Otherwise each revision is a side, named as it was typed.
func sidesOfRevisions(ctx context.Context, r *source.Repository, revisions []string, moreSides bool) ([]compile.Side, error) {
	if len(revisions) == 1 && (isRange(revisions[0]) || !moreSides) {
		base, head, err := r.ResolveRange(ctx, revisions[0])
		return []compile.Side{{Name: "base", Revision: &base}, {Name: "head", Revision: &head}}, err
	}
	var sides []compile.Side
	for _, name := range revisions {
		if isRange(name) {
			return nil, fmt.Errorf("the range %s cannot stand among other revisions: name each one by itself", name)
		}
		side, err := resolveSide(ctx, r, Side{Name: name, Revision: name})
		if err != nil {
			return nil, err
		}
		sides = append(sides, side)
	}
	return sides, nil
}

func isRange(revision string) bool { return strings.Contains(revision, "..") }

// resolveSide finds a side's commit. Outside a repository, r is nil.
func resolveSide(ctx context.Context, r *source.Repository, s Side) (compile.Side, error) {
	side := compile.Side{Name: s.Name, Env: s.Env, Flags: s.Flags}
	var revision results.Revision
	var err error
	switch {
	case r == nil:
		return side, nil
	case s.Revision == "":
		revision, err = r.WorkingTree(ctx)
	default:
		revision, err = r.Resolve(ctx, s.Revision)
	}
	side.Revision = &revision
	return side, err
}

// giveUniqueNames numbers the sides whose names are taken, as in `compare main main`.
func giveUniqueNames(sides []compile.Side, declared []Side) {
	taken := map[string]bool{}
	for _, s := range declared {
		taken[s.Name] = true
	}
	for i, s := range sides {
		name := s.Name
		for n := 2; taken[name]; n++ {
			name = s.Name + "#" + strconv.Itoa(n)
		}
		taken[name] = true
		sides[i].Name = name
	}
}

// sidesToRepeat returns the job's sides as --side would declare them.
func (j *job) sidesToRepeat() []Side {
	if len(j.Revisions) == 0 {
		return j.Sides
	}
	var sides []Side
	for _, tree := range j.builder.Trees {
		s := Side{Name: strings.ReplaceAll(tree.Name, ":", "_"), Env: tree.Env, Flags: tree.Flags}
		if r := tree.Revision; r != nil && !r.WorkingTree {
			s.Revision = r.Commit
		}
		sides = append(sides, s)
	}
	return sides
}

// sideOf returns the words that put a message about an experiment on its side.
func sideOf(e *discover.Experiment) string {
	if e.Side == "" {
		return ""
	}
	return e.Side + ": "
}
