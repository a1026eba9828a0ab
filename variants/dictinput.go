package variants

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview"
	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/shapes"
)

// The first value of each axis is what a cell gets unless it says otherwise.
var (
	fromAxis  = shapes.Of("from", "String", "LargeString", "Binary", "LargeBinary")
	toAxis    = shapes.Of("to", "StringView", "BinaryView")
	keyAxis   = shapes.Of("key", "int32", "int8", "uint8", "int16", "uint16", "uint32", "int64", "uint64")
	orderAxis = shapes.Of("order", "uniform", "skewed", "sorted")
	textAxis  = shapes.Of("text", "mixed", "short", "long", "non-ascii")
	// One row or value in ten is null. "unused" is a single null value that no row
	// refers to: it makes the cast check, and changes no output.
	nullsAxis = shapes.Of("nulls", "none", "keys", "values", "both", "unused")
	// "hot" repeats one batch of keys, which the caches then learn.
	batchesAxis = shapes.Of("batches", "rotating", "hot")
)

// dictAxes returns the axes of a cast whose rows are set by the given one.
func dictAxes(rows shapes.Axis) []shapes.Axis {
	return []shapes.Axis{fromAxis, toAxis, rows, shapes.Of("values", 1000), keyAxis, orderAxis, textAxis, nullsAxis, batchesAxis, allocatorAxis}
}

// A dictInput is one call of the cast.
type dictInput struct {
	dict *array.Dictionary
	to   arrow.DataType
	gate dictview.Gate
	mem  memory.Allocator `ab:"scratch"`
}

func dictShape(c shapes.Cell) (rows, values int) {
	values = c.Int("values")
	if _, ok := c.Lookup("ratio"); ok {
		return int(math.Round(c.Float("ratio") * float64(values))), values
	}
	return c.Int("rows"), values
}

func gateOf(c shapes.Cell) dictview.Gate { return dictview.Gate{Ratio: c.Float("gate")} }

// batchCount gives a pool enough rows that no cache or predictor can learn them.
func batchCount(c shapes.Cell) int {
	const enoughRows, mostBatches = 1 << 17, 16
	if c.String(batchesAxis.Name) == "hot" {
		return 1
	}
	rows, _ := dictShape(c)
	return min(max(enoughRows/max(rows, 1), 1), mostBatches)
}

func dictInputs(c shapes.Cell, r *rand.Rand) []dictInput {
	const nullShare = 0.1
	s := dicttest.Spec{
		ValueType: types[c.String("from")], KeyType: types[c.String("key")],
		Order: dicttest.Order(c.String("order")), Text: dicttest.Text(c.String("text")),
	}
	s.Rows, s.Values = dictShape(c)
	nulls := c.String("nulls")
	if nulls == "keys" || nulls == "both" {
		s.NullKeys = nullShare
	}
	if nulls == "values" || nulls == "both" {
		s.NullValues = nullShare
	}
	batches := s.Batches(r, batchCount(c))
	if nulls == "unused" {
		nullUnusedValue(batches)
	}
	inputs := make([]dictInput, len(batches))
	mem := allocator(c)
	for i, dict := range batches {
		inputs[i] = dictInput{dict, types[c.String("to")], gateOf(c), mem}
	}
	return inputs
}

// nullUnusedValue makes the first value that no batch refers to null.
func nullUnusedValue(batches []*array.Dictionary) {
	old := batches[0].Data().Dictionary()
	used := make([]bool, old.Len())
	for _, b := range batches {
		for row := range b.Len() {
			used[b.GetValueIndex(row)] = true
		}
	}
	unused := slices.Index(used, false)
	if unused < 0 {
		panic("nulls=unused needs more values than the rows refer to")
	}
	validity := slices.Repeat([]byte{0xff}, int(bitutil.BytesForBits(int64(old.Len()))))
	bitutil.ClearBit(validity, unused)
	values := array.NewData(old.DataType(), old.Len(), append([]*memory.Buffer{memory.NewBufferBytes(validity)}, old.Buffers()[1:]...), nil, 1, 0)
	for i, b := range batches {
		batches[i] = array.NewDictionaryData(array.NewDataWithDictionary(b.DataType(), b.Len(), b.Data().Buffers(), 0, 0, values))
	}
}

// dictMemory counts text, offsets and views for the values, and keys and views
// for the rows.
func dictMemory(c shapes.Cell) int64 {
	rows, values := dictShape(c)
	perValue := 44.0
	if c.String("text") == "long" {
		perValue = 128
	}
	return int64(min(perValue*float64(values)+24*float64(rows), 1<<62))
}

// dictCostsAreEven allows for the collector: a small heap is collected every few
// milliseconds, which is no rare cost.
func dictCostsAreEven(c shapes.Cell) bool {
	const smallHeap = 4 << 20
	return recycles(c) || dictMemory(c) < smallHeap
}
