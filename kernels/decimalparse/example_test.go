package decimalparse_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/abbench/abbench/kernels/decimalparse"
	"github.com/abbench/abbench/kernels/recycle"
)

func ExampleCast() {
	mem := recycle.New()
	builder := array.NewStringBuilder(mem)
	defer builder.Release()
	builder.AppendValues([]string{"19.99", " -2.675 ", "n/a", "1.5e3"}, nil)
	text := builder.NewArray()
	defer text.Release()
	to := &arrow.Decimal128Type{Precision: 10, Scale: 2}

	_, err := decimalparse.Cast(mem, text, to, decimalparse.Options{})
	fmt.Println(err)

	prices, err := decimalparse.Cast(mem, text, to, decimalparse.Options{NullOnError: true})
	if err != nil {
		log.Panic(err)
	}
	defer prices.Release()
	for i := range prices.Len() {
		fmt.Println(prices.ValueStr(i))
	}
	// Output:
	// invalid: decimalparse: row 2: cannot cast "n/a" to decimal128(10, 2): not a decimal number
	// 19.99
	// -2.68
	// (null)
	// 1500
}

func ExampleParse128() {
	n, err := decimalparse.Parse128("1.005", 4, 2)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(n.ToString(2))

	_, err = decimalparse.Parse128("99.995", 4, 2) // rounds to 100.00
	fmt.Println(errors.Is(err, decimalparse.ErrRange))
	// Output:
	// 1.01
	// true
}
