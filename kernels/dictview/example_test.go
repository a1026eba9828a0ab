package dictview_test

import (
	"fmt"
	"log"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/abbench/abbench/kernels/dictview"
	"github.com/abbench/abbench/kernels/recycle"
)

func ExampleCast() {
	mem := recycle.New()
	dictType := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.Binary}
	builder := array.NewDictionaryBuilder(mem, dictType).(*array.BinaryDictionaryBuilder)
	defer builder.Release()
	for _, city := range []string{"Oslo", "Rio de Janeiro", "Troms\xf8", "Oslo"} {
		if err := builder.AppendString(city); err != nil {
			log.Panic(err)
		}
	}
	dict := builder.NewDictionaryArray()
	defer dict.Release()

	_, err := dictview.Cast(mem, dict, arrow.BinaryTypes.StringView, dictview.Options{})
	fmt.Println(err)

	views, err := dictview.Cast(mem, dict, arrow.BinaryTypes.StringView, dictview.Options{NullOnError: true})
	if err != nil {
		log.Panic(err)
	}
	defer views.Release()
	fmt.Println(views)
	// Output:
	// invalid: dictview: cannot cast row 2 to string_view: value "Troms\xf8" is not valid UTF-8
	// ["Oslo" "Rio de Janeiro" (null) "Oslo"]
}

func ExampleGate() {
	gate := dictview.Gate{Ratio: 0.8, Steps: []dictview.Step{{Values: 100_000, Ratio: 0.3}}}
	fmt.Println(gate.Choose(500, 1000), gate.Choose(500_000, 1_000_000))
	// Output: direct unpack
}
