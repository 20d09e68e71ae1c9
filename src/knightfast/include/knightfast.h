/* knightfast.h: shortest knight routes on a chess board.
 *
 * One file, C99 and C++11. Nothing is allocated, initialised or mutated, so every function may
 * be called from any thread and from any number of translation units. From C++14 on, every
 * function is constexpr.
 *
 * Squares   are ints: a1 = 0, b1 = 1, ..., h8 = 63.
 * Masks     are uint64_t: bit n is square n.
 * Distance  counts moves. A path lists squares, both ends included, so it is one longer.
 * Blockers  A start is never blocked, so a board's occupancy can be passed as it is, and a start
 *           that is also an end gives 0. Any other blocked end is unreachable: to allow a
 *           capture there, pass `blocked & ~ends`.
 *
 * Preconditions, NOT checked: every square is in 0..63, and `out` has the stated length.
 *
 * Two kinds of name are private and may change: kf_detail_ belongs to the file that defines it,
 * and kf_internal_ is shared with the rest of knightfast.
 *
 * Copyright (c) 2026 The knightfast authors. SPDX-License-Identifier: MIT
 */
#ifndef KF_KNIGHTFAST_H
#define KF_KNIGHTFAST_H

#include <stdint.h>

#define KF_VERSION "0.3.0"
#define KF_VERSION_MAJOR 0
#define KF_VERSION_MINOR 3
#define KF_VERSION_PATCH 0

/* The distance when there is no route. It is negative, so `distance <= 3` is true of it too. */
#define KF_UNREACHABLE (-1)

/* The most squares in a shortest path: blockers stretch a route to 33 moves (OEIS A357500). */
#define KF_MAX_PATH 34

/* Private. It is `constexpr` where the language allows loops in such a function. */
#if defined(__cpp_constexpr) && __cpp_constexpr >= 201304
#define KF_CONSTEXPR constexpr
#else
#define KF_CONSTEXPR
#endif

/* ---- Interface ---------------------------------------------------------------------------- */

/* The squares that a knight on `square` attacks. */
KF_CONSTEXPR static inline uint64_t kf_attacks(int square);

/* The squares that any of `knights` attacks: one step of the search. */
KF_CONSTEXPR static inline uint64_t kf_expand(uint64_t knights);

/* The fewest moves on an empty board, 0 to 6. */
KF_CONSTEXPR static inline int kf_empty_distance(int start, int end);

/* The fewest moves from `start` to `end`, or KF_UNREACHABLE. */
KF_CONSTEXPR static inline int kf_distance(int start, int end, uint64_t blocked);

/* The fewest moves from any of `starts` to any of `ends`, or KF_UNREACHABLE (as when either is
 * empty). */
KF_CONSTEXPR static inline int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked);

/* The same two distances, but KF_UNREACHABLE past `within` moves. Negative means no limit. */
KF_CONSTEXPR static inline int kf_distance_within(int start, int end, uint64_t blocked, int within);
KF_CONSTEXPR static inline int kf_mask_distance_within(uint64_t starts, uint64_t ends,
                                                       uint64_t blocked, int within);

/* The squares at most `within` moves from `starts`, these included. Negative means no limit. */
KF_CONSTEXPR static inline uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within);

/* The second squares of the shortest paths to the nearest of `ends`. Empty if there is no route,
 * or if `start` is one of `ends`. */
KF_CONSTEXPR static inline uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked);

/* Writes each square's distance from the nearest of `starts`, or KF_UNREACHABLE. */
KF_CONSTEXPR static inline void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64]);

/* Writes one shortest path, pads `out` with -1, and returns the distance or KF_UNREACHABLE. Of
 * several paths it takes the one found by walking back from `end`, each time to the
 * lowest-numbered square that is one move nearer to `start`. */
KF_CONSTEXPR static inline int kf_path(int start, int end, uint64_t blocked,
                                       int8_t out[KF_MAX_PATH]);

/* The number of shortest paths: 0 if there is no route, 1 if `start` is `end`. */
KF_CONSTEXPR static inline int64_t kf_count_paths(int start, int end, uint64_t blocked);

