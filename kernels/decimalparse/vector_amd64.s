//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// The vector parser finds the point with a bit mask. The point and the scale say
// where in the text each digit of the result is, so one shuffle lines up 32 of
// them, and four multiplications turn them into two words.

#define TEXT_START SI
#define LENGTH     CX
#define POINT      DI  // where the point is, or LENGTH if there is none
#define BUFFER_END R8  // until POINT is known; zero once an exponent is taken off
#define DIGITS     R8  // from then on: the result's digits, with the sign as a zero
#define SHIFT      R9  // the scale plus the exponent
#define TABLES     R10
#define LIMIT      R11

// NON_DIGITS sets a bit of mask for each byte of text that is no digit.
#define NON_DIGITS(text, mask) \
	VPXOR     vectorTables_zeroChar(TABLES), text, Y2 \
	VPADDUSB  vectorTables_aboveNine(TABLES), Y2, Y2  \
	VPMOVMSKB Y2, mask

// NON_SPACES sets a bit of mask for each byte of text that is no ASCII space.
#define NON_SPACES(text, mask) \
	VPSUBB    vectorTables_tabChar(TABLES), text, Y2   \
	VPMINUB   vectorTables_tabToReturn(TABLES), Y2, Y3 \
	VPCMPEQB  Y2, Y3, Y2                               \
	VPCMPEQB  vectorTables_spaceChar(TABLES), text, Y3 \
	VPOR      Y2, Y3, Y2                               \
	VPMOVMSKB Y2, mask                                 \
	NOTL      mask

// SIGN_AT sets sign to 1 or -1 if the byte is a sign, and otherwise to 0.
#define SIGN_AT(address, sign) \
	MOVBLZX address, sign \
	MOVBQSX vectorTables_signs(TABLES)(sign*1), sign

// GATHER reads from Y0 the 32 digits that end shift places after the point, with
// zeros for those that Y0 lacks. It leaves the value of the first 16 in X1 and
// of the last 16 in X2. Subtracting Y5 makes zeros of signs, which are below '0',
// and of whatever follows the text.
#define GATHER(point, shift, weights) \
	VPSUBUSB     Y5, Y0, Y1                                                           \
	VPERMQ       $0xEE, Y1, Y2                                                        \
	VINSERTI128  $1, X1, Y1, Y1                                                       \
	VMOVQ        point, X3                                                            \
	VPBROADCASTB X3, Y3                                                               \
	VPADDB       (vectorTables_aroundPoint+const_pointAt-32)(TABLES)(shift*1), Y3, Y3 \
	VPADDUSB     vectorTables_aboveLane(TABLES), Y3, Y4                               \
	VPSUBB       vectorTables_laneBytes(TABLES), Y3, Y3                               \
	VPADDUSB     vectorTables_aboveLane(TABLES), Y3, Y3                               \
	VPSHUFB      Y4, Y1, Y1                                                           \
	VPSHUFB      Y3, Y2, Y2                                                           \
	VPOR         Y2, Y1, Y1                                                           \
	VPMADDUBSW   weights(TABLES), Y1, Y1                                              \
	VPMADDWD     vectorTables_hundreds(TABLES), Y1, Y1                                \
	VPACKUSDW    Y1, Y1, Y1                                                           \
	VPMADDWD     vectorTables_tenThousands(TABLES), Y1, Y1                            \
	VPSRLQ       $32, Y1, Y2                                                          \
	VPMULUDQ     vectorTables_hundredMillions(TABLES), Y1, Y1                         \
	VPADDQ       Y2, Y1, Y1                                                           \
	VEXTRACTI128 $1, Y1, X2

// START_RESULT sets the result to X1 times 10^16, and DX to X2.
#define START_RESULT \
	VMOVQ X1, AX                 \
	MOVQ  $10000000000000000, DX \
	MULXQ AX, R12, R13           \
	VMOVQ X2, DX                 \
	XORL  R14, R14               \
	XORL  R15, R15

