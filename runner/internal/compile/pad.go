package compile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// pads are object files to add to packages' archives.
type pads struct {
	model []byte // one pad, named padName(0)
	// table defines the worker's layoutPads as a list of all pads, which keeps the
	// linker from discarding them.
	table []byte
	used  int
}

// padName has the same length for every i, so that it can be changed in an object file.
func padName(i int) string { return fmt.Sprintf("layoutPad%05d", i) }

func (p *pads) next() []byte {
	p.used++
	return bytes.ReplaceAll(p.model, []byte(padName(0)), []byte(padName(p.used)))
}

func (l *linker) assemblePads(ctx context.Context, dir string, size int) (*pads, error) {
	const noFrame, noPointers = 4 | 512, 16 // NOSPLIT|NOFRAME and NOPTR in textflag.h
	fourBytes := map[string]string{"amd64": "LONG", "arm64": "WORD"}[l.arch] + " $0\n"
	model := fmt.Sprintf("TEXT abbench·%s(SB), %d, $0-0\nPCALIGN $%d\n%s", padName(0), noFrame, line, strings.Repeat(fourBytes, size/4))

	var table strings.Builder
	for i := range len(l.padded) {
		fmt.Fprintf(&table, "DATA abbench·layoutPads+%d(SB)/8, $abbench·%s(SB)\n", 8*i, padName(i+1))
	}
	fmt.Fprintf(&table, "GLOBL abbench·layoutPads(SB), %d, $%d\n", noPointers, 8*len(l.padded))

	var p pads
	var err error
	if p.model, err = l.assemble(ctx, filepath.Join(dir, "pad"), model); err != nil {
		return nil, err
	}
	p.table, err = l.assemble(ctx, filepath.Join(dir, "table"), table.String())
	return &p, err
}

func (l *linker) assemble(ctx context.Context, stem, source string) ([]byte, error) {
	if err := writeFile(stem+".s", []byte(source)); err != nil {
		return nil, err
	}
	assembler := filepath.Join(filepath.Dir(l.Args[0]), "asm"+filepath.Ext(l.Args[0]))
	if _, err := tool(ctx, l.Dir, l.Env, assembler, "-p", "abbench", "-o", stem+".o", stem+".s"); err != nil {
		return nil, err
	}
	return os.ReadFile(stem + ".o")
}

// An archive is in the format of ar: a signature, then for each member a header
// and its bytes, padded to an even length.
const (
	signature    = "!<arch>\n"
	headerFormat = "%-16s%-12d%-6d%-6d%-8o%-10d`\n"
	headerSize   = 60
	sizeFrom     = 48
	sizeTo       = 58
)

// hasAssembly reports whether an archive holds more than the compiler's two
// members, the export data and the code.
func hasAssembly(archive string) (found bool, err error) {
	f, err := os.Open(archive)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	header := make([]byte, headerSize)
	for at, members := int64(len(signature)), 0; members < 3; members++ {
		if _, err := f.ReadAt(header, at); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(string(header[sizeFrom:sizeTo])), 10, 64)
		if err != nil {
			return false, fmt.Errorf("%s is not a Go archive: %w", archive, err)
		}
		at += headerSize + size + size&1
	}
	return true, nil
}

// copyArchive adds objects at the end, where the linker expects assembly.
func copyArchive(to, from string, objects [][]byte) error {
	archive, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	for i, object := range objects {
		archive = fmt.Appendf(archive, headerFormat, fmt.Sprintf("abbench%d.o", i), 0, 0, 0, 0o644, len(object))
		archive = append(append(archive, object...), make([]byte, len(object)&1)...)
	}
	return writeFile(to, archive)
}
