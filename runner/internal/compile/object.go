package compile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
)

// A package's archive is in the format of ar: a signature, then for each member a
// header and its bytes, padded to an even length.
const (
	archiveSignature = "!<arch>\n"
	memberHeaderSize = 60
	// memberSizeAt and memberSizeEnd bound the member's size, in decimal, in its header.
	memberSizeAt  = 48
	memberSizeEnd = 58
	// compiledMember names the compiler's object. Each assembly file has another.
	compiledMember = "_go_.o"
)

// A member that holds Go code or assembly has some lines of text and then an
// object, as cmd/internal/goobj describes it. Its numbers are 32 bits wide.
const (
	objectHeader = "go object "
	// headerEnd ends the text.
	headerEnd = "\n!\n"
	// objectMagic starts an object in the format that Go has had since 1.20.
	objectMagic = "\x00go120ld"
	// blocksAt is the table of the blocks' offsets, after the magic, a fingerprint and flags.
	blocksAt = 20
	// The four blocks of defined symbols start at firstDefinitions and end at firstReferences.
	firstDefinitions = 3
	firstReferences  = 7

	symbolSize = 21
	// A symbol starts with its name's length and offset, and has these fields.
	symbolKindAt      = 10
	symbolSizeAt      = 13
	symbolAlignmentAt = 17

	// textKind is the kind of a function.
	textKind = 1
	// fipsTextKind is the kind of a function below fipsPackages, and of data in
	// the releases that have no such packages.
	fipsTextKind = 2
	fipsPackages = "crypto/internal/fips140"
)

var errObjectFormat = errors.New("its object files are in an unknown format")

// A function is the entry for one function in an archive.
type function struct {
	name      string
	alignment int
	assembly  bool
	// at is the entry's offset in the archive.
	at int
}

// readFunctions lists the functions that a package's archive defines.
func readFunctions(importPath string, archive []byte) ([]function, error) {
	if !bytes.HasPrefix(archive, []byte(archiveSignature)) {
		return nil, errObjectFormat
	}
	var functions []function
	for at := len(archiveSignature); at+memberHeaderSize <= len(archive); {
		header := string(archive[at : at+memberHeaderSize])
		start := at + memberHeaderSize
		size, err := strconv.Atoi(strings.TrimSpace(header[memberSizeAt:memberSizeEnd]))
		if err != nil || size < 0 || start+size > len(archive) {
			return nil, errObjectFormat
		}
		at = start + size + size%2
		member := archive[start : start+size]
		if strings.HasPrefix(header, "__.PKGDEF") || !bytes.HasPrefix(member, []byte(objectHeader)) {
			continue // it is export data, or from the C compiler
		}
		textSize := bytes.Index(member, []byte(headerEnd+objectMagic))
		if textSize < 0 {
			return nil, errObjectFormat
		}
		objectAt := textSize + len(headerEnd)
		for _, f := range objectFunctions(member[objectAt:], strings.HasPrefix(importPath, fipsPackages)) {
			f.at += start + objectAt
			f.assembly = !strings.HasPrefix(header, compiledMember)
			functions = append(functions, f)
		}
	}
	return functions, nil
}

func objectFunctions(object []byte, fips bool) []function {
	number := func(at int) int { return int(binary.LittleEndian.Uint32(object[at:])) }
	var functions []function
	for at := number(blocksAt + 4*firstDefinitions); at < number(blocksAt+4*firstReferences); at += symbolSize {
		kind := object[at+symbolKindAt]
		if kind == textKind || fips && kind == fipsTextKind {
			name := object[number(at+4):][:number(at)]
			functions = append(functions, function{name: string(name), alignment: number(at + symbolAlignmentAt), at: at})
		}
	}
	return functions
}

// pad edits the archive so that the linker starts the function on a line, and
// leaves some more bytes free after it. The code itself stays as it is.
func (f function) pad(archive []byte, extra int) {
	size := archive[f.at+symbolSizeAt:]
	binary.LittleEndian.PutUint32(size, binary.LittleEndian.Uint32(size)+uint32(extra))
	binary.LittleEndian.PutUint32(archive[f.at+symbolAlignmentAt:], uint32(max(f.alignment, lineSize)))
}
