#include "go_asm.h"
#include "textflag.h"

// In every function AX counts what is done, up to CX.

// WORDS sets each 16-bit lane of a register, named both as X and as Y, to a constant.
#define WORDS(value, x, y) \
	MOVL         $(value), AX; \
	VMOVD        AX, x;        \
	VPBROADCASTW x, y

// func subtractAVX2(out, a, b []byte)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	XORL AX, AX

next:
	VMOVDQU (SI)(AX*1), Y0
	VPSUBB  (DX)(AX*1), Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, CX
	JB      next
	VZEROUPPER
	RET

// func addAVX2(evens, odds []uint64, row []byte, weight uint16)
TEXT ·addAVX2(SB), NOSPLIT, $0-74
	MOVQ         evens_base+0(FP), DI
	MOVQ         evens_len+8(FP), CX
	MOVQ         odds_base+24(FP), DX
	MOVQ         row_base+48(FP), SI
	MOVWLZX      weight+72(FP), AX
	VMOVD        AX, X2
	VPBROADCASTW X2, Y2
	WORDS(0x00ff, X3, Y3)
	XORL         AX, AX

next:
	VMOVDQU (SI)(AX*8), Y0
	VPSRLW  $8, Y0, Y1
	VPAND   Y3, Y0, Y0
	VPMULLW Y2, Y0, Y0
	VPMULLW Y2, Y1, Y1
	VPADDW  (DI)(AX*8), Y0, Y0
	VPADDW  (DX)(AX*8), Y1, Y1
	VMOVDQU Y0, (DI)(AX*8)
	VMOVDQU Y1, (DX)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JB      next
	VZEROUPPER
	RET

// func takeAVX2(evens, odds []uint64, out []byte)
TEXT ·takeAVX2(SB), NOSPLIT, $0-72
	MOVQ evens_base+0(FP), SI
	MOVQ evens_len+8(FP), CX
	MOVQ odds_base+24(FP), DX
	MOVQ out_base+48(FP), DI
	WORDS(const_FullWeight/2, X2, Y2)
	WORDS(0xff00, X3, Y3)
	XORL AX, AX

next:
	VPADDW  (SI)(AX*8), Y2, Y0
	VPADDW  (DX)(AX*8), Y2, Y1
	VPSRLW  $8, Y0, Y0
	VPAND   Y3, Y1, Y1
	VPOR    Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JB      next
	VZEROUPPER
	RET

// widen picks two quads of bytes as 16-bit lanes, in the order of their factors: 3, 1, 2, 0. A byte with its top bit
// set picks a zero.
DATA widen<>+0(SB)/8, $0x8000800280018003
DATA widen<>+8(SB)/8, $0x8004800680058007
DATA widen<>+16(SB)/8, $0x8008800a8009800b
DATA widen<>+24(SB)/8, $0x800c800e800d800f
GLOBL widen<>(SB), RODATA|NOPTR, $32

// QUAD puts the four bytes at SI that output sample AX+n takes into one 32-bit lane of Y0.
#define QUAD(n, lane) \
	MOVL         (4*n)(BX)(AX*4), R8; \
	VPBROADCASTD (SI)(R8*1), Y1;      \
	VPBLENDD     $(1<<lane), Y1, Y0, Y0

// func squeezeAVX2(out, row []byte, first []int32, factors []uint64)
TEXT ·squeezeAVX2(SB), NOSPLIT, $0-96
	MOVQ           out_base+0(FP), DI
	MOVQ           out_len+8(FP), CX
	MOVQ           row_base+24(FP), R9
	MOVQ           first_base+48(FP), BX
	MOVQ           first_len+56(FP), R10
	MOVQ           factors_base+72(FP), R11
	MOVQ           factors_len+80(FP), R12
	VBROADCASTI128 widen<>+0(SB), Y4
	VBROADCASTI128 widen<>+16(SB), Y5
	WORDS(const_FullWeight/2, X6, Y6)
	XORL           AX, AX

next:
	// Y2 and Y3 sum samples 0 to 3 and 4 to 7, each in two parts. DX is the index of their factors.
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	MOVQ  R9, SI
	MOVQ  AX, DX

nextQuad:
	// A shuffle stays within each half of a register, so the samples are dealt to the halves in pairs.
	VPXOR    Y0, Y0, Y0
	QUAD(0, 0)
	QUAD(1, 1)
	QUAD(2, 4)
	QUAD(3, 5)
	QUAD(4, 2)
	QUAD(5, 3)
	QUAD(6, 6)
	QUAD(7, 7)
	VPSHUFB  Y5, Y0, Y1
	VPSHUFB  Y4, Y0, Y0
	VPMADDWD (R11)(DX*8), Y0, Y0
	VPMADDWD 32(R11)(DX*8), Y1, Y1
	VPADDD   Y0, Y2, Y2
	VPADDD   Y1, Y3, Y3
	ADDQ     $const_quad, SI
	ADDQ     R10, DX
	CMPQ     DX, R12
	JB       nextQuad

	// Join the parts, put the samples back in order, and round them to bytes.
	VPHADDD      Y3, Y2, Y0
	VPERMQ       $0xd8, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VPADDW       X6, X0, X0
	VPSRLW       $8, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVQ        X0, (DI)(AX*1)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JB           next
	VZEROUPPER
	RET

// weave makes 24 bytes of RGB from eight reds and eight greens in one register, and eight blues in another. Its rows
// pick the first 16 bytes from each of those, and then the last 8.
DATA weave<>+0(SB)/8, $0x0a02800901800800
DATA weave<>+8(SB)/8, $0x05800c04800b0380
DATA weave<>+16(SB)/8, $0x8080018080008080
DATA weave<>+24(SB)/8, $0x8004808003808002
DATA weave<>+32(SB)/8, $0x800f07800e06800d
DATA weave<>+40(SB)/8, $0x0780800680800580
GLOBL weave<>(SB), RODATA|NOPTR, $48