// MULTIPLY_ADD multiplies the result by factor and adds x.
#define MULTIPLY_ADD(factor, x) \
	MOVQ  factor, DX   \
	IMULQ DX, R15      \
	MULXQ R14, R14, AX \
	ADDQ  AX, R15      \
	MULXQ R13, R13, BX \
	MULXQ R12, R12, AX \
	VMOVQ x, DX        \
	ADDQ  DX, R12      \
	ADCQ  AX, R13      \
	ADCQ  BX, R14      \
	ADCQ  $0, R15

// ROUNDING uses up DIGITS, and sets the carry flag if the first dropped digit is
// 5 or more. That digit is beyond the point unless SHIFT is negative.
#define ROUNDING \
	BTQ     $63, SHIFT                 \
	SBBQ    $-1, DIGITS                \
	XORL    BX, BX                     \
	CMPQ    DIGITS, LENGTH             \
	CMOVQCC BX, DIGITS                 \
	MOVBLZX (TEXT_START)(DIGITS*1), AX \
	CMOVLCC BX, AX                     \
	ADDB    $(256-0x35), AX

// number parses one text. It is called from assembly only.
//
// In:  TEXT_START, LENGTH, BUFFER_END, SHIFT, TABLES, and LIMIT, the address of
//      10^precision. It reads nothing before TEXT_START or from BUFFER_END on.
// Out: a verdict in AX, and the result in R12 (lowest) to R15, zero unless accepted.
//
// It keeps only TABLES and LIMIT.
TEXT number<>(SB), NOSPLIT|NOFRAME, $0-0
load:
	LEAQ    32(TEXT_START), AX
	CMPQ    AX, BUFFER_END
	JHI     loadInPieces
	VMOVDQU (TEXT_START), Y0

loaded:
	// Y0 starts with the text, and may hold anything after it.
	MOVL    $32, AX
	SUBQ    LENGTH, AX
	JCS     scanLong
	VMOVDQU vectorTables_zerosThenFull(TABLES)(AX*1), Y5
	NON_DIGITS(Y0, BX)
	MOVQ      $-1, R13
	BZHIQ     LENGTH, R13, R13
	ANDL      R13, BX
	CMPL      BX, R13
	JEQ       reject                                 // no digit
	SIGN_AT((TEXT_START), AX)
	ANDL      $1, AX
	XORL      AX, BX
	VPCMPEQB  vectorTables_pointChar(TABLES), Y0, Y2
	VPMOVMSKB Y2, AX
	ANDNL     BX, AX, AX                             // what is not a point
	BLSRL     BX, DX                                 // or not the first
	ORL       DX, AX
	JNE       notPlain
	LEAQ      1(R13)(BX*1), POINT
	TZCNTQ    POINT, POINT

	// Down to -30 digits, which give zero, are let in to spare small numbers at a
	// negative scale a branch.
	LEAQ (POINT)(SHIFT*1), DIGITS
	LEAQ 30(DIGITS), AX
	CMPQ AX, $(30+32)
	JHI  manyDigits
	GATHER(POINT, SHIFT, vectorTables_tens)
	START_RESULT
	ROUNDING
	ADCQ DX, R12
	ADCQ $0, R13

checkAndSign:
	CMPQ R12, uint256_w0(LIMIT)
	MOVQ R13, AX
	SBBQ uint256_w1(LIMIT), AX
	MOVQ R14, AX
	SBBQ uint256_w2(LIMIT), AX
	MOVQ R15, AX
	SBBQ uint256_w3(LIMIT), AX
	JCC  reject
	SIGN_AT((TEXT_START), AX)
	SARQ $1, AX
	XORQ AX, R12
	XORQ AX, R13
	XORQ AX, R14
	XORQ AX, R15
	SUBQ AX, R12
	SBBQ AX, R13
	SBBQ AX, R14
	SBBQ AX, R15
	MOVL $const_accepted, AX
	RET

