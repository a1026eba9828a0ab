// Package decimalparse turns text into Arrow decimals, exactly: an array at a
// time with [Cast], or a string at a time with [Parse128] and its siblings.
//
// A number is an optional sign, then ASCII digits with at most one point and at
// least one digit, then an optional exponent such as e3 or E-2. Unicode white
// space may surround it. It is rounded to the scale, half away from zero, and
// its magnitude must then be below 10^precision. The scale may be negative.
// Time is linear in the text, whatever the exponent.
//
// Two parsers share the work. The portable one reads any text, eight bytes at a
// time, and is the only one that says why a text is bad. On CPUs with AVX2, a
// vector parser goes first: it settles the usual kinds of text with almost no
// branches, and declines the rest. The noasm build tag leaves it out.
package decimalparse