/* ---- Tables (the project's tests derive both again) --------------------------------------- */

KF_CONSTEXPR static const uint64_t kf_detail_attack_table[64] = {
    0x0000000000020400u, 0x0000000000050800u, 0x00000000000a1100u, 0x0000000000142200u,
    0x0000000000284400u, 0x0000000000508800u, 0x0000000000a01000u, 0x0000000000402000u,
    0x0000000002040004u, 0x0000000005080008u, 0x000000000a110011u, 0x0000000014220022u,
    0x0000000028440044u, 0x0000000050880088u, 0x00000000a0100010u, 0x0000000040200020u,
    0x0000000204000402u, 0x0000000508000805u, 0x0000000a1100110au, 0x0000001422002214u,
    0x0000002844004428u, 0x0000005088008850u, 0x000000a0100010a0u, 0x0000004020002040u,
    0x0000020400040200u, 0x0000050800080500u, 0x00000a1100110a00u, 0x0000142200221400u,
    0x0000284400442800u, 0x0000508800885000u, 0x0000a0100010a000u, 0x0000402000204000u,
    0x0002040004020000u, 0x0005080008050000u, 0x000a1100110a0000u, 0x0014220022140000u,
    0x0028440044280000u, 0x0050880088500000u, 0x00a0100010a00000u, 0x0040200020400000u,
    0x0204000402000000u, 0x0508000805000000u, 0x0a1100110a000000u, 0x1422002214000000u,
    0x2844004428000000u, 0x5088008850000000u, 0xa0100010a0000000u, 0x4020002040000000u,
    0x0400040200000000u, 0x0800080500000000u, 0x1100110a00000000u, 0x2200221400000000u,
    0x4400442800000000u, 0x8800885000000000u, 0x100010a000000000u, 0x2000204000000000u,
    0x0004020000000000u, 0x0008050000000000u, 0x00110a0000000000u, 0x0022140000000000u,
    0x0044280000000000u, 0x0088500000000000u, 0x0010a00000000000u, 0x0020400000000000u,
};

/* On an empty board, a distance depends only on the gaps in files and in ranks, except that a
 * corner is four moves from its diagonal neighbour. KF_DETAIL_AT_n takes what holds for gaps of 0
 * to 7, and lays it out along a line whose start is at n. For a gap of 1, `s` holds instead if the
 * start is at the edge, and `t` if the end is. */
/* clang-format off */
#define KF_DETAIL_AT_0(a, b, c, d, e, f, g, h, s, t) a, s, c, d, e, f, g, h
#define KF_DETAIL_AT_1(a, b, c, d, e, f, g, h, s, t) t, a, b, c, d, e, f, g
#define KF_DETAIL_AT_2(a, b, c, d, e, f, g, h, s, t) c, b, a, b, c, d, e, f
#define KF_DETAIL_AT_3(a, b, c, d, e, f, g, h, s, t) d, c, b, a, b, c, d, e
#define KF_DETAIL_AT_4(a, b, c, d, e, f, g, h, s, t) e, d, c, b, a, b, c, d
#define KF_DETAIL_AT_5(a, b, c, d, e, f, g, h, s, t) f, e, d, c, b, a, b, c
#define KF_DETAIL_AT_6(a, b, c, d, e, f, g, h, s, t) g, f, e, d, c, b, a, t
#define KF_DETAIL_AT_7(a, b, c, d, e, f, g, h, s, t) h, g, f, e, d, c, s, a
#define KF_DETAIL_FROM(file, rank) {KF_DETAIL_AT_##rank(  \
    KF_DETAIL_AT_##file(0, 3, 2, 3, 2, 3, 4, 5,  3, 3),  \
    KF_DETAIL_AT_##file(3, 2, 1, 2, 3, 4, 3, 4,  2, 2),  \
    KF_DETAIL_AT_##file(2, 1, 4, 3, 2, 3, 4, 5,  1, 1),  \
    KF_DETAIL_AT_##file(3, 2, 3, 2, 3, 4, 3, 4,  2, 2),  \
    KF_DETAIL_AT_##file(2, 3, 2, 3, 4, 3, 4, 5,  3, 3),  \
    KF_DETAIL_AT_##file(3, 4, 3, 4, 3, 4, 5, 4,  4, 4),  \
    KF_DETAIL_AT_##file(4, 3, 4, 3, 4, 5, 4, 5,  3, 3),  \
    KF_DETAIL_AT_##file(5, 4, 5, 4, 5, 4, 5, 6,  4, 4),  \
    KF_DETAIL_AT_##file(3, 2, 1, 2, 3, 4, 3, 4,  4, 2),  \
    KF_DETAIL_AT_##file(3, 2, 1, 2, 3, 4, 3, 4,  2, 4))}
