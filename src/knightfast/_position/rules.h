/* Who moves, where to, and through what. docs/positions.md states these rules with boards. */
#ifndef KF_RULES_H
#define KF_RULES_H

#include "attacks.h"

enum { KF_NO_KNIGHT = -3, KF_NO_TARGET = -4 };
enum { KF_AVOID_OCCUPIED, KF_AVOID_PAWNS, KF_AVOID_ATTACKED };
enum { KF_TARGET_SQUARES, KF_TARGET_CHECK, KF_TARGET_OUTPOST };

typedef struct {
    int avoid;
    int capture, safe_end, legal;
} kf_rules;

typedef struct {
    uint64_t squares; /* for KF_TARGET_SQUARES */
    int64_t kind;
} kf_target;

/* ---- Who moves ---------------------------------------------------------------------------- */

/* Sets `*knights` to those that are tried, and settles `*side`. Either may be KF_NOT_GIVEN. */
static inline kf_fault_code kf_choose_knights(const kf_board *board, int knight, int *side,
                                              uint64_t *knights) {
    if (knight == KF_NOT_GIVEN) {
        if (*side == KF_NOT_GIVEN) *side = board->turn;
        if (*side == KF_NOT_GIVEN) return KF_NO_SIDE;
        *knights = board->pieces[*side][KF_KNIGHT];
        return KF_FINE;
    }
    *knights = kf_internal_bit(knight);
    const int owner = board->pieces[KF_WHITE][KF_KNIGHT] & *knights ? KF_WHITE : KF_BLACK;
    if (!(board->pieces[owner][KF_KNIGHT] & *knights)) return KF_NOT_A_KNIGHT;
    if (*side != KF_NOT_GIVEN && *side != owner) return KF_OTHER_SIDE;
    *side = owner;
    return KF_FINE;
}

/* ---- Where to ----------------------------------------------------------------------------- */

static inline uint64_t kf_outposts(const kf_board *board, int side) {
    const uint64_t fourth_to_sixth = UINT64_C(0xffffff) << (side == KF_WHITE ? 24 : 16);
    const uint64_t defended = kf_pawn_attacks(board->pieces[side][KF_PAWN], side);
    /* What enemy pawns attack now, or could by advancing. */
    uint64_t contested = kf_pawn_attacks(board->pieces[!side][KF_PAWN], !side);
    contested |= kf_ray(contested, UINT64_MAX, side == KF_WHITE ? -8 : 8, UINT64_MAX);
    return fourth_to_sixth & defended & ~contested;
}

static inline uint64_t kf_target_squares(const kf_board *board, int side, kf_target target) {
    if (target.kind == KF_TARGET_CHECK) return kf_expand(board->pieces[!side][KF_KING]);
    return target.kind == KF_TARGET_OUTPOST ? kf_outposts(board, side) : target.squares;
}

/* ---- Through what ------------------------------------------------------------------------- */

typedef struct {
    uint64_t blocked;  /* what a route may not pass through */
    uint64_t landings; /* where it may end; the knight's own square is one */
} kf_terrain;

static inline kf_terrain kf_terrain_of(const kf_board *board, int side, int knight,
                                       kf_rules rules) {
    const uint64_t home = kf_internal_bit(knight);
    const uint64_t prey = kf_side_pieces(board, !side) & ~board->pieces[!side][KF_KING];
    const uint64_t empty = ~kf_occupied(board) | home; /* the knight is lifted */
    uint64_t danger = 0;
    kf_terrain terrain;

    if (rules.avoid == KF_AVOID_PAWNS)
        danger = kf_pawn_attacks(board->pieces[!side][KF_PAWN], !side);
    else if (rules.avoid == KF_AVOID_ATTACKED)
        danger = kf_attacked_by(board, !side, empty);
    terrain.blocked = ~empty | danger;
    terrain.landings = (empty | (rules.capture ? prey : 0)) & ~(rules.safe_end ? danger : 0);

    if (rules.legal) {
        /* If the king is attacked, the one move must block or take, and is then the last. */
        const kf_check check = kf_check_on(board, side, empty);
        if (check.attackers) {
            terrain.blocked = UINT64_MAX;
            terrain.landings &= check.attackers & (check.attackers - 1) ? 0 : check.lines;
        }
    }
    terrain.blocked &= ~home;
    terrain.landings |= home;
    return terrain;
}

/* ---- The answer --------------------------------------------------------------------------- */

/* One knight's question, in the terms of knightfast.h. */
typedef struct {
    int knight;
    uint64_t ends, blocked;
} kf_route;

typedef struct {
    int distance; /* or KF_UNREACHABLE, KF_NO_KNIGHT, KF_NO_TARGET */
    int count;    /* of the knights that have this distance */
    kf_route best[64]; /* lowest-numbered first */
} kf_answer;

static inline void kf_best_knights(const kf_board *board, int side, uint64_t knights,
                                   kf_target target, kf_rules rules, kf_answer *answer) {
    const uint64_t targets = kf_target_squares(board, side, target);
    answer->count = 0;
    answer->distance = !knights ? KF_NO_KNIGHT : !targets ? KF_NO_TARGET : KF_UNREACHABLE;

    for (; knights && targets; knights &= knights - 1) {
        const int knight = kf_internal_lowest(knights);
        const kf_terrain terrain = kf_terrain_of(board, side, knight, rules);
        const uint64_t ends = targets & terrain.landings;
        const kf_route route = {knight, ends, terrain.blocked & ~ends};
        if (!ends) continue;

        const int distance = kf_mask_distance(kf_internal_bit(knight), ends, route.blocked);
        if (distance == KF_UNREACHABLE || (answer->count && distance > answer->distance)) continue;
        if (distance < answer->distance) answer->count = 0;
        answer->distance = distance;
        answer->best[answer->count++] = route;
    }
}

static inline uint64_t kf_nearest_ends(kf_route route, int distance) {
    return route.ends & kf_reachable(kf_internal_bit(route.knight), route.blocked, distance);
}

/* The lowest-numbered best knight's path. Without one, the first element says why. */
static inline void kf_answer_path(const kf_answer *answer, int8_t out[KF_MAX_PATH]) {
    for (int step = 0; step < KF_MAX_PATH; step++) out[step] = -1;
    if (!answer->count) {
        out[0] = (int8_t)answer->distance;
        return;
    }
    const kf_route route = answer->best[0];
    const int end = kf_internal_lowest(kf_nearest_ends(route, answer->distance));
    kf_internal_trace(route.knight, end, route.blocked, answer->distance, out);
}

static inline int64_t kf_answer_count(const kf_answer *answer) {
    int64_t paths = 0;
    for (int index = 0; index < answer->count; index++) {
        const kf_route route = answer->best[index];
        for (uint64_t ends = kf_nearest_ends(route, answer->distance); ends; ends &= ends - 1)
            paths += kf_internal_tally(route.knight, kf_internal_lowest(ends), route.blocked,
                                     answer->distance);
    }
    return paths;
}

#endif
