package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// TakeTestdata makes the tree's testdata folders copies of head's, so that head's
// benchmarks find the same inputs in both: no file more, none less, and with the
// same permissions. The tree must be an export.
//
// compiled holds the paths that the tree's own build reads. They are code under
// test, and stay. The folders in skipped are no part of head.
func (t *Tree) TakeTestdata(head *Tree, compiled, skipped []string) error {
	m := mirror{kept: map[string]bool{}, skipped: skipped}
	for _, file := range compiled {
		for path := file; Within(t.Root, path) && !m.kept[path]; path = filepath.Dir(path) {
			m.kept[path] = true
		}
	}
	return m.search(t.Root, head.Root)
}

// A mirror copies testdata folders. It never writes through a link, because the
// links in a tree lead to the user's own files.
type mirror struct {
	// kept holds the compiled files and their folders.
	kept    map[string]bool
	skipped []string
}

// search looks for testdata in and below a folder.
func (m mirror) search(to, from string) error {
	if !isFolderOrFree(to) || slices.Contains(m.skipped, from) {
		return nil
	}
	if err := m.copy(filepath.Join(to, "testdata"), filepath.Join(from, "testdata")); err != nil {
		return err
	}
	entries, _ := os.ReadDir(from) // what cannot be read is of no use to head either
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() || name == ".git" || name == "testdata" {
			continue
		}
		if err := m.search(filepath.Join(to, name), filepath.Join(from, name)); err != nil {
			return err
		}
	}
	return nil
}

// copy makes to like from, which may be a file, a link, a folder or nothing.
func (m mirror) copy(to, from string) error {
	if sameFile(to, from) {
		return nil // git ignores it, and it has been lent
	}
	if m.kept[to] && !isFolder(to) {
		return nil
	}
	bothFolders := isFolder(to) && isFolder(from)
	if !m.kept[to] && !bothFolders {
		if err := os.RemoveAll(to); err != nil {
			return err
		}
	}
	switch {
	case m.kept[to] || isFolder(from):
		return m.copyFolder(to, from)
	case exists(from):
		return copyEntry(to, from)
	}
	return nil
}

func (m mirror) copyFolder(to, from string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	names := slices.Concat(namesIn(to), namesIn(from))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name == ".git" {
			continue // it ties a submodule to the user's repository
		}
		if err := m.copy(filepath.Join(to, name), filepath.Join(from, name)); err != nil {
			return err
		}
	}
	return nil
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // it may not exist
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// isFolder is false for a link to a folder.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeDir
}

func isFolderOrFree(path string) bool { return isFolder(path) || !exists(path) }
