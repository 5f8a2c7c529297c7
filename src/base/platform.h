// All that differs between compilers. The second branch is for GCC and Clang, and the first for
// MSVC and for Clang in its MSVC mode.
//
// KM_INLINE and KM_UNROLL force inlining and unrolling, for the small functions and fixed loops of
// a kernel, whose values compilers otherwise leave in memory. KM_PRINTF has a function's format
// checked. KM_VECTOR, where it is defined, makes a type a vector that operators work on.
#ifndef KM_BASE_PLATFORM_H
#define KM_BASE_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _MSC_VER

#include <intrin.h>
#include <stdatomic.h>

#define KM_INLINE static __forceinline
#define KM_UNROLL
#define KM_PRINTF(index)

// The index of the lowest set bit. `bits` must not be 0.
static inline int lowest_bit(unsigned bits) {
    unsigned long index;
    _BitScanForward(&index, bits);
    return (int)index;
}

#if defined(_M_X64) || defined(_M_IX86)

KM_INLINE void cpu_prefetch(const void *address) { _mm_prefetch(address, _MM_HINT_T0); }
static inline void cpu_pause(void) { _mm_pause(); }

// Whether the processor has AVX2, and the system saves its registers when it switches threads.
static inline bool ask_for_avx2(void) {
    enum { OSXSAVE_AND_AVX = 3 << 27, SAVES_XMM_AND_YMM = 3 << 1, AVX2 = 1 << 5 };
    int highest[4], features[4], extended[4];
    __cpuid(highest, 0);
    __cpuid(features, 1);
    __cpuidex(extended, 7, 0);
    return highest[0] >= 7 && (extended[1] & AVX2) &&
           (features[2] & OSXSAVE_AND_AVX) == OSXSAVE_AND_AVX &&
           (_xgetbv(0) & SAVES_XMM_AND_YMM) == SAVES_XMM_AND_YMM;
}

// The answer is kept, since asking takes microseconds in a virtual machine.
static inline bool cpu_has_avx2(void) {
    enum { UNKNOWN, ABSENT, PRESENT };
    static atomic_int answer;
    if (atomic_load(&answer) == UNKNOWN)
        atomic_store(&answer, ask_for_avx2() ? PRESENT : ABSENT);
    return atomic_load(&answer) == PRESENT;
}

#else

KM_INLINE void cpu_prefetch(const void *address) { __prefetch(address); }
static inline void cpu_pause(void) { __yield(); }

#endif

#else

#define KM_INLINE static inline __attribute__((always_inline))
#define KM_UNROLL _Pragma("GCC unroll 8")
#define KM_VECTOR(bytes) __attribute__((vector_size(bytes)))

// To MinGW's GCC, plain printf means an old one of Microsoft's, which has no %zu.
#ifdef __clang__
#define KM_PRINTF(index) __attribute__((format(__printf__, index, (index) + 1)))
#else
#define KM_PRINTF(index) __attribute__((format(__gnu_printf__, index, (index) + 1)))
#endif

static inline int lowest_bit(unsigned bits) { return __builtin_ctz(bits); }
KM_INLINE void cpu_prefetch(const void *address) { __builtin_prefetch(address); }

#if defined(__x86_64__) || defined(__i386__)
static inline void cpu_pause(void) { __builtin_ia32_pause(); }
static inline bool cpu_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#else
static inline void cpu_pause(void) {}
#endif

#ifdef __wasm__
// The size of WebAssembly's memory, in pages of 64 KiB.
KM_INLINE size_t memory_pages(void) { return __builtin_wasm_memory_size(0); }
#endif

#endif

#endif
