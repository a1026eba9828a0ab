//go:build !noasm

#include "textflag.h"

// The loops that gain from AVX-512, sixteen rows at a time. loops.go says what
// each one computes.

// Predicates of VPCMP, which compares its second vector with its first.
#define BELOW    $1
#define AT_LEAST $5
#define ABOVE    $6

// Each LOAD puts the sixteen integers from row AX in Z0, as 32 bits.
#define LOAD8  VPMOVZXBD (SI)(AX*1), Z0
#define LOAD16 VPMOVZXWD (SI)(AX*2), Z0
#define LOAD32 VMOVDQU32 (SI)(AX*4), Z0

// Capping at the limit first keeps a large integer from wrapping below it.
#define LOAD64 \
	VPMINUQ  (SI)(AX*8), Z12, Z0;   \
	VPMINUQ  64(SI)(AX*8), Z12, Z1; \
	VPERMT2D Z1, Z13, Z0

DATA lowHalves<>+0(SB)/8, $0x0E0C0A0806040200
DATA lowHalves<>+8(SB)/8, $0x1E1C1A1816141210
GLOBL lowHalves<>(SB), RODATA|NOPTR, $16

#define NARROW(LOAD, dense, masked) \
	TESTQ     BX, BX;                    \
	JNZ       masked;                    \
	PCALIGN   $32;                       \
dense:                                   \
	LOAD;                                \
	VPCMPUD   AT_LEAST, Z15, Z0, K1;     \
	KORTESTW  K1, K1;                    \
	JNZ       done;                      \
	VMOVDQU32 Z0, (DI)(AX*4);            \
	ADDQ      $16, AX;                   \
	CMPQ      AX, CX;                    \
	JB        dense;                     \
	JMP       done;                      \
	PCALIGN   $32;                       \
masked:                                  \
	LOAD;                                \
	KMOVW     (BX), K2;                  \
	VPCMPUD   AT_LEAST, Z15, Z0, K2, K1; \
	KORTESTW  K1, K1;                    \
	JNZ       done;                      \
	VPBLENDMD Z0, Z14, K2, Z0;           \
	VMOVDQU32 Z0, (DI)(AX*4);            \
	ADDQ      $2, BX;                    \
	ADDQ      $16, AX;                   \
	CMPQ      AX, CX;                    \
	JB        masked;                    \
	JMP       done

