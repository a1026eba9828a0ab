package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// prelude gives a script a git that needs no configuration.
const prelude = `git() { command git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always -c commit.gpgsign=false -c init.defaultBranch=main "$@"; }
commit() { git init -q && git add -A && git commit -qm "$1" && git tag "$1"; }
mkdir repo && cd repo
`

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// repositoryFrom runs a script in an empty folder, and opens the one that it ends in.
func repositoryFrom(t *testing.T, script string) *Repository {
	t.Helper()
	top := t.TempDir()
	cmd := exec.Command("sh", "-ec", prelude+script+"\npwd >"+filepath.Join(top, "end"))
	cmd.Dir = top
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	r, err := Open(t.Context(), strings.TrimSpace(contents(filepath.Join(top, "end"))))
	noError(t, err)
	return r
}

func exportBase(t *testing.T, r *Repository, whole bool) *Tree {
	t.Helper()
	revision, err := r.Resolve(t.Context(), "base")
	noError(t, err)
	tree, err := r.Export(t.Context(), revision, Export{Folder: t.TempDir(), Whole: whole})
	noError(t, err)
	return tree
}

// contents returns "(none)" for a file that cannot be read.
func contents(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return "(none)"
	}
	return string(data)
}

func wantFiles(t *testing.T, root string, want map[string]string) {
	t.Helper()
	for name, text := range want {
		if got := contents(filepath.Join(root, name)); got != text {
			t.Errorf("%s: got %q, want %q", name, got, text)
		}
	}
}

func TestRanges(t *testing.T) {
	r := repositoryFrom(t, `echo 1 >f; commit fork; echo 2 >f; commit trunk; git checkout -q fork; echo 3 >f; commit topic`)
	commit := func(name string) string {
		revision, err := r.Resolve(t.Context(), name)
		noError(t, err)
		return revision.Commit
	}
	for text, want := range map[string]struct {
		base, head  string
		workingTree bool
	}{
		"trunk":         {"trunk", "topic", true},
		"fork..trunk":   {"fork", "trunk", false},
		"trunk...topic": {"fork", "topic", false},
		"trunk...":      {"fork", "topic", true},
		"HEAD^1..HEAD":  {"fork", "topic", false},
	} {
		base, head, err := r.ResolveRange(t.Context(), text)
		if err != nil || base.Commit != commit(want.base) || head.Commit != commit(want.head) || head.WorkingTree != want.workingTree {
			t.Errorf("%s: got %v, %v, %v", text, base, head, err)
		}
	}
	for _, word := range []string{".", "./...", "f", "^trunk", "--all", "fork..trunk", "trunk:f"} {
		if r.IsRevision(t.Context(), word) {
			t.Errorf("%q passes for a revision", word)
		}
	}
}

