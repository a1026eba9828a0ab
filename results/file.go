package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encode writes the record as JSON.
func (r *Record) Encode(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetIndent("", " ")
	return e.Encode(toStored(*r))
}

// Load reads a record from its file, or from its run's folder.
func Load(path string) (*Record, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func decode(data []byte) (*Record, error) {
	// Editors and PowerShell's ">" add byte-order marks.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	// A newer format may give any other field another type.
	var header struct {
		Format int `json:"format"`
	}
	var syntax *json.SyntaxError
	err = json.Unmarshal(data, &header)
	switch {
	case errors.As(err, &syntax) && syntax.Offset >= int64(len(data)):
		return nil, errors.New("the file is empty or cut short")
	case err != nil:
		return nil, fmt.Errorf("not an abbench record: %w", err)
	case header.Format < 1:
		return nil, errors.New(`not an abbench record: it has no "format"`)
	case header.Format > Format:
		return nil, fmt.Errorf("the record has format %d, and this abbench reads up to %d: use a newer abbench", header.Format, Format)
	}
	var stored storedRecord
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("the record is damaged: %w", err)
	}
	r := fromStored(stored)
	if err := r.validate(); err != nil {
		return nil, fmt.Errorf("the record is damaged: %w", err)
	}
	r.migrate()
	return &r, nil
}
