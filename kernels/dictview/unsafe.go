package dictview

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// UnsafeDirect is the direct path of [Cast] less two checks, for measuring what
// they cost. It ignores the validity of the dictionary's values, and reads
// wherever a 32-bit key points, so a key out of range can crash the program.
// Use Cast for real data.
func UnsafeDirect(mem memory.Allocator, dict *array.Dictionary, to arrow.DataType) (arrow.Array, error) {
	c := caster{to: to, trustKeys: true}
	if err := c.open(dict); err != nil {
		return nil, err
	}
	c.values.validity = bitmap{}
	return c.run(mem, Direct)
}
