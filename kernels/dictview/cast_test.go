package dictview

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/abbench/abbench/kernels/dictview/dicttest"
	"github.com/abbench/abbench/kernels/internal/memtest"
)

func forEachArm(f func(valueType, to arrow.DataType)) {
	for _, valueType := range dicttest.ValueTypes {
		for _, to := range dicttest.ViewTypes {
			f(valueType, to)
		}
	}
}

func TestEveryArmAndKeyType(t *testing.T) {
	r := seeded(1)
	texts := []dicttest.Text{dicttest.Mixed, dicttest.Short, dicttest.Long, dicttest.NonASCII}
	orders := []dicttest.Order{dicttest.Uniform, dicttest.Skewed, dicttest.Sorted}
	shapes := [][2]int{
		{0, 0}, {0, 5}, {20, 0}, {1, 1}, {16, 3},
		{49, 101}, {50, 101}, // either side of the gate
		{blockRows, blockRows}, {2*blockRows + 21, 40}, {blockRows + 1, 2*blockRows + 7},
	}
	forEachArm(func(valueType, to arrow.DataType) {
		for _, keyType := range dicttest.KeyTypes {
			for _, shape := range shapes {
				for _, nulls := range [][2]float64{{0, 0}, {0.3, 0}, {0, 0.3}, {0.5, 0.5}} {
					spec := dicttest.Spec{
						ValueType: valueType, KeyType: keyType, Rows: shape[0], Values: shape[1],
						NullKeys: nulls[0], NullValues: nulls[1],
						Text: texts[r.IntN(len(texts))], Order: orders[r.IntN(len(orders))],
					}
					requireRows(t, spec.Generate(r), to, r.IntN(2) == 0)
				}
			}
		}
	})
}

