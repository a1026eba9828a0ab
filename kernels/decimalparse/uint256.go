package decimalparse

import (
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/decimal256"
)

// uint256 holds a result of any width, in two's complement once it has its
// sign. The words are fields, lowest first, because Go keeps arrays in memory.
type uint256 struct{ w0, w1, w2, w3 uint64 }

// wordDigits is how many decimal digits always fit a uint64.
const wordDigits = 19

var wordPowers = [wordDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

var powersOfTen = func() (powers [maxPrecision + 1]uint256) {
	power := uint256{w0: 1}
	for n := range powers {
		powers[n] = power
		power, _ = power.mulAdd(10, 0)
	}
	return powers
}()

// mulAdd returns n*factor + addend, and the word that did not fit.
func (n uint256) mulAdd(factor, addend uint64) (result uint256, overflow uint64) {
	high0, low0 := bits.Mul64(n.w0, factor)
	high1, low1 := bits.Mul64(n.w1, factor)
	high2, low2 := bits.Mul64(n.w2, factor)
	high3, low3 := bits.Mul64(n.w3, factor)
	var carry uint64
	result.w0, carry = bits.Add64(low0, addend, 0)
	result.w1, carry = bits.Add64(low1, high0, carry)
	result.w2, carry = bits.Add64(low2, high1, carry)
	result.w3, carry = bits.Add64(low3, high2, carry)
	overflow, _ = bits.Add64(high3, 0, carry)
	return result, overflow
}

func (n uint256) less(m *uint256) bool {
	_, borrow := bits.Sub64(n.w0, m.w0, 0)
	_, borrow = bits.Sub64(n.w1, m.w1, borrow)
	_, borrow = bits.Sub64(n.w2, m.w2, borrow)
	_, borrow = bits.Sub64(n.w3, m.w3, borrow)
	return borrow != 0
}

// withSign returns -n if sign is all ones, and n if it is zero. Signs are too
// hard to predict for a branch.
func (n uint256) withSign(sign uint64) uint256 {
	w0, borrow := bits.Sub64(n.w0^sign, sign, 0)
	w1, borrow := bits.Sub64(n.w1^sign, sign, borrow)
	w2, borrow := bits.Sub64(n.w2^sign, sign, borrow)
	w3, _ := bits.Sub64(n.w3^sign, sign, borrow)
	return uint256{w0, w1, w2, w3}
}

func (n *uint256) decimal32() decimal.Decimal32 { return decimal.Decimal32(n.w0) }
func (n *uint256) decimal64() decimal.Decimal64 { return decimal.Decimal64(n.w0) }
func (n *uint256) decimal128() decimal128.Num   { return decimal128.New(int64(n.w1), n.w0) }
func (n *uint256) decimal256() decimal256.Num   { return decimal256.New(n.w3, n.w2, n.w1, n.w0) }
