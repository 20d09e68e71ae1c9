/* A chunk of knights, one to a row, on its way from boards to masks to distances. The arrays have
 * room for whole vectors. */
#ifndef KF_KNIGHTS_H
#define KF_KNIGHTS_H

#include "../read/cells.h"
#include "knightfast_position.h"

/* Boards are taken until there are about this many knights; the last may bring 64. */
enum { KF_KNIGHTS_AT_ONCE = 256, KF_KNIGHTS_ROOM = KF_KNIGHTS_AT_ONCE + 64 };

enum { KF_FREE, KF_PINNED, KF_IN_CHECK };

typedef uint64_t kf_knight_masks[KF_KNIGHTS_ROOM];

typedef struct kf_knights {
    kf_rules rules;
    size_t count, padded; /* `padded` is a multiple of the kernel's lanes */
    uint64_t any_words;   /* of all the rows' `words` */

    uint32_t row[KF_KNIGHTS_ROOM]; /* of the knight's board */
    kf_knight_masks home, kind[3], white;
    kf_knight_masks words, targets; /* a kf_target; the kernel's `judge` adds to `targets` */

    /* From the kernel's `judge`, and for `legal` its `guard_kings`. `doubtful` counts as open. */
    kf_knight_masks blocked, landings, doubtful;
    kf_knight_masks goals;        /* `targets`, less the forks that are known only to trade */
    kf_knight_masks starts, ends; /* `starts` is empty if `ends` is, which spares the search */

    kf_knight_masks state;       /* from `guard_kings` */
    kf_knight_masks next, reach; /* from `survey`: the squares at one move, and at one or more */

    int8_t distance[KF_KNIGHTS_ROOM];
} kf_knights;

/* ---- One row, or in a vector kernel one vector of rows ---- */

KF_INTERNAL_INLINE kf_internal_mask kf_load(const uint64_t *from) {
    kf_internal_mask masks;
    memcpy(&masks, from, sizeof masks);
    return masks;
}

KF_INTERNAL_INLINE void kf_store(uint64_t *to, kf_internal_mask masks) {
    memcpy(to, &masks, sizeof masks);
}

KF_INTERNAL_INLINE kf_internal_view kf_view_at(const kf_knights *knights, size_t at) {
    const kf_internal_mask kind[] = {kf_load(knights->kind[0] + at), kf_load(knights->kind[1] + at),
                                     kf_load(knights->kind[2] + at)};
    const kf_internal_mask occupied = ~KF_OF_KIND(kind, KF_EMPTY),
                           white = kf_load(knights->white + at);
    const kf_internal_mask is_white = kf_internal_any(white & kf_load(knights->home + at));
    const kf_internal_mask enemy = white ^ (occupied & is_white);
    return (kf_internal_view){KF_OF_KIND(kind, KF_PAWN),
                              KF_OF_KIND(kind, KF_KNIGHT),
                              KF_OF_KIND(kind, KF_BISHOP),
                              KF_OF_KIND(kind, KF_ROOK),
                              KF_OF_KIND(kind, KF_QUEEN),
                              KF_OF_KIND(kind, KF_KING),
                              occupied ^ enemy,
                              enemy,
                              is_white};
}

KF_INTERNAL_INLINE kf_internal_terrain kf_terrain_at(const kf_knights *knights, size_t at) {
    return (kf_internal_terrain){kf_load(knights->blocked + at), kf_load(knights->landings + at)};
}

/* Stores a terrain, and the search that it comes to. */
KF_INTERNAL_INLINE void kf_store_terrain(kf_knights *knights, size_t at,
                                         kf_internal_terrain terrain) {
    const kf_internal_mask ends = kf_load(knights->goals + at) & terrain.landings;
    kf_store(knights->blocked + at, terrain.blocked);
    kf_store(knights->landings + at, terrain.landings);
    kf_store(knights->ends + at, ends);
    kf_store(knights->starts + at, kf_load(knights->home + at) & kf_internal_any(ends));
}

#endif