// func narrowAVX512(dst []uint32, src []byte, width int, valid []byte, limit, fill uint32) int
TEXT ·narrowAVX512(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	MOVQ width+48(FP), DX
	MOVQ valid_base+56(FP), BX
	XORL AX, AX
	ANDQ $-16, CX
	JZ   done

	MOVL         limit+80(FP), R8
	MOVL         fill+84(FP), R9
	VPBROADCASTD R8, Z15
	VPBROADCASTD R9, Z14

	CMPQ DX, $4
	JE   width4
	JA   width8
	CMPQ DX, $2
	JE   width2
	NARROW(LOAD8, dense1, masked1)

width2:
	NARROW(LOAD16, dense2, masked2)

width4:
	NARROW(LOAD32, dense4, masked4)

width8:
	VPMOVZXBD    lowHalves<>(SB), Z13
	VPBROADCASTQ R8, Z12
	NARROW(LOAD64, dense8, masked8)

done:
	MOVQ AX, ret+88(FP)
	VZEROUPPER
	RET

// Copies the views of four rows, a whole cache line, with one store. One load
// fetches two indices, which are doubled since addresses scale by 8 at most.
// Checked indices are below 2^31, so the shift leaves none of the first behind.
#define GATHER_QUAD(quad) \
	MOVQ            (16*quad)(SI), R8;    \
	MOVQ            (16*quad+8)(SI), R10; \
	LEAL            (R8)(R8*1), R9;       \
	LEAL            (R10)(R10*1), R11;    \
	SHRQ            $31, R8;              \
	SHRQ            $31, R10;             \
	VMOVDQU         (BX)(R9*8), X2;       \
	VBROADCASTI32X4 (BX)(R8*8), K2, Z2;   \
	VBROADCASTI32X4 (BX)(R11*8), K3, Z2;  \
	VBROADCASTI32X4 (BX)(R10*8), K4, Z2;  \
	VMOVDQU32       Z2, (64*quad)(DI)

#define GATHER_SIXTEEN \
	VMOVDQU32 (SI), Z0;              \
	VPCMPUD   AT_LEAST, Z15, Z0, K1; \
	KORTESTW  K1, K1;                \
	JNZ       done;                  \
	GATHER_QUAD(0);                  \
	GATHER_QUAD(1);                  \
	GATHER_QUAD(2);                  \
	GATHER_QUAD(3);                  \
	ADDQ      $64, SI;               \
	ADDQ      $256, DI;              \
	ADDQ      $16, AX

// func gatherAVX512(dst, table []view, indices []uint32, prefetch bool) int
TEXT ·gatherAVX512(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ table_base+24(FP), BX
	MOVQ table_len+32(FP), DX
	MOVQ indices_base+48(FP), SI
	XORL AX, AX
	ANDQ $-16, CX
	JZ   done

	VPBROADCASTD DX, Z15
	MOVL         $0x00F0, DX
	KMOVW        DX, K2              // K2, K3 and K4 select the last three lanes
	KSHIFTLW     $4, K2, K3
	KSHIFTLW     $8, K2, K4
	CMPB         prefetch+72(FP), $0
	JNE          prefetching

	PCALIGN $64

cached:
	GATHER_SIXTEEN
	CMPQ AX, CX
	JB   cached
	JMP  done

	PCALIGN $64

prefetching:
	PREFETCHT0 1024(SI)
	PREFETCHT0 2048(DI)
	PREFETCHT0 2112(DI)
	PREFETCHT0 2176(DI)
	PREFETCHT0 2240(DI)
	GATHER_SIXTEEN
	CMPQ       AX, CX
	JB         prefetching

done:
	MOVQ AX, ret+80(FP)
	VZEROUPPER
	RET

// The whole bitmap, of at most 128 bytes, is held in two registers.
//
// func intersectValidityAVX512(valid []byte, indices []uint32, bits []byte, shift uint32) int
TEXT ·intersectValidityAVX512(SB), NOSPLIT, $0-88
	MOVQ valid_base+0(FP), DI
	MOVQ indices_base+24(FP), SI
	MOVQ indices_len+32(FP), CX
	MOVQ bits_base+48(FP), BX
	MOVQ bits_len+56(FP), DX
	XORL AX, AX
	ANDQ $-16, CX
	JZ   done

	// A masked load does not touch the bytes that it leaves out.
	MOVQ       $-1, R8
	BZHIQ      DX, R8, R9
	KMOVQ      R9, K1
	VMOVDQU8.Z (BX), K1, Z12
	SUBQ       $64, DX
	JBE        loaded
	BZHIQ      DX, R8, R9
	KMOVQ      R9, K1
	VMOVDQU8.Z 64(BX), K1, Z13

loaded:
	MOVL         shift+72(FP), DX
	VPBROADCASTD DX, Z14
	MOVL         $1, DX
	VPBROADCASTD DX, Z15

loop:
	VPADDD   (SI)(AX*4), Z14, Z0
	VPSRLD   $5, Z0, Z1
	VPERMI2D Z13, Z12, Z1        // the word that has each bit
	VPROLVD  Z0, Z15, Z0         // the bit within that word
	VPTESTMD Z0, Z1, K1
	KMOVW    K1, DX
	ANDW     DX, (DI)
	ADDQ     $2, DI
	ADDQ     $16, AX
	CMPQ     AX, CX
	JB       loop

done:
	MOVQ AX, ret+80(FP)
	VZEROUPPER
	RET

// Row r goes to lane r%4, so that in-lane shuffles yield the views of four
// neighbouring rows.
DATA dealRows<>+0(SB)/8, $0x0D0905010C080400
DATA dealRows<>+8(SB)/8, $0x0F0B07030E0A0602
GLOBL dealRows<>(SB), RODATA|NOPTR, $16

// Writes the views of four rows. In every byte of its word, Z2 has how many bytes
// a row keeps, and Z3 how far before the value the row's load begins. The kept
// bytes are shuffled over a background of (length, 0, 0, offset).
#define VIEW_QUAD(quad, words, spread) \
	MOVL         (16*quad)(R13), R10;     \
	MOVL         (16*quad+4)(R13), R11;   \
	VMOVDQU      (DX)(R10*1), X4;         \
	VINSERTI128  $1, (DX)(R11*1), Y4, Y4; \
	MOVL         (16*quad+8)(R13), R10;   \
	MOVL         (16*quad+12)(R13), R11;  \
	VINSERTI32X4 $2, (DX)(R10*1), Z4, Z4; \
	VINSERTI32X4 $3, (DX)(R11*1), Z4, Z4; \
	VPSHUFD      $(0x55*quad), Z2, Z5;    \
	VPSHUFD      $(0x55*quad), Z3, Z6;    \
	VPCMPUB      BELOW, Z5, Z12, K1;      \
	VPADDB       Z12, Z6, Z6;             \
	VPSHUFD.Z    spread, words, K7, Z5;   \
	VPSHUFB      Z6, Z4, K1, Z5;          \
	VMOVDQU32    Z5, (64*quad)(DI)

#define FIRST_PAIR  $0x40
#define SECOND_PAIR $0xC2

// The frame holds where the sixteen loads begin, in one cache line.
//
// func buildViewsAVX512(dst []view, starts, ends []uint32, valid, text []byte) int
TEXT ·buildViewsAVX512(SB), NOSPLIT, $128-128
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ starts_base+24(FP), R8
	MOVQ ends_base+48(FP), R9
	MOVQ valid_base+72(FP), BX
	MOVQ text_base+96(FP), DX
	XORL AX, AX
	ANDQ $-16, CX
	JZ   done

	LEAQ            63(SP), R13
	ANDQ            $-64, R13
	MOVQ            text_len+104(FP), R10
	VPBROADCASTD    R10, Z15
	SUBQ            $16, R10
	VPBROADCASTD    R10, Z14              // the last byte at which a load can begin
	VPMOVZXBD       dealRows<>(SB), Z13
	VBROADCASTI32X4 ·viewPlaces(SB), Z12
	VBROADCASTI32X4 ·fillWords(SB), Z9
	MOVL            $12, R10
	VPBROADCASTD    R10, Z8
	MOVL            $4, R10
	VPBROADCASTD    R10, Z10
	MOVL            $0x9999, R10
	KMOVW           R10, K7               // the length and the offset of each view
	KXNORW          K2, K2, K2

loop:
	VMOVDQU32 (R8)(AX*4), Z0
	VMOVDQU32 (R9)(AX*4), Z1
	VPCMPUD   ABOVE, Z1, Z0, K1
	VPCMPUD   ABOVE, Z15, Z1, K3
	KORTESTW  K1, K3
	JNZ       done

	// A load that would cross the end of text begins earlier.
	VPMINUD   Z14, Z0, Z3
	VMOVDQU32 Z3, (R13)
	VPSUBD    Z3, Z0, Z3

	TESTQ BX, BX
	JZ    lengths
	KMOVW (BX), K2
	ADDQ  $2, BX

	// A null has length zero, which makes its whole view zero.
lengths:
	VPSUBD.Z   Z0, Z1, K2, Z1
	VPERMD     Z1, Z13, Z1
	VPERMD     Z3, Z13, Z3
	VPCMPUD    ABOVE, Z8, Z1, K1 // long values...
	VPERMD.Z   Z0, Z13, K1, Z0   // ...have an offset...
	VPBLENDMD  Z10, Z1, K1, Z2   // ...and keep only a prefix
	VPSHUFB    Z9, Z2, Z2
	VPSHUFB    Z9, Z3, Z3
	VPUNPCKLDQ Z0, Z1, Z7
	VPUNPCKHDQ Z0, Z1, Z1

	VIEW_QUAD(0, Z7, FIRST_PAIR)
	VIEW_QUAD(1, Z7, SECOND_PAIR)
	VIEW_QUAD(2, Z1, FIRST_PAIR)
	VIEW_QUAD(3, Z1, SECOND_PAIR)
	ADDQ $256, DI
	ADDQ $16, AX
	CMPQ AX, CX
	JB   loop

done:
	MOVQ AX, ret+120(FP)
	VZEROUPPER
	RET
