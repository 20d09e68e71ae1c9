/* knightfast_batch.h: the searches of knightfast.h, for whole columns of questions.
 *
 * C99 and C++11. Link the static library knightfast_batch (knightfast::batch in CMake). It uses the
 * best of AVX-512, AVX2 and NEON that the CPU has. Nothing is allocated, there is nothing to set
 * up, and any thread may call it.
 *
 * Preconditions, NOT checked: every column has `rows` elements, and `out` overlaps none of the
 * others. They need no special alignment, and may be NULL if `rows` is 0.
 *
 * Copyright (c) 2026 The knightfast authors. SPDX-License-Identifier: MIT
 */
#ifndef KF_KNIGHTFAST_BATCH_H
#define KF_KNIGHTFAST_BATCH_H

#include <stddef.h>

#include "knightfast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes kf_distance of each row, or -2 for a row with a square over 63. */
void kf_batch_distance(const uint8_t *starts, const uint8_t *ends, const uint64_t *blocked,
                       size_t rows, int8_t *out);

/* Writes kf_mask_distance of each row. */
void kf_batch_mask_distance(const uint64_t *starts, const uint64_t *ends, const uint64_t *blocked,
                            size_t rows, int8_t *out);

#ifdef __cplusplus
}
#endif

#endif /* KF_KNIGHTFAST_BATCH_H */
