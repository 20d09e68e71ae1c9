/* The vector search on AVX-512 (F and BW): 64 questions at a time. */
#include "../kernel.h"

#ifdef KF_X86_KERNELS
#ifndef TARGET /* the tests bring their own intrinsics, to run this file on any CPU */
#include "x86.h"
#define TARGET __attribute__((target("avx2,avx512f,avx512bw")))
#endif

#define KERNEL kf_avx512
#define NAME "avx512"
#define LANES 64
#define EACH_WORD(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#include "lanes/vector.h"

INLINE vec look_up(const uint8_t table[16], vec index) {
    const __m512i entries = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table));
    return (vec)_mm512_shuffle_epi8(entries, (__m512i)index);
}

INLINE vec zip_low(vec a, vec b) { return (vec)_mm512_unpacklo_epi8((__m512i)a, (__m512i)b); }
INLINE vec zip_high(vec a, vec b) { return (vec)_mm512_unpackhi_epi8((__m512i)a, (__m512i)b); }
INLINE vec add_saturated(vec a, vec b) { return (vec)_mm512_adds_epu8((__m512i)a, (__m512i)b); }
INLINE words sum_bytes(vec bytes) {
    return (words)_mm512_sad_epu8((__m512i)bytes, _mm512_setzero_si512());
}
INLINE bool any(vec flags) { return _mm512_movepi8_mask((__m512i)flags) != 0; }

INLINE vec load_blocks(const uint8_t *from, size_t stride) {
    __m512i blocks = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from));
    blocks = _mm512_inserti32x4(blocks, _mm_loadu_si128((const void *)(from + stride)), 1);
    blocks = _mm512_inserti32x4(blocks, _mm_loadu_si128((const void *)(from + 2 * stride)), 2);
    return (vec)_mm512_inserti32x4(blocks, _mm_loadu_si128((const void *)(from + 3 * stride)), 3);
}

#include "lanes/loops.h"
#endif