func TestNullsAreNotEmptyStrings(t *testing.T) {
	forEachArm(func(valueType, to arrow.DataType) {
		dict := newDict(t, int32Keys, "[0, 1, 2, null, 3]", newValues(valueType, "aa", null, "cc", ""))
		err := everyWay(t, memtest.NewGarbage(), dict, to, false, func(got arrow.Array) {
			if want := `["aa" (null) "cc" (null) ""]`; fmt.Sprint(got) != want {
				t.Errorf("%v to %v: got %v, want %s", valueType, to, got, want)
			}
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestSlicedKeysAndValues(t *testing.T) {
	r := seeded(2)
	forEachArm(func(valueType, to arrow.DataType) {
		for shift := range int64(10) {
			keys := dicttest.Spec{KeyType: dicttest.KeyTypes[shift%8], Rows: 700, Values: 90, NullKeys: 0.2}.Generate(r).Indices()
			values := dicttest.Spec{ValueType: valueType, Values: 120, NullValues: 0.2}.Generate(r).Dictionary()
			whole := join(keys, array.NewSlice(values, 9-shift, 99))
			requireRows(t, array.NewSlice(whole, shift, 700-r.Int64N(70)).(*array.Dictionary), to, false)
			requireRows(t, array.NewSlice(whole, shift, shift).(*array.Dictionary), to, false)
		}
	})
}

// The last value's length decides how far the wide loads have to step back.
func TestEveryLengthBesideUnreadablePages(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/=<>"
	for length := range len(text) {
		for i, valueType := range dicttest.ValueTypes {
			for _, others := range [][]string{{}, {"é", null, text[:16]}} {
				values := newValues(valueType, append(others, text[1:1+length])...)
				dict := memtest.GuardedArray(t, memtest.Edge(i%2), join(countingKeys(32, values.Len()), values))
				if err := check(t, dict.(*array.Dictionary), stringView, false); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestKeysAndOutputsBesideUnreadablePages(t *testing.T) {
	r := seeded(3)
	for _, keyType := range dicttest.KeyTypes {
		t.Run(keyType.Name(), func(t *testing.T) {
			for _, rows := range []int{1, 7, 8, 15, 16, 17, 63, 64, 65, blockRows, blockRows + 8} {
				for _, edge := range []memtest.Edge{memtest.End, memtest.Start} {
					spec := dicttest.Spec{
						ValueType: dicttest.ValueTypes[r.IntN(4)], KeyType: keyType, Rows: rows + 3, Values: rows,
						NullKeys: 0.2 * float64(r.IntN(2)), NullValues: 0.2, Text: dicttest.NonASCII,
					}
					dict := array.NewSlice(memtest.GuardedArray(t, edge, spec.Generate(r)), 3, int64(spec.Rows))
					if err := checkWith(t, memtest.GuardedAllocator(t), dict.(*array.Dictionary), stringView, true); err != nil {
						t.Fatal(err)
					}
				}
			}
		})
	}
}

// The sizes are either side of where the values' validity fills one register or
// two, and where the table outgrows the scratch.
func TestDictionarySizesBesideUnreadablePages(t *testing.T) {
	r := seeded(8)
	for _, size := range []int{24, 252, 512, 1024} {
		for values := size - 4; values <= size+4; values++ {
			whole := dicttest.Spec{Values: values + 3, NullValues: 0.5}.Generate(r).Dictionary()
			sliced := array.NewSlice(memtest.GuardedArray(t, memtest.End, whole), 3, int64(whole.Len()))
			requireRows(t, join(countingKeys(values+32, values), sliced), stringView, false)
		}
	}
}

// The sizes are either side of where the table fills half of the byte planes, or
// all of them. The rows span several blocks of the gather, and end in a tail.
func TestSmallDictionariesUnderManyRows(t *testing.T) {
	const rows = gatherRows + blockRows + 64 + 21
	r := seeded(9)
	for _, values := range []int{1, 63, 64, 65, 127, 128, 129} {
		for _, keyType := range []arrow.DataType{int32Keys, arrow.PrimitiveTypes.Uint8} {
			for _, nulls := range [][2]float64{{0, 0}, {0.3, 0}, {0, 0.3}} {
				spec := dicttest.Spec{KeyType: keyType, Rows: rows, Values: values, NullKeys: nulls[0], NullValues: nulls[1]}
				dict := memtest.GuardedArray(t, memtest.End, spec.Generate(r)).(*array.Dictionary)
				if err := checkWith(t, memtest.GuardedAllocator(t), dict, stringView, false); err != nil {
					t.Fatal(err)
				}
			}
		}
		// A bad key goes in each quarter of 64 rows. Cut to a byte, most would be in range.
		for i, key := range []uint32{uint32(values), 1 << 8, 1 << 16, 1 << 31} {
			dict, row := dicttest.Spec{Rows: rows, Values: values}.Generate(r), gatherRows+17*i
			reinterpret[uint32](dict.Data().Buffers()[1].Bytes())[row] = key
			requireInvalid(t, check(t, dict, stringView, false), fmt.Sprintf("row %d to string_view: key %d ", row, int32(key)))
		}
	}
}

func TestResultTooLargeForTheCache(t *testing.T) {
	const rows = cachedRows + 21
	values := newValues(arrow.BinaryTypes.String, "a", "bb", "a value that is not inline")
	dict := memtest.GuardedArray(t, memtest.End, join(countingKeys(rows, 3), values)).(*array.Dictionary)
	requireRows(t, dict, stringView, false)

	const badRow = stretchRows + blockRows + 5
	reinterpret[uint32](dict.Data().Buffers()[1].Bytes())[badRow] = 3
	requireInvalid(t, check(t, dict, stringView, false), fmt.Sprintf("row %d to string_view: key 3 ", badRow))
}

func TestKeysOutOfRange(t *testing.T) {
	// With 300 values, -1 read as an unsigned byte would be in range.
	badKeys := map[string][]string{
		"int8": {"-1", "-128"}, "int16": {"-1", "300"}, "uint16": {"300", "65535"},
		"int32": {"-1", "300", "-2147483648"}, "uint32": {"300", "2147483648", "4294967295"},
		"int64":  {"-1", "300", "4294967296", "-9223372036854775808"},
		"uint64": {"300", "4294967297", "18446744073709551615"},
	}
	values := dicttest.Spec{Values: 300}.Generate(seeded(4)).Dictionary()
	for _, keyType := range dicttest.KeyTypes {
		for _, key := range badKeys[keyType.Name()] {
			for _, row := range []int{0, 7, 15, blockRows + 9} {
				for _, last := range []string{"1", "null"} {
					keys := "[" + strings.Repeat("2,", row) + key + strings.Repeat(",3", 20) + "," + last + "]"
					err := check(t, newDict(t, keyType, keys, values), stringView, row%2 == 0)
					requireInvalid(t, err, "key "+key+" is out of range for a dictionary of 300 values")
				}
			}
		}
		for _, few := range []arrow.Array{array.NewSlice(values, 0, 0), array.NewSlice(values, 0, 5)} {
			dict := newDict(t, keyType, "[null"+strings.Repeat(",5", 20)+"]", few)
			requireInvalid(t, check(t, dict, binaryView, true), "row 1 to binary_view: key 5 ")
		}
	}
}

func TestNarrowKeysReachTheirLastValue(t *testing.T) {
	values := dicttest.Spec{Values: 70_000, Text: dicttest.Short}.Generate(seeded(5)).Dictionary()
	for i, last := range []string{"127", "255", "32767", "65535"} {
		requireRows(t, newDict(t, dicttest.KeyTypes[i], "[null"+strings.Repeat(","+last, 20)+"]", values), stringView, false)
	}
}

func TestDamagedBuffersAreErrors(t *testing.T) {
	damage := map[string]func(keys, values []*memory.Buffer){
		"too short for 40 keys":      func(keys, _ []*memory.Buffer) { keys[1].Reset(keys[1].Bytes()[:159]) },
		"too short for 40 keys at":   func(keys, _ []*memory.Buffer) { keys[0].Reset(keys[0].Bytes()[:4]) },
		"too short for 20 values":    func(_, values []*memory.Buffer) { values[1].Reset(values[1].Bytes()[:80]) },
		"too short for 20 values at": func(_, values []*memory.Buffer) { values[0].Reset(values[0].Bytes()[:2]) },
		"offsets of value 0 are":     func(_, values []*memory.Buffer) { values[2].Reset(values[2].Bytes()[:4]) },
		"offsets of value 2 are":     func(_, values []*memory.Buffer) { values[2].Reset(values[2].Bytes()[:30]) },
		"offsets of value 4 are":     func(_, values []*memory.Buffer) { reinterpret[uint32](values[1].Bytes())[5] = 1 },
		"offsets of value 5 are":     func(_, values []*memory.Buffer) { reinterpret[uint32](values[1].Bytes())[6] = 1 << 31 },
	}
	for mention, apply := range damage {
		dict := dicttest.Spec{Rows: 40, Values: 20, NullKeys: 0.01, NullValues: 0.01, Order: dicttest.Sorted}.Generate(seeded(6))
		keys, values := dict.Data().(*array.Data), dict.Data().Dictionary().(*array.Data)
		keys.SetNullN(array.UnknownNullCount)
		values.SetNullN(array.UnknownNullCount)
		apply(keys.Buffers(), values.Buffers())
		requireInvalid(t, everyWay(t, memtest.NewGarbage(), dict, stringView, true, func(arrow.Array) {}), mention)
	}
}

func TestUnsupportedArguments(t *testing.T) {
	mem, text := memory.DefaultAllocator, dicttest.Spec{Rows: 1, Values: 1}.Generate(seeded(7))
	for dict, to := range map[*array.Dictionary]arrow.DataType{
		text: arrow.BinaryTypes.String,
		join(countingKeys(1, 1), countingKeys(1, 1)): stringView,
	} {
		if _, err := Cast(mem, dict, to, Options{}); !errors.Is(err, arrow.ErrNotImplemented) {
			t.Errorf("%v to %v: got error %v, want ErrNotImplemented", dict.DataType(), to, err)
		}
	}
	_, err := Cast(mem, nil, stringView, Options{})
	requireInvalid(t, err, "nil")
	_, err = Cast(mem, text, nil, Options{})
	requireInvalid(t, err, "nil")
}

func TestEmptyArrayWithoutADictionary(t *testing.T) {
	dictType := &arrow.DictionaryType{IndexType: int32Keys, ValueType: arrow.BinaryTypes.Binary}
	dict := array.NewDictionaryData(array.NewData(dictType, 0, []*memory.Buffer{nil, nil}, nil, 0, 0))
	err := everyWay(t, memtest.NewGarbage(), dict, stringView, true, func(got arrow.Array) {
		if got.Len() != 0 {
			t.Errorf("got %v, want no rows", got)
		}
	})
	if err != nil {
		t.Error(err)
	}
}