loadInPieces:
	// Two loads that overlap cover the text and nothing else.
	CMPQ        LENGTH, $16
	JCS         below16
	MOVQ        LENGTH, AX
	NEGQ        AX
	VMOVDQU     (TEXT_START), X0
	VMOVDQU     -16(TEXT_START)(LENGTH*1), X1
	VPSHUFB     (vectorTables_ramp+32)(TABLES)(AX*1), X1, X1
	VINSERTI128 $1, X1, Y0, Y0
	JMP         loaded

below16:
	CMPQ        LENGTH, $8
	JCS         below8
	MOVQ        LENGTH, AX
	NEGQ        AX
	VMOVQ       (TEXT_START), X0
	VMOVQ       -8(TEXT_START)(LENGTH*1), X1
	VPSHUFB     (vectorTables_ramp+16)(TABLES)(AX*1), X1, X1
	VPUNPCKLQDQ X1, X0, X0
	JMP         loaded

below8:
	CMPQ  LENGTH, $4
	JCS   below4
	MOVL  (TEXT_START), AX
	MOVL  -4(TEXT_START)(LENGTH*1), BX
	LEAQ  -32(LENGTH*8), DX
	SHLXQ DX, BX, BX
	ORQ   BX, AX
	VMOVQ AX, X0
	JMP   loaded

below4:
	TESTQ   LENGTH, LENGTH
	JEQ     reject
	MOVQ    LENGTH, BX
	SHRQ    $1, BX
	MOVBLZX (TEXT_START), AX
	VMOVQ   AX, X0
	VPINSRB $1, (TEXT_START)(BX*1), X0, X0
	VPINSRB $2, -1(TEXT_START)(LENGTH*1), X0, X0
	JMP     loaded

scanLong:
	// Count in R13 the bytes after the sign that are no digits. R12 is the next
	// to look at, and R14 where the last load starts.
	CMPQ  LENGTH, $const_longestVectorText
	JHI   decline
	SIGN_AT((TEXT_START), R12)
	ANDL  $1, R12
	XORL  R13, R13
	LEAQ  -32(LENGTH), R14
	MOVQ  LENGTH, POINT

scanNext:
	MOVQ    R12, AX
	CMPQ    AX, R14
	CMOVQHI R14, AX
	VMOVDQU (TEXT_START)(AX*1), Y1
	NON_DIGITS(Y1, BX)
	MOVQ    R12, DX
	SUBQ    AX, DX
	SHRXL   DX, BX, BX
	TZCNTL  BX, AX
	LEAQ    (R12)(AX*1), AX
	CMOVQCC AX, POINT
	POPCNTL BX, BX
	ADDL    BX, R13
	ADDQ    $32, R12
	CMPQ    R12, LENGTH
	JCS     scanNext

	CMPL R13, $1
	JHI  notPlain
	JCS  scanned
	CMPB (TEXT_START)(POINT*1), $0x2E
	JNE  notPlain

scanned:
	VMOVDQU vectorTables_zeroChar(TABLES), Y5
	LEAQ    (POINT)(SHIFT*1), DIGITS

manyDigits:
	// Groups of 31 digits, which fit one load even with the point among them.
	// The first group takes what is left over. From here on DIGITS and SHIFT
	// stand for the end of the current group, and X6 for that of the last.
	TESTQ DIGITS, DIGITS
	JLT   tiny
	CMPQ  DIGITS, $const_mostVectorDigits
	JGT   decline
	VMOVQ DIGITS, X6

findFirstGroup:
	CMPQ DIGITS, $31
	JLE  firstGroup
	SUBQ $31, DIGITS
	SUBQ $31, SHIFT
	JMP  findFirstGroup

firstGroup:
	GATHER(POINT, SHIFT, vectorTables_tens)
	START_RESULT
	ADDQ DX, R12
	ADCQ $0, R13
	JMP  groupDone

nextGroup:
	MOVQ    POINT, BX
	MOVQ    LENGTH, AX
	SUBQ    $32, AX
	JLS     groupLoaded            // Y0 holds all of a short text
	CMPQ    AX, DIGITS
	CMOVQHI DIGITS, AX
	VMOVDQU (TEXT_START)(AX*1), Y0
	SUBQ    AX, BX

