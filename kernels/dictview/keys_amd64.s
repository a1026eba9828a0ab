//go:build !noasm

#include "textflag.h"

// The loops over keys. loops.go says what each one computes.

DATA laneBits<>+0(SB)/8, $0x0000000200000001
DATA laneBits<>+8(SB)/8, $0x0000000800000004
DATA laneBits<>+16(SB)/8, $0x0000002000000010
DATA laneBits<>+24(SB)/8, $0x0000008000000040
GLOBL laneBits<>(SB), RODATA|NOPTR, $32

// Each LOAD puts the eight integers from row AX in Y0, as 32 bits.
#define LOAD8  VPMOVZXBD (SI)(AX*1), Y0
#define LOAD16 VPMOVZXWD (SI)(AX*2), Y0
#define LOAD32 VMOVDQU (SI)(AX*4), Y0

// Anything in the high half makes the result all ones, above any limit.
#define LOAD64 \
	VMOVDQU  (SI)(AX*8), Y1;              \
	VSHUFPS  $0x88, 32(SI)(AX*8), Y1, Y0; \
	VSHUFPS  $0xDD, 32(SI)(AX*8), Y1, Y1; \
	VPCMPEQD Y12, Y1, Y1;                 \
	VPCMPEQD Y12, Y1, Y1;                 \
	VPOR     Y1, Y0, Y0;                  \
	VPERMQ   $0xD8, Y0, Y0

// Y1 marks the lanes of Y0 that are at or above the limit in Y15.
#define MARK_TOO_LARGE \
	VPMAXUD  Y15, Y0, Y1; \
	VPCMPEQD Y0, Y1, Y1

#define NARROW(LOAD, dense, masked) \
	TESTQ        BX, BX;          \
	JNZ          masked;          \
dense:                            \
	LOAD;                         \
	MARK_TOO_LARGE;               \
	VTESTPS      Y1, Y1;          \
	JNZ          done;            \
	VMOVDQU      Y0, (DI)(AX*4);  \
	ADDQ         $8, AX;          \
	CMPQ         AX, CX;          \
	JB           dense;           \
	JMP          done;            \
masked:                           \
	LOAD;                         \
	MARK_TOO_LARGE;               \
	VPBROADCASTB (BX), Y2;        \
	VPAND        Y13, Y2, Y2;     \
	VPCMPEQD     Y13, Y2, Y2;     \
	VTESTPS      Y2, Y1;          \
	JNZ          done;            \
	VPBLENDVB    Y2, Y0, Y14, Y0; \
	VMOVDQU      Y0, (DI)(AX*4);  \
	INCQ         BX;              \
	ADDQ         $8, AX;          \
	CMPQ         AX, CX;          \
	JB           masked;          \
	JMP          done