// TIMES is gain.times, for the gain at an offset in R8.
#define TIMES(offset, steps, product) \
	VPBROADCASTW (offset+gain_whole)(R8), product; \
	VPBROADCASTW (offset+gain_fraction)(R8), Y7;   \
	VPMULLW      steps, product, product;          \
	VPMULHRSW    steps, Y7, Y7;                    \
	VPADDW       Y7, product, product

// func toRGBAVX2(out, luma, blue, red []byte, with *gains)
TEXT ·toRGBAVX2(SB), NOSPLIT, $0-104
	MOVQ           out_base+0(FP), DI
	MOVQ           luma_base+24(FP), SI
	MOVQ           luma_len+32(FP), CX
	MOVQ           blue_base+48(FP), BX
	MOVQ           red_base+72(FP), DX
	MOVQ           with+96(FP), R8
	VPBROADCASTW   gains_black(R8), Y8
	WORDS(128, X9, Y9)
	WORDS(1<<(const_fractionBits-1), X10, Y10)
	VBROADCASTI128 weave<>+0(SB), Y11
	VBROADCASTI128 weave<>+16(SB), Y12
	VPBROADCASTQ   weave<>+32(SB), Y13
	VPBROADCASTQ   weave<>+40(SB), Y14
	XORL           AX, AX

next:
	VPMOVZXBW (SI)(AX*1), Y0
	VPMOVZXBW (BX)(AX*1), Y1
	VPMOVZXBW (DX)(AX*1), Y2
	VPSUBW    Y8, Y0, Y0
	VPSUBW    Y9, Y1, Y1
	VPSUBW    Y9, Y2, Y2

	// Y3 is the luma's part, with a half for rounding. Y4, Y5 and Y6 become red, green and blue.
	TIMES(gains_luma, Y0, Y3)
	TIMES(gains_redInRed, Y2, Y4)
	TIMES(gains_redInGreen, Y2, Y5)
	TIMES(gains_blueInGreen, Y1, Y0)
	TIMES(gains_blueInBlue, Y1, Y6)
	VPADDW Y10, Y3, Y3
	VPADDW Y0, Y5, Y5
	VPADDW Y3, Y4, Y4
	VPADDW Y3, Y5, Y5
	VPADDW Y3, Y6, Y6
	VPSRAW $const_fractionBits, Y4, Y4
	VPSRAW $const_fractionBits, Y5, Y5
	VPSRAW $const_fractionBits, Y6, Y6

	// Packing clamps. Each half of a register then holds eight pixels.
	VPACKUSWB    Y5, Y4, Y4
	VPACKUSWB    Y6, Y6, Y6
	VPSHUFB      Y11, Y4, Y0
	VPSHUFB      Y12, Y6, Y1
	VPSHUFB      Y13, Y4, Y2
	VPSHUFB      Y14, Y6, Y3
	VPOR         Y1, Y0, Y0
	VPOR         Y3, Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VMOVDQU      X0, (DI)
	VMOVQ        X2, 16(DI)
	VEXTRACTI128 $1, Y0, 24(DI)
	VMOVQ        X3, 40(DI)
	ADDQ         $48, DI
	ADDQ         $16, AX
	CMPQ         AX, CX
	JB           next
	VZEROUPPER
	RET

// countdown is 32, 31 and so on to 1: how many bytes there are from each of a group to its end.
DATA countdown<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA countdown<>+8(SB)/8, $0x1112131415161718
DATA countdown<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA countdown<>+24(SB)/8, $0x0102030405060708
GLOBL countdown<>(SB), RODATA|NOPTR, $32

// TOTAL stores the sum of the four 64-bit lanes of a register, named both as X and as Y.
#define TOTAL(x, y, result) \
	VEXTRACTI128 $1, y, X0; \
	VPADDQ       X0, x, x;  \
	VPSRLDQ      $8, x, X0; \
	VPADDQ       X0, x, x;  \
	VMOVQ        x, result

// func adlerAVX2(data []byte) (sum, weighted uint64)
TEXT ·adlerAVX2(SB), NOSPLIT, $0-40
	MOVQ    data_base+0(FP), SI
	MOVQ    data_len+8(FP), CX
	VMOVDQU countdown<>(SB), Y5
	WORDS(1, X6, Y6)
	VPXOR   Y7, Y7, Y7

	// Y2 sums the bytes, Y3 sums them once for each later group, and Y4 weighs them within their own.
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	XORL  AX, AX

next:
	VMOVDQU    (SI)(AX*1), Y0
	VPADDQ     Y2, Y3, Y3
	VPSADBW    Y7, Y0, Y1
	VPADDQ     Y1, Y2, Y2
	VPMADDUBSW Y5, Y0, Y0
	VPMADDWD   Y6, Y0, Y0
	VPADDD     Y0, Y4, Y4
	ADDQ       $32, AX
	CMPQ       AX, CX
	JB         next

	VPSLLQ     $5, Y3, Y3
	VPUNPCKLDQ Y7, Y4, Y0
	VPUNPCKHDQ Y7, Y4, Y1
	VPADDQ     Y0, Y3, Y3
	VPADDQ     Y1, Y3, Y3
	TOTAL(X2, Y2, AX)
	TOTAL(X3, Y3, BX)
	MOVQ       AX, sum+24(FP)
	MOVQ       BX, weighted+32(FP)
	VZEROUPPER
	RET
