//go:build !noasm

#include "textflag.h"

// The gather for a table of at most 128 views, 64 rows at a time. The table is
// first turned into sixteen planes, where plane p has byte p of every view. One
// shuffle then looks up a byte for all 64 rows, where the plain gather needs a
// load for each row.

// Puts a transposed plane in order of value: byte v comes from 16*(v%4) + v/4.
DATA valueOrder<>+0(SB)/8, $0x3121110130201000
DATA valueOrder<>+8(SB)/8, $0x3323130332221202
DATA valueOrder<>+16(SB)/8, $0x3525150534241404
DATA valueOrder<>+24(SB)/8, $0x3727170736261606
DATA valueOrder<>+32(SB)/8, $0x3929190938281808
DATA valueOrder<>+40(SB)/8, $0x3B2B1B0B3A2A1A0A
DATA valueOrder<>+48(SB)/8, $0x3D2D1D0D3C2C1C0C
DATA valueOrder<>+56(SB)/8, $0x3F2F1F0F3E2E1E0E
GLOBL valueOrder<>(SB), RODATA|NOPTR, $64

// Deals packed indices so that byte j of lane l is that of row 4*j + l.
DATA rowOrder<>+0(SB)/8, $0x3424140430201000
DATA rowOrder<>+8(SB)/8, $0x3C2C1C0C38281808
DATA rowOrder<>+16(SB)/8, $0x3525150531211101
DATA rowOrder<>+24(SB)/8, $0x3D2D1D0D39291909
DATA rowOrder<>+32(SB)/8, $0x3626160632221202
DATA rowOrder<>+40(SB)/8, $0x3E2E1E0E3A2A1A0A
DATA rowOrder<>+48(SB)/8, $0x3727170733231303
DATA rowOrder<>+56(SB)/8, $0x3F2F1F0F3B2B1B0B
GLOBL rowOrder<>(SB), RODATA|NOPTR, $64

// Each of these makes as many of TRANSPOSE's results as it is named for, from n on.
#define ONE(UNPACK, PUT, n) \
	UNPACK Z29, Z28, Z30; \
	PUT((n), Z30)

#define TWO(UNPACK, PUT, n) \
	UNPACK Z25, Z24, Z28;     \
	UNPACK Z27, Z26, Z29;     \
	ONE(VPUNPCKLQDQ, PUT, n); \
	ONE(VPUNPCKHQDQ, PUT, n+1)

#define FOUR(UNPACK, PUT, n) \
	UNPACK Z17, Z16, Z24;    \
	UNPACK Z19, Z18, Z25;    \
	UNPACK Z21, Z20, Z26;    \
	UNPACK Z23, Z22, Z27;    \
	TWO(VPUNPCKLDQ, PUT, n); \
	TWO(VPUNPCKHDQ, PUT, n+2)

#define EIGHT(UNPACK, PUT, n) \
	UNPACK Z1, Z0, Z16;       \
	UNPACK Z3, Z2, Z17;       \
	UNPACK Z5, Z4, Z18;       \
	UNPACK Z7, Z6, Z19;       \
	UNPACK Z9, Z8, Z20;       \
	UNPACK Z11, Z10, Z21;     \
	UNPACK Z13, Z12, Z22;     \
	UNPACK Z15, Z14, Z23;     \
	FOUR(VPUNPCKLWD, PUT, n); \
	FOUR(VPUNPCKHWD, PUT, n+4)

// Passes sixteen results to PUT. In each lane, byte i of result j is byte j of
// register i. Going depth first spreads the stores among the shuffles.
#define TRANSPOSE(PUT) \
	EIGHT(VPUNPCKLBW, PUT, 0); \
	EIGHT(VPUNPCKHBW, PUT, 8)

#define EACH_REGISTER(DO) \
	DO(0, Z0); DO(1, Z1); DO(2, Z2); DO(3, Z3);         \
	DO(4, Z4); DO(5, Z5); DO(6, Z6); DO(7, Z7);         \
	DO(8, Z8); DO(9, Z9); DO(10, Z10); DO(11, Z11);     \
	DO(12, Z12); DO(13, Z13); DO(14, Z14); DO(15, Z15)

#define LOAD_VIEWS(i, Z)  VMOVDQU64 (64*i)(BX), Z
#define STORE_VIEWS(i, Z) VMOVDQU64 Z, (64*i)(DI)

#define STORE_HALF_PLANE(i, Z) \
	VPERMB    Z, Z31, Z; \
	VMOVDQA64 Z, (128*i)(R8)(DX*1)

#define LOOK_UP(i, Z) \
	VMOVDQA64 (128*i)(R8), Z; \
	VPERMT2B  (128*i+64)(R8), Z16, Z

// It reads 128 views, whatever the table's length. The frame holds the planes.
//
// func gatherPlanesAVX512(dst, table []view, indices []uint32) int
TEXT ·gatherPlanesAVX512(SB), 0, $2112-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ table_base+24(FP), BX
	MOVQ table_len+32(FP), R9
	MOVQ indices_base+48(FP), SI
	XORL AX, AX
	ANDQ $-64, CX
	JZ   done

	LEAQ      63(SP), R8
	ANDQ      $-64, R8
	XORL      DX, DX
	VMOVDQU64 valueOrder<>(SB), Z31

halfTable:
	EACH_REGISTER(LOAD_VIEWS)
	TRANSPOSE(STORE_HALF_PLANE)
	ADDQ $1024, BX
	ADDQ $64, DX
	CMPQ DX, R9
	JB   halfTable

	VMOVDQU64 rowOrder<>(SB), Z31

	PCALIGN $64

rows:
	VMOVDQU32    (SI), Z16
	VMOVDQU32    64(SI), Z17
	VMOVDQU32    128(SI), Z18
	VMOVDQU32    192(SI), Z19
	VPMAXUD      Z16, Z17, Z20
	VPMAXUD      Z18, Z19, Z21
	VPMAXUD      Z20, Z21, Z20
	VPBROADCASTD R9, Z21
	VPCMPUD      $5, Z21, Z20, K1 // at least the table's length
	KORTESTW     K1, K1
	JNZ          done

	VPACKUSDW Z17, Z16, Z16
	VPACKUSDW Z19, Z18, Z18
	VPACKUSWB Z18, Z16, Z16
	VPERMB    Z16, Z31, Z16
	EACH_REGISTER(LOOK_UP)
	TRANSPOSE(STORE_VIEWS)
	ADDQ      $256, SI
	ADDQ      $1024, DI
	ADDQ      $64, AX
	CMPQ      AX, CX
	JB        rows

done:
	MOVQ AX, ret+72(FP)
	VZEROUPPER
	RET