#define KF_DETAIL_FROM_RANK(n)                                                               \
    KF_DETAIL_FROM(0, n), KF_DETAIL_FROM(1, n), KF_DETAIL_FROM(2, n), KF_DETAIL_FROM(3, n),  \
    KF_DETAIL_FROM(4, n), KF_DETAIL_FROM(5, n), KF_DETAIL_FROM(6, n), KF_DETAIL_FROM(7, n)

/* By start, then by end. */
KF_CONSTEXPR static const int8_t kf_detail_empty_table[64][64] = {
    KF_DETAIL_FROM_RANK(0), KF_DETAIL_FROM_RANK(1), KF_DETAIL_FROM_RANK(2), KF_DETAIL_FROM_RANK(3),
    KF_DETAIL_FROM_RANK(4), KF_DETAIL_FROM_RANK(5), KF_DETAIL_FROM_RANK(6), KF_DETAIL_FROM_RANK(7)};
/* clang-format on */

/* ---- Bits --------------------------------------------------------------------------------- */

#ifdef __cplusplus
#define KF_DETAIL_CAST(type, value) static_cast<type>(value)
#else
#define KF_DETAIL_CAST(type, value) ((type)(value))
#endif

#define KF_DETAIL_FILE_A UINT64_C(0x0101010101010101)
#define KF_DETAIL_FILE_B (KF_DETAIL_FILE_A << 1)
#define KF_DETAIL_FILE_G (KF_DETAIL_FILE_A << 6)
#define KF_DETAIL_FILE_H (KF_DETAIL_FILE_A << 7)

KF_CONSTEXPR static inline uint64_t kf_internal_bit(int square) { return UINT64_C(1) << square; }

