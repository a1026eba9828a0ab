//go:build !noasm

#include "textflag.h"

// The loops that turn offsets into views. loops.go says what each one computes.

// Each FETCH copies the offsets of one row and prefetches its bytes. A prefetch
// never faults, so the offsets need no check yet.
#define FETCH32(row) \
	MOVL       (4*row)(SI)(AX*4), R10; \
	MOVQ       (BX)(R10*4), R10;       \
	MOVL       R10, R11;               \
	SHRQ       $32, R10;               \
	PREFETCHT0 (DX)(R11*1);            \
	MOVL       R11, (4*row)(R8)(AX*4); \
	MOVL       R10, (4*row)(R9)(AX*4)

// R12 collects the bits of all the offsets.
#define FETCH64(row) \
	MOVL       (4*row)(SI)(AX*4), R10; \
	MOVQ       (BX)(R10*8), R11;       \
	MOVQ       8(BX)(R10*8), R10;      \
	PREFETCHT0 (DX)(R11*1);            \
	ORQ        R11, R12;               \
	ORQ        R10, R12;               \
	MOVL       R11, (4*row)(R8)(AX*4); \
	MOVL       R10, (4*row)(R9)(AX*4)

// func fetchSpansAVX2(starts, ends, indices []uint32, offsets []byte, width int, text []byte) int
TEXT ·fetchSpansAVX2(SB), NOSPLIT, $0-136
	MOVQ starts_base+0(FP), R8
	MOVQ ends_base+24(FP), R9
	MOVQ indices_base+48(FP), SI
	MOVQ indices_len+56(FP), CX
	MOVQ offsets_base+72(FP), BX
	MOVQ text_base+104(FP), DX
	XORL AX, AX
	XORL R12, R12
	ANDQ $-4, CX
	JZ   done
	CMPQ width+96(FP), $8
	JE   wide

narrow:
	FETCH32(0)
	FETCH32(1)
	FETCH32(2)
	FETCH32(3)
	ADDQ $4, AX
	CMPQ AX, CX
	JB   narrow
	JMP  done

wide:
	FETCH64(0)
	FETCH64(1)
	FETCH64(2)
	FETCH64(3)
	ADDQ $4, AX
	CMPQ AX, CX
	JB   wide
	SHRQ $32, R12
	JZ   done
	XORL AX, AX

done:
	MOVQ AX, ret+128(FP)
	RET

// Even rows go to the low lane and odd rows to the high one, so that in-lane
// shuffles yield the views of two neighbouring rows.
DATA evenThenOdd<>+0(SB)/8, $0x0705030106040200
GLOBL evenThenOdd<>(SB), RODATA|NOPTR, $8

// The validity bit of each row, in that order.
DATA rowBits<>+0(SB)/8, $0x8020080240100401
GLOBL rowBits<>(SB), RODATA|NOPTR, $8

// For each byte of a view, its place in the value. The length's bytes have a
// place that no value reaches.
DATA ·viewPlaces+0(SB)/8, $0x0302010040404040
DATA ·viewPlaces+8(SB)/8, $0x0B0A090807060504
GLOBL ·viewPlaces(SB), RODATA|NOPTR, $16

// Shuffles that make (length, 0, 0, offset) of the first or the second of two
// (length, offset) pairs.
DATA spreadFirst<>+0(SB)/8, $0x8080808003020100
DATA spreadFirst<>+8(SB)/8, $0x0706050480808080
GLOBL spreadFirst<>(SB), RODATA|NOPTR, $16
DATA spreadSecond<>+0(SB)/8, $0x808080800B0A0908
DATA spreadSecond<>+8(SB)/8, $0x0F0E0D0C80808080
GLOBL spreadSecond<>(SB), RODATA|NOPTR, $16

// A shuffle that copies the low byte of each word into all four.
DATA ·fillWords+0(SB)/8, $0x0404040400000000
DATA ·fillWords+8(SB)/8, $0x0C0C0C0C08080808
GLOBL ·fillWords(SB), RODATA|NOPTR, $16

#define BROADCAST(from, X, Y) \
	VMOVD        from, X; \
	VPBROADCASTD X, Y