groupLoaded:
	ADDQ $31, DIGITS
	ADDQ $31, SHIFT
	GATHER(BX, SHIFT, vectorTables_tensButFirst)
	MULTIPLY_ADD($1000000000000000, X1)
	MULTIPLY_ADD($10000000000000000, X2)

groupDone:
	VMOVQ X6, AX
	CMPQ  DIGITS, AX
	JLT   nextGroup
	ROUNDING
	ADCQ  $0, R12
	ADCQ  $0, R13
	ADCQ  $0, R14
	ADCQ  $0, R15
	JMP   checkAndSign

notPlain:
	// Take off white space or an exponent, and try again. Y1 gets the end of the
	// text, which starts at R12 and has the bytes in the mask R13.
	TESTQ   BUFFER_END, BUFFER_END
	JEQ     malformed
	VMOVDQA Y0, Y1
	XORL    R12, R12
	MOVL    $-1, R13
	BZHIL   LENGTH, R13, R13
	CMPQ    LENGTH, $32
	JLS     trim
	LEAQ    -32(LENGTH), R12
	VMOVDQU (TEXT_START)(R12*1), Y1

trim:
	NON_SPACES(Y0, AX)
	NON_SPACES(Y1, BX)
	TZCNTL AX, AX
	ANDL   R13, BX
	LEAQ   1(BX)(BX*1), BX
	BSRQ   BX, BX
	ADDQ   R12, BX
	SUBQ   AX, BX
	JLE    reject                 // nothing but spaces
	CMPQ   BX, LENGTH
	JEQ    exponent
	ADDQ   AX, TEXT_START
	MOVQ   BX, LENGTH
	JMP    load

exponent:
	// Its digits start at BX, its sign is R13, and its e is at R12.
	NON_DIGITS(Y1, BX)
	ANDL    R13, BX
	JEQ     decline
	BSRL    BX, BX
	ADDQ    BX, R12
	LEAQ    1(R12), BX
	SIGN_AT((TEXT_START)(R12*1), R13)
	MOVL    R13, AX
	ANDL    $1, AX
	SUBQ    AX, R12
	JLE     malformed
	MOVBLZX (TEXT_START)(R12*1), AX
	ORL     $0x20, AX
	CMPL    AX, $0x65
	JNE     malformed
	CMPQ    BX, LENGTH
	JEQ     malformed
	XORL    AX, AX

exponentDigit:
	MOVBLZX (TEXT_START)(BX*1), DX
	LEAL    (AX)(AX*4), AX
	LEAL    -0x30(DX)(AX*2), AX
	CMPL    AX, $9999
	JHI     decline
	INCQ    BX
	CMPQ    BX, LENGTH
	JCS     exponentDigit
	ORQ     $1, R13
	IMULQ   R13, AX
	ADDQ    AX, SHIFT
	MOVQ    R12, LENGTH
	XORL    BUFFER_END, BUFFER_END
	JMP     loaded

malformed:
	// A byte outside ASCII at either end may belong to white space.
	MOVBLZX (TEXT_START), AX
	ORB     -1(TEXT_START)(LENGTH*1), AX
	JMI     decline

reject:
	MOVL $const_rejected, AX
	JMP  zero

decline:
	MOVL $const_declined, AX
	JMP  zero

tiny:
	MOVL $const_accepted, AX

zero:
	XORL R12, R12
	XORL R13, R13
	XORL R14, R14
	XORL R15, R15
	RET

// func parseAVX2(n *uint256, s string, precision, scale int32) verdict
TEXT ·parseAVX2(SB), NOSPLIT, $0-33
	MOVQ    ·tables(SB), TABLES
	MOVQ    s_base+8(FP), TEXT_START
	MOVQ    s_len+16(FP), LENGTH
	MOVLQSX scale+28(FP), SHIFT
	MOVL    precision+24(FP), AX
	IMULL   $uint256__size, AX
	LEAQ    ·powersOfTen(SB), LIMIT
	ADDQ    AX, LIMIT
	LEAQ    (TEXT_START)(LENGTH*1), BUFFER_END
	CALL    number<>(SB)
	MOVQ    n+0(FP), DI
	MOVQ    R12, uint256_w0(DI)
	MOVQ    R13, uint256_w1(DI)
	MOVQ    R14, uint256_w2(DI)
	MOVQ    R15, uint256_w3(DI)
	MOVB    AX, ret+32(FP)
	VZEROUPPER
	RET

