package compile

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/abbench/abbench/runner/internal/worker/inject"
)

// An Overlay maps paths to the contents that a build sees there. Nil hides a file.
type Overlay map[string][]byte

// An overlayIndex is the file that the go command's -overlay flag names.
type overlayIndex struct{ Replace map[string]string }

// readOverlay reads the user's overlay, whose paths are relative to dir. place
// says where a side has each of the user's files.
func readOverlay(path, dir string, place func(string) string) (Overlay, error) {
	data, err := os.ReadFile(absolute(dir, path))
	if err != nil {
		return nil, err
	}
	var index overlayIndex
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	overlay := Overlay{}
	for replaced, replacement := range index.Replace {
		var content []byte
		if replacement != "" {
			content, err = os.ReadFile(absolute(dir, replacement))
		}
		if err != nil {
			return nil, err
		}
		overlay[place(absolute(dir, replaced))] = content
	}
	return overlay, nil
}

// readFile returns a file as a build with the overlay sees it.
func (o Overlay) readFile(path string) ([]byte, error) {
	content, replaced := o[path]
	switch {
	case !replaced:
		return os.ReadFile(path)
	case content == nil:
		return nil, &os.PathError{Op: "open", Path: path, Err: os.ErrNotExist}
	}
	return content, nil
}

// write stores the overlay in dir, and returns the path of its index. Each file
// keeps its name, which is what error messages show.
func (o Overlay) write(dir string) (string, error) {
	index := overlayIndex{Replace: map[string]string{}}
	for path, content := range o {
		if content == nil {
			index.Replace[path] = ""
			continue
		}
		stored := filepath.Join(dir, strconv.Itoa(len(index.Replace)), filepath.Base(path))
		if err := writeFile(stored, content); err != nil {
			return "", err
		}
		index.Replace[path] = stored
	}
	data, err := json.Marshal(index)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, writeFile(path, data)
}

// withWorker returns the overlay with the changes to GOROOT that make a test
// binary a worker. Where it already replaces a file, they are made to its version.
func (o Overlay) withWorker(w *workspace, goroot string) (Overlay, error) {
	changes, err := inject.Overlay(goroot)
	if err != nil {
		return nil, err
	}
	for path := range changes {
		if _, both := o[path]; both {
			changes, err = o.injectInCopy(w, goroot, changes)
			break
		}
	}
	merged := Overlay{}
	maps.Copy(merged, o)
	maps.Copy(merged, changes)
	return merged, err
}

// injectInCopy makes the changes again, in a stand-in for GOROOT that has the
// overlay's version of the changed files.
func (o Overlay) injectInCopy(w *workspace, goroot string, changes Overlay) (Overlay, error) {
	standIn, err := w.folder("goroot")
	if err != nil {
		return nil, err
	}
	needed := []string{filepath.Join(goroot, "VERSION")}
	for path := range changes {
		siblings, _ := os.ReadDir(filepath.Dir(path)) // a change may add the folder
		for _, sibling := range siblings {
			needed = append(needed, filepath.Join(filepath.Dir(path), sibling.Name()))
		}
	}
	slices.Sort(needed)
	for _, path := range slices.Compact(needed) {
		content, err := o.readFile(path)
		if err != nil {
			continue // it is a folder, or hidden
		}
		if err := writeFile(standIn+path[len(goroot):], content); err != nil {
			return nil, err
		}
	}
	inStandIn, err := inject.Overlay(standIn)
	moved := Overlay{}
	for path, content := range inStandIn {
		moved[goroot+path[len(standIn):]] = content
	}
	return moved, err
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
