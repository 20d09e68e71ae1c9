/* The vector search on AVX2: 32 questions at a time. */

/* With only 16 registers, GCC's default order of instructions spills enough to cost a tenth. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "../kernel.h"

#ifdef KF_X86_KERNELS
#include "x86.h"

#define KERNEL kf_avx2
#define NAME "avx2"
#define LANES 32
#define EACH_WORD(f) f(0), f(1), f(2), f(3)
#define TARGET __attribute__((target("avx2")))
#include "lanes/vector.h"

INLINE vec look_up(const uint8_t table[16], vec index) {
    const __m256i entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
    return (vec)_mm256_shuffle_epi8(entries, (__m256i)index);
}

INLINE vec zip_low(vec a, vec b) { return (vec)_mm256_unpacklo_epi8((__m256i)a, (__m256i)b); }
INLINE vec zip_high(vec a, vec b) { return (vec)_mm256_unpackhi_epi8((__m256i)a, (__m256i)b); }
INLINE vec add_saturated(vec a, vec b) { return (vec)_mm256_adds_epu8((__m256i)a, (__m256i)b); }
INLINE words sum_bytes(vec bytes) {
    return (words)_mm256_sad_epu8((__m256i)bytes, _mm256_setzero_si256());
}
INLINE bool any(vec flags) { return _mm256_movemask_epi8((__m256i)flags) != 0; }

INLINE vec load_blocks(const uint8_t *from, size_t stride) {
    const __m256i first = _mm256_castsi128_si256(_mm_loadu_si128((const void *)from));
    return (vec)_mm256_inserti128_si256(first, _mm_loadu_si128((const void *)(from + stride)), 1);
}

#include "lanes/loops.h"
#endif
