//go:build !noasm

#include "textflag.h"

// UTF-8 validation of many values, 32 bytes at a time, by Keiser and Lemire's
// lookup method. A pair of neighbouring bytes is classed by three of its
// nibbles. Each indexes a table, and a bit that is set in all three entries
// names what is wrong with the pair:
//
//	bit  first       second
//	0    C0-FF       not 80-BF  a sequence is cut short
//	1    00-7F       80-BF      a continuation has no lead
//	2    C0-C1       80-BF      overlong, two bytes
//	3    E0          80-9F      overlong, three bytes
//	4    ED          A0-BF      a surrogate
//	5    F0, F5-FF   80-8F      overlong, four bytes, or above U+10FFFF
//	6    F4-FF       90-BF      above U+10FFFF
//	7    80-BF       80-BF      wrong unless it ends a third or fourth byte
DATA firstHigh<>+0(SB)/8, $0x0202020202020202
DATA firstHigh<>+8(SB)/8, $0x6119010580808080
GLOBL firstHigh<>(SB), RODATA|NOPTR, $16
DATA firstLow<>+0(SB)/8, $0xE3E3E3C3838387AF
DATA firstLow<>+8(SB)/8, $0xE3E3F3E3E3E3E3E3
GLOBL firstLow<>(SB), RODATA|NOPTR, $16
DATA secondHigh<>+0(SB)/8, $0x0101010101010101
DATA secondHigh<>+8(SB)/8, $0x01010101D6D6CEAE
GLOBL secondHigh<>(SB), RODATA|NOPTR, $16

// The 32 bytes from 32-n on are a mask that keeps n bytes.
DATA keepBytes<>+0(SB)/8, $-1
DATA keepBytes<>+8(SB)/8, $-1
DATA keepBytes<>+16(SB)/8, $-1
DATA keepBytes<>+24(SB)/8, $-1
GLOBL keepBytes<>(SB), RODATA|NOPTR, $64

#define BROADCAST(value, X, Y) \
	MOVL         $value, R10; \
	VMOVD        R10, X;      \
	VPBROADCASTB X, Y

// Sets SI to the start of value AX and DI to its length.
#define OPEN_VALUE \
	MOVL (R8)(AX*4), SI; \
	LEAQ (AX)(AX*1), DI; \
	MOVL (R9)(DI*8), DI

// Adds to Y0 the 32 bytes that are skip bytes on from SI, or at DI if that is sooner.
#define ASCII_CHUNK(skip) \
	LEAQ    skip(SI), R10; \
	CMPQ    R10, DI;       \
	CMOVQHI DI, R10;       \
	VPOR    (DX)(R10*1), Y0, Y0

// Stops if any byte of Y0 is wrong. Y1 has the 16 bytes before each lane.
// Subtracting with saturation leaves bit 7 set where the byte two back is E0 or
// more, or the byte three back is F0 or more; there the tables must give bit 7
// and nothing else.
#define CHECK_CHUNK \
	VPALIGNR $15, Y1, Y0, Y2; \
	VPALIGNR $14, Y1, Y0, Y3; \
	VPALIGNR $13, Y1, Y0, Y4; \
	VPSUBUSB Y11, Y3, Y3;     \
	VPSUBUSB Y10, Y4, Y4;     \
	VPOR     Y4, Y3, Y3;      \
	VPAND    Y9, Y3, Y3;      \
	VPSRLW   $4, Y2, Y4;      \
	VPSRLW   $4, Y0, Y5;      \
	VPAND    Y12, Y4, Y4;     \
	VPAND    Y12, Y2, Y2;     \
	VPAND    Y12, Y5, Y5;     \
	VPSHUFB  Y4, Y15, Y4;     \
	VPSHUFB  Y2, Y14, Y2;     \
	VPSHUFB  Y5, Y13, Y5;     \
	VPAND    Y4, Y2, Y2;      \
	VPAND    Y5, Y2, Y2;      \
	VPXOR    Y3, Y2, Y2;      \
	VPTEST   Y2, Y2;          \
	JNZ      done

// It stops at a value that is invalid, or too near the end of text to load.
//
// func countValidUTF8AVX2(starts []uint32, views []view, text []byte) int
TEXT ·countValidUTF8AVX2(SB), NOSPLIT, $0-80
	MOVQ  starts_base+0(FP), R8
	MOVQ  starts_len+8(FP), CX
	MOVQ  views_base+24(FP), R9
	MOVQ  text_base+48(FP), DX
	MOVQ  text_len+56(FP), BX
	SUBQ  $32, BX               // the last byte at which a load can begin
	XORL  AX, AX
	TESTQ CX, CX
	JZ    done

	// While the values are ASCII, only their high bits are looked at.
asciiValue:
	OPEN_VALUE
	CMPL      DI, $32
	JA        asciiLong
	CMPQ      SI, BX
	JG        done
	VMOVDQU   (DX)(SI*1), Y0
	VPMOVMSKB Y0, R10
	BZHIL     DI, R10, R10
	JNZ       general

asciiNext:
	INCQ AX
	CMPQ AX, CX
	JB   asciiValue
	JMP  done

	// Loads overlap at the value's end, so no length up to 128 has its own branch.
asciiLong:
	LEAQ    -32(SI)(DI*1), DI
	VMOVDQU (DX)(DI*1), Y0

asciiChunks:
	VPOR      (DX)(SI*1), Y0, Y0
	ASCII_CHUNK(32)
	ASCII_CHUNK(64)
	ADDQ      $96, SI
	VPMOVMSKB Y0, R10
	TESTL     R10, R10
	JNZ       general
	CMPQ      SI, DI
	JB        asciiChunks
	JMP       asciiNext

	// There is no way back: on mixed text, the branch would cost more than it saves.
general:
	VBROADCASTI128 firstHigh<>(SB), Y15
	VBROADCASTI128 firstLow<>(SB), Y14
	VBROADCASTI128 secondHigh<>(SB), Y13
	BROADCAST(0x0F, X12, Y12)
	BROADCAST(0x60, X11, Y11)
	BROADCAST(0x70, X10, Y10)
	BROADCAST(0x80, X9, Y9)
	LEAQ           keepBytes<>+32(SB), R11

value:
	OPEN_VALUE
	VPXOR Y8, Y8, Y8 // the chunk before

chunk:
	CMPQ       SI, BX
	JG         done
	VMOVDQU    (DX)(SI*1), Y0
	CMPL       DI, $32
	JB         lastChunk
	VPERM2I128 $0x21, Y0, Y8, Y1
	CHECK_CHUNK
	VMOVDQA    Y0, Y8
	ADDQ       $32, SI
	SUBL       $32, DI
	JMP        chunk

	// At least one zero follows the value, and exposes an unfinished sequence.
lastChunk:
	NEGQ       DI
	VPAND      (R11)(DI*1), Y0, Y0
	VPERM2I128 $0x21, Y0, Y8, Y1
	CHECK_CHUNK
	INCQ       AX
	CMPQ       AX, CX
	JB         value

done:
	MOVQ AX, ret+72(FP)
	VZEROUPPER
	RET