func TestMissingRevisionsAreExplained(t *testing.T) {
	const history = `echo 1 >f; commit one; git branch other; echo 2 >f; commit two; `
	full := repositoryFrom(t, history+`git clone -q . ../clone; cd ../clone`)
	shallow := repositoryFrom(t, history+`git clone -q --depth=1 --no-single-branch "file://$PWD" ../clone; cd ../clone`)
	for _, c := range []struct {
		repository *Repository
		text, want string
	}{
		{full, "mian", `did you mean "main"?`},
		{full, "other", `did you mean "origin/other"?`},
		{full, "HEAD~5", "HEAD has no such ancestor"},
		{full, "..HEAD", "names no base"},
		{shallow, "HEAD^1..HEAD", "shallow clone, of depth 1"},
		{shallow, "v1.0.0", "shallow clone, of depth 1"},
		{shallow, "origin/other...HEAD", "no commit in common. This is a shallow clone"},
	} {
		if _, _, err := c.repository.ResolveRange(t.Context(), c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestARevisionHasItsOwnAttributes(t *testing.T) {
	r := repositoryFrom(t, `echo 'old eol=crlf' >.gitattributes; echo a >old; mkdir d; echo b >d/new; commit base
echo 'new eol=crlf' >.gitattributes; cp .gitattributes d`)
	wantFiles(t, exportBase(t, r, false).Root, map[string]string{"old": "a\r\n", "d/new": "b\n"})
}

func TestAFileThatHasLeftLFSIsNoPointer(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("no git-lfs")
	}
	r := repositoryFrom(t, `git init -q; git lfs install --local; git lfs track data; echo large >data; commit base
git rm -q .gitattributes; git add --renormalize .; commit head`)
	wantFiles(t, exportBase(t, r, false).Root, map[string]string{"data": "large\n"})
}

func TestAPartialSparseCloneFetchesOnlyWhatItNeedsAndAtOnce(t *testing.T) {
	r := repositoryFrom(t, `mkdir near far; for i in 1 2 3 4 5; do echo near $i >near/$i; echo far $i >far/$i; done; commit base
for i in 1 2 3 4 5; do echo edited $i >near/$i; done; commit head
git config uploadpack.allowFilter true
git clone -q --filter=blob:none --sparse "file://$PWD" ../clone; cd ../clone; git sparse-checkout set --sparse-index near`)
	fetches := func() int {
		packs, _ := filepath.Glob(filepath.Join(r.Root, ".git/objects/pack/*.pack"))
		return len(packs)
	}
	before := fetches()
	wantFiles(t, exportBase(t, r, false).Root, map[string]string{"near/5": "near 5\n", "far/1": "(none)"})
	wantFiles(t, exportBase(t, r, true).Root, map[string]string{"near/5": "near 5\n", "far/1": "far 1\n"})
	if n := fetches() - before; n != 2 || !r.IsSparse(t.Context()) {
		t.Errorf("%d fetches for two exports", n)
	}
}

const withSubmodule = `mkdir ../library; (cd ../library; echo 1 >f; commit one)
git init -q; git submodule -q add ../library old; commit base
`

func TestSubmodulesAreFoundWhereverTheyAreNow(t *testing.T) {
	for name, change := range map[string]string{
		"edited":      `echo 2 >old/f`,
		"moved":       `git mv old new`,
		"removed":     `git rm -q old`,
		"added again": `git rm -q old; rm -rf .git/modules/old; git submodule -q add ../library new`,
	} {
		t.Run(name, func(t *testing.T) {
			tree := exportBase(t, repositoryFrom(t, withSubmodule+change), false)
			wantFiles(t, tree.Root, map[string]string{"old/f": "1\n"})
		})
	}
	t.Run("never cloned", func(t *testing.T) {
		r := repositoryFrom(t, withSubmodule+`git rm -q old; commit head; git clone -q . ../clone; cd ../clone`)
		if got := exportBase(t, r, false).MissingSubmodules; !slices.Equal(got, []string{"old"}) {
			t.Errorf("missing: %q", got)
		}
	})
}

func TestAHooksVariablesAreIgnored(t *testing.T) {
	root := repositoryFrom(t, withSubmodule).Root
	t.Setenv("GIT_DIR", filepath.Join(root, ".git"))
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	noError(t, os.Mkdir(filepath.Join(root, "below"), 0o777))
	r, err := Open(t.Context(), filepath.Join(root, "below"))
	noError(t, err)
	wantFiles(t, exportBase(t, r, false).Root, map[string]string{"old/f": "1\n"})
	if _, set := os.LookupEnv("GIT_DIR"); set {
		t.Error("children would inherit GIT_DIR")
	}
}

func TestTestdataBecomesHeads(t *testing.T) {
	r := repositoryFrom(t, `mkdir -p testdata/code testdata/wasFolder gone/testdata ../outside; echo big >.gitignore
for f in old edited wasFile wasFolder/f code/p.go ../gone/testdata/f ../../outside/f; do echo base >testdata/$f; done
ln -s "$PWD/../outside" testdata/wasLink; commit base
rm -r gone/testdata; cd testdata; rm -r old wasFile wasFolder wasLink; mkdir -p wasFile wasLink big ../new/testdata
for f in new edited wasFile/f wasFolder wasLink/f big/f code/p.go ../new/testdata/f; do echo head >$f; done
ln -s new link; cd ..`)
	tree := exportBase(t, r, false)
	noError(t, tree.TakeTestdata(&Tree{Root: r.Root}, []string{filepath.Join(tree.Root, "testdata/code/p.go")}, nil))
	want := map[string]string{"old": "(none)", "../gone/testdata/f": "(none)", "code/p.go": "base\n"}
	for _, name := range []string{"new", "edited", "wasFile/f", "wasFolder", "wasLink/f", "big/f", "link", "../new/testdata/f"} {
		want[name] = "head\n"
	}
	wantFiles(t, filepath.Join(tree.Root, "testdata"), want)
	wantFiles(t, r.Root, map[string]string{"../outside/f": "base\n", "testdata/big/f": "head\n"})
}