// Writes the views of two rows. In every byte of its word, Y2 has the last place
// that a row keeps, and Y3 how far before the value the row's load begins. The
// shuffle made of them moves the kept bytes into place and zeroes the others.
#define VIEW_PAIR(pair, words, spread) \
	MOVL        (4*pair)(SP), R10;       \
	MOVL        (4*pair+16)(SP), R11;    \
	VMOVDQU     (DX)(R10*1), X4;         \
	VINSERTI128 $1, (DX)(R11*1), Y4, Y4; \
	VPSHUFD     $(0x55*pair), Y2, Y5;    \
	VPSHUFD     $(0x55*pair), Y3, Y6;    \
	VPCMPGTB    Y5, Y12, Y5;             \
	VPADDB      Y12, Y6, Y6;             \
	VPOR        Y5, Y6, Y6;              \
	VPSHUFB     Y6, Y4, Y4;              \
	VPSHUFB     spread, words, Y5;       \
	VPOR        Y5, Y4, Y4;              \
	VMOVDQU     Y4, (32*pair)(DI)

// The frame holds where the eight loads begin, and then three constants.
//
// func buildViewsAVX2(dst []view, starts, ends []uint32, valid, text []byte) int
TEXT ·buildViewsAVX2(SB), NOSPLIT, $128-128
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ starts_base+24(FP), R8
	MOVQ ends_base+48(FP), R9
	MOVQ valid_base+72(FP), BX
	MOVQ text_base+96(FP), DX
	XORL AX, AX
	ANDQ $-8, CX
	JZ   done

	MOVQ           text_len+104(FP), R10
	BROADCAST(R10, X15, Y15)
	SUBQ           $16, R10
	BROADCAST(R10, X14, Y14)             // the last byte at which a load can begin
	VPMOVZXBD      evenThenOdd<>(SB), Y13
	VBROADCASTI128 ·viewPlaces(SB), Y12
	VBROADCASTI128 spreadFirst<>(SB), Y11
	VBROADCASTI128 spreadSecond<>(SB), Y10
	VBROADCASTI128 ·fillWords(SB), Y9
	MOVL           $12, R10
	BROADCAST(R10, X8, Y8)
	MOVL           $4, R10
	BROADCAST(R10, X0, Y0)
	VMOVDQU        Y0, prefixBytes-96(SP)
	VPMOVZXBD      rowBits<>(SB), Y0
	VMOVDQU        Y0, rowBits-64(SP)
	VPCMPEQD       Y0, Y0, Y0
	VMOVDQU        Y0, minusOne-32(SP)

loop:
	VPERMD (R8)(AX*4), Y13, Y0
	VPERMD (R9)(AX*4), Y13, Y1

	// Stop unless max(start, end) equals min(end, len(text)), which is to say
	// start <= end <= len(text).
	VPMAXUD   Y0, Y1, Y2
	VPMINUD   Y15, Y1, Y3
	VPCMPEQD  Y3, Y2, Y2
	VMOVMSKPS Y2, R10
	CMPL      R10, $0xFF
	JNE       done

	// A load that would cross the end of text begins earlier.
	VPMINUD Y14, Y0, Y3
	VMOVDQU Y3, (SP)
	VPSUBD  Y3, Y0, Y3
	VPSHUFB Y9, Y3, Y3

	// A null has length zero, which makes its whole view zero.
	VPSUBD       Y0, Y1, Y1
	TESTQ        BX, BX
	JZ           lengths
	VPBROADCASTB (BX), Y2
	VPAND        rowBits-64(SP), Y2, Y2
	VPSIGND      Y2, Y1, Y1
	INCQ         BX

lengths:
	VPCMPGTD   Y8, Y1, Y2               // long values...
	VPAND      Y2, Y0, Y0               // ...have an offset...
	VPBLENDVB  Y2, prefixBytes-96(SP), Y1, Y2 // ...and keep only a prefix
	VPADDD     minusOne-32(SP), Y2, Y2
	VPSHUFB    Y9, Y2, Y2
	VPUNPCKLDQ Y0, Y1, Y7
	VPUNPCKHDQ Y0, Y1, Y1

	VIEW_PAIR(0, Y7, Y11)
	VIEW_PAIR(1, Y7, Y10)
	VIEW_PAIR(2, Y1, Y11)
	VIEW_PAIR(3, Y1, Y10)
	ADDQ $128, DI
	ADDQ $8, AX
	CMPQ AX, CX
	JB   loop

done:
	MOVQ AX, ret+120(FP)
	VZEROUPPER
	RET
