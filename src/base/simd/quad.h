// The `quad` type: four floats in one SIMD register, on whichever instruction set the target has.
// Every target rounds each operation alike, so all give the same bits: there is no fused
// multiply-add, no approximation, and min and max are compare-and-select.
//
// A comparison gives a mask: a quad whose lanes have all bits set or none. Loads need no alignment.
// quad_scalar.h defines what each operation does.
#ifndef KM_BASE_SIMD_QUAD_H
#define KM_BASE_SIMD_QUAD_H

#include "base/platform.h"

#include <stdint.h>

#if defined(KM_NO_SIMD)
#include "base/simd/quad_scalar.h"
#elif defined(__SSE2__) || defined(_M_X64)
#include "base/simd/quad_sse2.h"
#elif defined(__aarch64__) || defined(_M_ARM64)
#include "base/simd/quad_neon.h"
#elif defined(__wasm_simd128__)
#include "base/simd/quad_wasm.h"
#else
#include "base/simd/quad_scalar.h"
#endif

// Returns a + b c, rounded twice and never fused.
static inline quad quad_add_mul(quad a, quad b, quad c) { return quad_add(a, quad_mul(b, c)); }

static inline quad quad_neg(quad a) { return quad_sub(quad_splat(0), a); }
static inline quad quad_abs(quad a) { return quad_max(a, quad_neg(a)); }

// The largest of the four lanes.
static inline float quad_largest(quad a) {
    float x[4];
    quad_store(x, a);
    const float low = x[0] > x[1] ? x[0] : x[1], high = x[2] > x[3] ? x[2] : x[3];
    return low > high ? low : high;
}

// The first lane that is set in the result of quad_bits, which must not be 0.
static inline int first_lane(unsigned bits) { return lowest_bit(bits); }

#endif
