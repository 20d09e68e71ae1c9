/* The vector search on NEON, which every 64-bit Arm CPU has: 16 questions at a time. */
#include "../kernel.h"

#ifdef KF_ARM_KERNELS
#include <arm_neon.h>

#define KERNEL kf_neon
#define NAME "neon"
#define LANES 16
#define EACH_WORD(f) f(0), f(1)
#define TARGET
#include "lanes/vector.h"

INLINE vec look_up(const uint8_t table[16], vec index) {
    return (vec)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)index);
}

INLINE vec zip_low(vec a, vec b) { return (vec)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b); }
INLINE vec zip_high(vec a, vec b) { return (vec)vzip2q_u8((uint8x16_t)a, (uint8x16_t)b); }
INLINE vec add_saturated(vec a, vec b) { return (vec)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b); }
INLINE words sum_bytes(vec bytes) {
    return (words)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)bytes)));
}
INLINE bool any(vec flags) { return vmaxvq_u32((uint32x4_t)flags) != 0; }

INLINE vec load_blocks(const uint8_t *from, size_t stride) {
    (void)stride;
    return load(from);
}

#include "lanes/loops.h"
#endif