/* The number of squares in `mask`. Compilers turn this into one instruction where there is one. */
KF_CONSTEXPR static inline int kf_internal_count(uint64_t mask) {
    mask -= (mask >> 1) & UINT64_C(0x5555555555555555);
    mask = (mask & UINT64_C(0x3333333333333333)) + ((mask >> 2) & UINT64_C(0x3333333333333333));
    mask = (mask + (mask >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return KF_DETAIL_CAST(int, (mask * KF_DETAIL_FILE_A) >> 56);
}

/* The lowest-numbered square of `mask`, which must not be empty. */
KF_CONSTEXPR static inline int kf_internal_lowest(uint64_t mask) {
#if (defined(__GNUC__) || defined(__clang__)) && !defined(KF_DETAIL_NO_BUILTINS)
    return __builtin_ctzll(mask);
#else
    return kf_internal_count(~mask & (mask - 1));
#endif
}

/* ---- Distances ---------------------------------------------------------------------------- */

KF_CONSTEXPR static inline uint64_t kf_attacks(int square) {
    return kf_detail_attack_table[square];
}

KF_CONSTEXPR static inline uint64_t kf_expand(uint64_t knights) {
    /* Move sideways first, dropping what wraps round the edge, then up and down. */
    const uint64_t one_file =
        ((knights << 1) & ~KF_DETAIL_FILE_A) | ((knights >> 1) & ~KF_DETAIL_FILE_H);
    const uint64_t two_files = ((knights << 2) & ~(KF_DETAIL_FILE_A | KF_DETAIL_FILE_B)) |
                               ((knights >> 2) & ~(KF_DETAIL_FILE_G | KF_DETAIL_FILE_H));
    return (one_file << 16) | (one_file >> 16) | (two_files << 8) | (two_files >> 8);
}

KF_CONSTEXPR static inline int kf_empty_distance(int start, int end) {
    return kf_detail_empty_table[start][end];
}

/* The search itself: goes on from `level`, which `moves` moves reach, through `unseen`. */
KF_CONSTEXPR static inline int kf_detail_search(uint64_t level, uint64_t ends, uint64_t unseen,
                                                int moves, int within) {
    for (; !(level & ends); moves++) {
        if (within >= 0 && moves >= within) return KF_UNREACHABLE;
        level = kf_expand(level) & unseen;
        if (!level) return KF_UNREACHABLE;
        unseen ^= level;
    }
    return moves;
}

KF_CONSTEXPR static inline int kf_mask_distance_within(uint64_t starts, uint64_t ends,
                                                       uint64_t blocked, int within) {
    return kf_detail_search(starts, ends, ~(blocked | starts), 0, within);
}

KF_CONSTEXPR static inline int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked) {
    return kf_mask_distance_within(starts, ends, blocked, -1);
}

KF_CONSTEXPR static inline int kf_distance(int start, int end, uint64_t blocked) {
    /* A loop's mispredicted exit costs more than its work. So search five moves without a
     * branch, three from the start and two from the end, the first of each by table. */
    const uint64_t open = ~blocked;
    const uint64_t end0 = kf_internal_bit(end) & open;
    const uint64_t end1 = kf_attacks(end) & open;
    const uint64_t end2 = kf_expand(end1) & open;
    const uint64_t start1 = kf_attacks(start) & open;
    const uint64_t start2 = kf_expand(start1) & open;
    const uint64_t start3 = kf_expand(start2) & open;
    /* A knight changes colour with each move, so the squares' colours give the parity. */
    const int odd = (start ^ end ^ (start >> 3) ^ (end >> 3)) & 1;
    const uint64_t within_two = start1 & (end0 | end1);
    const uint64_t within_four = within_two | (start2 & (end1 | end2));

    if (start == end) return 0;
    if (!end0) return KF_UNREACHABLE;
    if (within_four | (start3 & end2)) return 2 - odd + 2 * (!within_two + !within_four);
    if (!end2) return KF_UNREACHABLE;
    return kf_detail_search(start3, end2, open & ~(start1 | start2 | start3), 5, -1);
}

/* The distance if it is at most three, and else KF_UNREACHABLE, with no branch to mispredict.
 * Blockers lengthen a route by two moves or more, and cannot lengthen a single move, so a distance
 * this small is that of the empty board. */
KF_CONSTEXPR static inline int kf_detail_near(int start, int end, uint64_t blocked) {
    const uint64_t start1 = kf_attacks(start) & ~blocked;
    const uint64_t near_end = (kf_internal_bit(end) | kf_attacks(end)) & ~blocked;
    const uint64_t if_end_is_open = ((blocked >> end) & 1) - 1;
    const uint64_t meeting = (start1 | kf_expand(start1)) & near_end & if_end_is_open;
    return kf_empty_distance(start, end) | -(!meeting & (start != end)); /* -1 is all bits */
}

KF_CONSTEXPR static inline int kf_distance_within(int start, int end, uint64_t blocked,
                                                  int within) {
    const int distance = within >= 0 && within <= 3 ? kf_detail_near(start, end, blocked)
                                                    : kf_distance(start, end, blocked);
    return distance | -((within >= 0) & (distance > within));
}

KF_CONSTEXPR static inline uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within) {
    uint64_t reached = starts;
    for (int moves = 0; starts && moves != within; moves++) {
        starts = kf_expand(starts) & ~(blocked | reached);
        reached |= starts;
    }
    return reached;
}

KF_CONSTEXPR static inline uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked) {
    /* Search backwards: the first level that touches the start's neighbours holds the answer. */
    uint64_t level = ends & ~blocked;
    uint64_t unseen = ~(blocked | level);
    if (ends & kf_internal_bit(start)) return 0;
    while (level && !(level & kf_attacks(start))) {
        level = kf_expand(level) & unseen;
        unseen ^= level;
    }
    return level & kf_attacks(start);
}