// func castAVX2(values []byte, in *input, first int, rows rowSet, scale int, limit *uint256, width int) (undone, bad rowSet)
TEXT ·castAVX2(SB), NOSPLIT, $8-88
	MOVQ  ·tables(SB), TABLES
	MOVQ  limit+56(FP), LIMIT
	MOVQ  $0, undone+72(FP)
	MOVQ  $0, bad+80(FP)
	MOVQ  rows+40(FP), AX
	TESTQ AX, AX
	JEQ   done

row:
	// As in input.text, the row goes from SI to CX in the buffer whose slice
	// header is at DX. AX has the rows that are left.
	TZCNTQ  AX, BX
	BLSRQ   AX, AX
	MOVQ    AX, rows+40(FP)
	MOVQ    BX, slot-8(SP)
	ADDQ    first+32(FP), BX
	MOVQ    in+24(FP), DI
	MOVQ    input_index(DI), AX
	MOVQ    input_buffers(DI), DX
	CMPQ    input_stride(DI), $const_largeOffsetStride
	JCC     wideEntry
	MOVLQSX (AX)(BX*4), SI
	MOVLQSX 4(AX)(BX*4), CX

located:
	MOVQ  8(DX), BUFFER_END
	CMPQ  CX, BUFFER_END
	JHI   leaveUndone
	SUBQ  SI, LENGTH
	JCS   leaveUndone
	ADDQ  (DX), TEXT_START
	ADDQ  (DX), BUFFER_END
	MOVQ  scale+48(FP), SHIFT
	CALL  number<>(SB)
	TESTL AX, AX
	JNE   notAccepted

store:
	MOVQ  width+64(FP), AX
	MOVQ  slot-8(SP), DI
	IMULQ AX, DI
	ADDQ  values_base+0(FP), DI
	CMPL  AX, $16
	JCS   storeNarrow
	MOVQ  R12, (DI)
	MOVQ  R13, 8(DI)
	JEQ   next
	MOVQ  R14, 16(DI)
	MOVQ  R15, 24(DI)

next:
	MOVQ  rows+40(FP), AX
	TESTQ AX, AX
	JNE   row

done:
	VZEROUPPER
	RET

storeNarrow:
	MOVL R12, (DI)
	CMPL AX, $4
	JEQ  next
	MOVQ R12, (DI)
	JMP  next

wideEntry:
	JHI  view
	MOVQ (AX)(BX*8), SI
	MOVQ 8(AX)(BX*8), CX
	JMP  located

view:
	// Short and long rows are mixed too evenly for a branch.
	SHLQ    $4, BX
	MOVL    (AX)(BX*1), CX
	MOVL    8(AX)(BX*1), R12
	MOVL    12(AX)(BX*1), SI
	INCQ    R12
	ADDQ    $const_inlineStart, BX
	XORL    AX, AX
	CMPL    CX, $(const_viewStride-const_inlineStart)
	CMOVQLS AX, R12
	CMOVQLS BX, SI
	CMPQ    R12, (input_buffers+8)(DI)
	JCC     leaveUndone
	LEAQ    (R12)(R12*2), R12
	LEAQ    (DX)(R12*8), DX
	ADDQ    SI, CX
	JMP     located

notAccepted:
	CMPL AX, $const_declined
	JEQ  leaveUndone
	MOVQ slot-8(SP), BX
	MOVQ bad+80(FP), AX
	BTSQ BX, AX
	MOVQ AX, bad+80(FP)
	JMP  store

leaveUndone:
	MOVQ slot-8(SP), BX
	MOVQ undone+72(FP), AX
	BTSQ BX, AX
	MOVQ AX, undone+72(FP)
	JMP  next
