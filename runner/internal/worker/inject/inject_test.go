package inject

import (
	"bytes"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditsParseAndKeepEveryLineInPlace(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	overlay, err := Overlay(strings.TrimSpace(string(root)))
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range overlay {
		if _, err := parser.ParseFile(token.NewFileSet(), path, text, 0); err != nil {
			t.Error(err)
		}
		original, err := os.ReadFile(path)
		if err == nil && bytes.Count(original, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Errorf("%s has gained or lost lines", path)
		}
	}
}

func TestAnUnknownReleaseIsRefused(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "src", "runtime")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "proc.go"), []byte("package runtime\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Overlay(root); err == nil || !strings.Contains(err.Error(), "runtime/proc.go: use a newer abbench") {
		t.Errorf("got %v", err)
	}
}