// func narrowAVX2(dst []uint32, src []byte, width int, valid []byte, limit, fill uint32) int
TEXT ·narrowAVX2(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	MOVQ width+48(FP), DX
	MOVQ valid_base+56(FP), BX
	XORL AX, AX
	ANDQ $-8, CX
	JZ   done

	MOVL         limit+80(FP), R8
	MOVL         fill+84(FP), R9
	VMOVD        R8, X15
	VMOVD        R9, X14
	VPBROADCASTD X15, Y15
	VPBROADCASTD X14, Y14
	VMOVDQU      laneBits<>(SB), Y13
	VPXOR        Y12, Y12, Y12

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
	NARROW(LOAD64, dense8, masked8)

done:
	MOVQ AX, ret+88(FP)
	VZEROUPPER
	RET

// Copies the views of two rows. One load fetches both indices, and one addition
// doubles both, since addresses scale by 8 at most. Checked indices are below
// 2^31, so nothing carries.
#define GATHER_PAIR(pair) \
	MOVQ        (8*pair)(SI), R8;       \
	ADDQ        R8, R8;                 \
	MOVL        R8, R9;                 \
	SHRQ        $32, R8;                \
	VMOVDQU     (BX)(R9*8), X2;         \
	VINSERTI128 $1, (BX)(R8*8), Y2, Y2; \
	VMOVDQU     Y2, (32*pair)(DI)

// func gatherAVX2(dst, table []view, indices []uint32) int
TEXT ·gatherAVX2(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ table_base+24(FP), BX
	MOVQ table_len+32(FP), DX
	MOVQ indices_base+48(FP), SI
	XORL AX, AX
	ANDQ $-16, CX
	JZ   done

	VMOVD        DX, X15
	VPBROADCASTD X15, Y15

	PCALIGN $64

loop:
	VMOVDQU (SI), Y0
	VPMAXUD 32(SI), Y0, Y0
	MARK_TOO_LARGE
	VTESTPS Y1, Y1
	JNZ     done
	GATHER_PAIR(0)
	GATHER_PAIR(1)
	GATHER_PAIR(2)
	GATHER_PAIR(3)
	GATHER_PAIR(4)
	GATHER_PAIR(5)
	GATHER_PAIR(6)
	GATHER_PAIR(7)
	ADDQ    $64, SI
	ADDQ    $256, DI
	ADDQ    $16, AX
	CMPQ    AX, CX
	JB      loop

done:
	MOVQ AX, ret+72(FP)
	VZEROUPPER
	RET

// Clears the bit of each row that has a zero at bit Y0 of its word in Y3, and
// moves on to the next eight.
#define INTERSECT_EIGHT \
	VPSRLVD   Y0, Y3, Y3;  \
	VPSLLD    $31, Y3, Y3; \
	VMOVMSKPS Y3, DX;      \
	ANDB      DX, (DI);    \
	INCQ      DI;          \
	ADDQ      $8, AX

// The bitmap has at least 32 bytes. If that is all, it is held in a register.
//
// func intersectValidityAVX2(valid []byte, indices []uint32, bits []byte, shift uint32) int
TEXT ·intersectValidityAVX2(SB), NOSPLIT, $0-88
	MOVQ valid_base+0(FP), DI
	MOVQ indices_base+24(FP), SI
	MOVQ indices_len+32(FP), CX
	MOVQ bits_base+48(FP), BX
	XORL AX, AX
	ANDQ $-8, CX
	JZ   done

	MOVL         shift+72(FP), DX
	VMOVD        DX, X14
	VPBROADCASTD X14, Y14
	MOVQ         bits_len+56(FP), DX
	CMPQ         DX, $32
	JA           inMemory

	VMOVDQU  (BX), Y13
	VPCMPEQD Y15, Y15, Y15
	VPSRLD   $27, Y15, Y15 // 31

inRegister:
	VPADDD (SI)(AX*4), Y14, Y0
	VPSRLD $5, Y0, Y1
	VPERMD Y13, Y1, Y3
	VPAND  Y15, Y0, Y0
	INTERSECT_EIGHT
	CMPQ   AX, CX
	JB     inRegister
	JMP    done

inMemory:
	MOVL         $(1<<29), R8 // beyond any index, yet fits a lane
	CMPQ         DX, R8
	CMOVQHI      R8, DX
	SUBQ         $4, DX
	VMOVD        DX, X15
	VPBROADCASTD X15, Y15     // the last byte at which a word can be read

loop:
	VPADDD     (SI)(AX*4), Y14, Y0
	VPSRLD     $3, Y0, Y1
	VPMINUD    Y15, Y1, Y1         // the byte at which each word starts
	VPSLLD     $3, Y1, Y2
	VPSUBD     Y2, Y0, Y0          // the bit within that word
	VPCMPEQD   Y2, Y2, Y2
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y2, (BX)(Y1*1), Y3
	INTERSECT_EIGHT
	CMPQ       AX, CX
	JB         loop

done:
	MOVQ AX, ret+80(FP)
	VZEROUPPER
	RET