/* A distance map whose routes may end on any of `landings`, blocked or not. */
KF_CONSTEXPR static inline void kf_internal_map(uint64_t starts, uint64_t blocked,
                                                uint64_t landings, int8_t *out) {
    uint64_t level = starts;
    uint64_t unseen = landings & ~starts;
    for (int square = 0; square < 64; square++) out[square] = KF_UNREACHABLE;
    for (int moves = 0; level; moves++) {
        for (uint64_t rest = level; rest; rest &= rest - 1)
            out[kf_internal_lowest(rest)] = KF_DETAIL_CAST(int8_t, moves);
        level = kf_expand(level & (starts | ~blocked)) & unseen;
        unseen ^= level;
    }
}

KF_CONSTEXPR static inline void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64]) {
    kf_internal_map(starts, blocked, ~blocked, out);
}

/* ---- Paths, once the distance is known ---------------------------------------------------- */

/* Before C++20, a constexpr function must initialise even its scratch space. */
#if defined(__cpp_constexpr) && __cpp_constexpr >= 201304 && __cpp_constexpr < 201907
#define KF_DETAIL_SCRATCH(declaration) declaration = {}
#else
#define KF_DETAIL_SCRATCH(declaration) declaration
#endif

/* Sets walks[n], for 0 < n < distance, to the squares on which a walk of n moves can end. These
 * serve as levels: a walk that meets a shortest path in time for it is itself shortest. */
KF_CONSTEXPR static inline void kf_detail_walks(int start, uint64_t blocked, int distance,
                                                uint64_t *walks) {
    walks[1] = kf_attacks(start) & ~blocked;
    for (int moves = 2; moves < distance; moves++)
        walks[moves] = kf_expand(walks[moves - 1]) & ~blocked;
}

KF_CONSTEXPR static inline void kf_internal_trace(int start, int end, uint64_t blocked,
                                                  int distance, int8_t *out) {
    KF_DETAIL_SCRATCH(uint64_t walks[KF_MAX_PATH]);
    kf_detail_walks(start, blocked, distance, walks);
    out[distance] = KF_DETAIL_CAST(int8_t, end);
    for (int moves = distance - 1; moves > 0; moves--) {
        end = kf_internal_lowest(kf_attacks(end) & walks[moves]);
        out[moves] = KF_DETAIL_CAST(int8_t, end);
    }
    out[0] = KF_DETAIL_CAST(int8_t, start);
}

KF_CONSTEXPR static inline int64_t kf_internal_tally(int start, int end, uint64_t blocked,
                                                     int distance) {
    KF_DETAIL_SCRATCH(uint64_t walks[KF_MAX_PATH]);
    KF_DETAIL_SCRATCH(int64_t ways[64]); /* from a square of `level` to the end */
    uint64_t level = kf_internal_bit(end);
    kf_detail_walks(start, blocked, distance, walks);
    walks[0] = kf_internal_bit(start);
    ways[end] = 1;
    for (int moves = distance - 1; moves >= 0; moves--) {
        const uint64_t before = kf_expand(level) & walks[moves];
        for (uint64_t rest = before; rest; rest &= rest - 1) {
            const int square = kf_internal_lowest(rest);
            ways[square] = 0;
            for (uint64_t next = kf_attacks(square) & level; next; next &= next - 1)
                ways[square] += ways[kf_internal_lowest(next)];
        }
        level = before;
    }
    return ways[start];
}

KF_CONSTEXPR static inline int kf_path(int start, int end, uint64_t blocked,
                                       int8_t out[KF_MAX_PATH]) {
    const int distance = kf_distance(start, end, blocked);
    for (int step = 0; step < KF_MAX_PATH; step++) out[step] = -1;
    if (distance != KF_UNREACHABLE) kf_internal_trace(start, end, blocked, distance, out);
    return distance;
}

KF_CONSTEXPR static inline int64_t kf_count_paths(int start, int end, uint64_t blocked) {
    const int distance = kf_distance(start, end, blocked);
    return distance == KF_UNREACHABLE ? 0 : kf_internal_tally(start, end, blocked, distance);
}

#endif /* KF_KNIGHTFAST_H */
