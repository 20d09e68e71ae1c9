/* knightfast.h: shortest knight routes on a chess board.
 *
 * One file, C99 and C++11. Nothing is allocated, initialised or mutated, so every function may
 * be called from any thread and from any number of translation units.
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
 * Names that begin with kf_detail_ or KF_DETAIL_ are private and may change.
 *
 * Copyright (c) 2026 The knightfast authors. SPDX-License-Identifier: MIT
 */
#ifndef KF_KNIGHTFAST_H
#define KF_KNIGHTFAST_H

#include <stdint.h>

#define KF_VERSION "0.1.0"

/* The distance when there is no route. It is negative, so `distance <= 3` takes it in. */
#define KF_UNREACHABLE (-1)

/* The most squares in a shortest path: blockers stretch a route to 33 moves (OEIS A357500). */
#define KF_MAX_PATH 34

/* ---- Interface ---------------------------------------------------------------------------- */

/* The squares that a knight on `square` attacks. */
static inline uint64_t kf_attacks(int square);

/* The squares that any of `knights` attacks: one step of the search. */
static inline uint64_t kf_expand(uint64_t knights);

/* The fewest moves on an empty board, 0 to 6. */
static inline int kf_empty_distance(int start, int end);

/* The fewest moves from `start` to `end`, or KF_UNREACHABLE. */
static inline int kf_distance(int start, int end, uint64_t blocked);

/* The fewest moves from any of `starts` to any of `ends`, or KF_UNREACHABLE (as when either is
 * empty). */
static inline int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked);

/* The squares at most `within` moves from `starts`, these included. Negative means no limit. */
static inline uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within);

/* The second squares of the shortest paths to the nearest of `ends`. Empty if there is no route,
 * or if `start` is one of `ends`. */
static inline uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked);

/* Writes each square's distance from the nearest of `starts`, or KF_UNREACHABLE. */
static inline void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64]);

/* Writes one shortest path, pads `out` with -1, and returns the distance or KF_UNREACHABLE. Of
 * several paths it takes the one found by walking back from `end`, each time to the
 * lowest-numbered square that is one move nearer to `start`. */
static inline int kf_path(int start, int end, uint64_t blocked, int8_t out[KF_MAX_PATH]);

/* The number of shortest paths: 0 if there is no route, 1 if `start` is `end`. */
static inline int64_t kf_count_paths(int start, int end, uint64_t blocked);

/* ---- Tables (the project's tests derive both again) --------------------------------------- */

static const uint64_t kf_detail_attack_table[64] = {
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

/* Row `start`, column `end`, as a digit. C++ insists on room for each row's terminator. */
static const char kf_detail_empty_table[64][65] = {
    "0323234534123434214323453232343423234345343434544343454554545456", /* a1 */
    "3032323423212343121432342323234332323434434343453434345445454545", /* b1 */
    "2303232312321234412143233232323423232343343434344343434554545454", /* c1 */
    "3230323221232123341214322323232332323234434343433434343445454545", /* d1 */
    "2323032332123212234121433232323243232323343434344343434354545454", /* e1 */
    "3232303243212321323412144323232334323232434343435434343445454545", /* f1 */
    "4323230334321232432341213432323243432323543434344543434354545454", /* g1 */
    "5432323043432143543234124343232354343232454343435454343465454545", /* h1 */
    "3212343403232345321234342143234532323434232343453434345443434545", /* a2 */
    "4321234330323234232123431214323423232343323234344343434534343454", /* b2 */
    "1232123423032323123212344121432332323234232323433434343443434345", /* c2 */
    "2123212332303232212321233412143223232323323232344343434334343434", /* d2 */
    "3212321223230323321232122341214332323232432323233434343443434343", /* e2 */
    "4321232132323032432123213234121443232323343232324343434354343434", /* f2 */
    "3432123443232303343212324323412134323232434323235434343445434343", /* g2 */
    "4343212354323230434321235432341243432323543432324543434354543434", /* h2 */
    "2143234532123434032323453212343421432345323234342323434534343454", /* a3 */
    "1214323423212343303232342321234312143234232323433232343443434345", /* b3 */
    "4121432312321234230323231232123441214323323232342323234334343434", /* c3 */
    "3412143221232123323032322123212334121432232323233232323443434343", /* d3 */
    "2341214332123212232303233212321223412143323232324323232334343434", /* e3 */
    "3234121443212321323230324321232132341214432323233432323243434343", /* f3 */
    "4323412134321232432323033432123243234121343232324343232354343434", /* g3 */
    "5432341243432123543232304343212354323412434323235434323245434343", /* h3 */
    "3232343421432345321234340323234532123434214323453232343423234345", /* a4 */
    "2323234312143234232123433032323423212343121432342323234332323434", /* b4 */
    "3232323441214323123212342303232312321234412143233232323423232343", /* c4 */
    "2323232334121432212321233230323221232123341214322323232332323234", /* d4 */
    "3232323223412143321232122323032332123212234121433232323243232323", /* e4 */
    "4323232332341214432123213232303243212321323412144323232334323232", /* f4 */
    "3432323243234121343212324323230334321232432341213432323243432323", /* g4 */
    "4343232354323412434321235432323043432123543234124343232354343232", /* h4 */
    "2323434532323434214323453212343403232345321234342143234532323434", /* a5 */
    "3232343423232343121432342321234330323234232123431214323423232343", /* b5 */
    "2323234332323234412143231232123423032323123212344121432332323234", /* c5 */
    "3232323423232323341214322123212332303232212321233412143223232323", /* d5 */
    "4323232332323232234121433212321223230323321232122341214332323232", /* e5 */
    "3432323243232323323412144321232132323032432123213234121443232323", /* f5 */
    "4343232334323232432341213432123243232303343212324323412134323232", /* g5 */
    "5434323243432323543234124343212354323230434321235432341243432323", /* h5 */
    "3434345423234345323234342143234532123434032323453212343421432345", /* a6 */
    "4343434532323434232323431214323423212343303232342321234312143234", /* b6 */
    "3434343423232343323232344121432312321234230323231232123441214323", /* c6 */
    "4343434332323234232323233412143221232123323032322123212334121432", /* d6 */
    "3434343443232323323232322341214332123212232303233212321223412143", /* e6 */
    "4343434334323232432323233234121443212321323230324321232132341214", /* f6 */
    "5434343443432323343232324323412134321232432323033432123243234121", /* g6 */
    "4543434354343232434323235432341243432123543232304343212354323412", /* h6 */
    "4343454534343454232343453232343421432345321234340323234532123434", /* a7 */
    "3434345443434345323234342323234312143234232123433032323443212343", /* b7 */
    "4343434534343434232323433232323441214323123212342303232312321234", /* c7 */
    "3434343443434343323232342323232334121432212321233230323221232123", /* d7 */
    "4343434334343434432323233232323223412143321232122323032332123212", /* e7 */
    "5434343443434343343232324323232332341214432123213232303243212321", /* f7 */
    "4543434354343434434323233432323243234121343212324323230334321234", /* g7 */
    "5454343445434343543432324343232354323412434321235432323043432123", /* h7 */
    "5454545643434545343434542323434532323434214323453412343403232345", /* a8 */
    "4545454534343454434343453232343423232343121432342321234330323234", /* b8 */
    "5454545443434345343434342323234332323234412143231232123423032323", /* c8 */
    "4545454534343434434343433232323423232323341214322123212332303232", /* d8 */
    "5454545443434343343434344323232332323232234121433212321223230323", /* e8 */
    "4545454554343434434343433432323243232323323412144321232132323032", /* f8 */
    "5454545445434343543434344343232334323232432341213432123243232303", /* g8 */
    "6545454554543434454343435434323243432323543234124343214354323230", /* h8 */
};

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

static inline uint64_t kf_detail_bit(int square) { return UINT64_C(1) << square; }

/* The number of squares in `mask`. Compilers turn this into one instruction where there is one. */
static inline int kf_detail_count(uint64_t mask) {
    mask -= (mask >> 1) & UINT64_C(0x5555555555555555);
    mask = (mask & UINT64_C(0x3333333333333333)) + ((mask >> 2) & UINT64_C(0x3333333333333333));
    mask = (mask + (mask >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return KF_DETAIL_CAST(int, (mask * KF_DETAIL_FILE_A) >> 56);
}

/* The lowest-numbered square of `mask`, which must not be empty. */
static inline int kf_detail_lowest(uint64_t mask) {
#if defined(__GNUC__) && !defined(KF_DETAIL_NO_BUILTINS)
    return __builtin_ctzll(mask);
#else
    return kf_detail_count(~mask & (mask - 1));
#endif
}

/* ---- Distances ---------------------------------------------------------------------------- */

static inline uint64_t kf_attacks(int square) { return kf_detail_attack_table[square]; }

static inline uint64_t kf_expand(uint64_t knights) {
    /* Move sideways first, dropping what wraps round the edge, then up and down. */
    const uint64_t one_file =
        ((knights << 1) & ~KF_DETAIL_FILE_A) | ((knights >> 1) & ~KF_DETAIL_FILE_H);
    const uint64_t two_files = ((knights << 2) & ~(KF_DETAIL_FILE_A | KF_DETAIL_FILE_B)) |
                               ((knights >> 2) & ~(KF_DETAIL_FILE_G | KF_DETAIL_FILE_H));
    return (one_file << 16) | (one_file >> 16) | (two_files << 8) | (two_files >> 8);
}

static inline int kf_empty_distance(int start, int end) {
    return kf_detail_empty_table[start][end] - '0';
}

/* The search itself: goes on from `level`, which `moves` moves reach, through `unseen`. */
static inline int kf_detail_search(uint64_t level, uint64_t ends, uint64_t unseen, int moves) {
    for (; !(level & ends); moves++) {
        level = kf_expand(level) & unseen;
        if (!level) return KF_UNREACHABLE;
        unseen ^= level;
    }
    return moves;
}

static inline int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked) {
    return kf_detail_search(starts, ends, ~(blocked | starts), 0);
}

static inline int kf_distance(int start, int end, uint64_t blocked) {
    /* A loop's mispredicted exit costs more than its work. So search five moves without a
     * branch, three from the start and two from the end, the first of each by table. */
    const uint64_t open = ~blocked;
    const uint64_t end0 = kf_detail_bit(end) & open;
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
    return kf_detail_search(start3, end2, open & ~(start1 | start2 | start3), 5);
}

static inline uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within) {
    uint64_t reached = starts;
    for (int moves = 0; starts && moves != within; moves++) {
        starts = kf_expand(starts) & ~(blocked | reached);
        reached |= starts;
    }
    return reached;
}

static inline uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked) {
    /* Search backwards: the first level that touches the start's neighbours holds the answer. */
    uint64_t level = ends & ~blocked;
    uint64_t unseen = ~(blocked | level);
    if (ends & kf_detail_bit(start)) return 0;
    while (level && !(level & kf_attacks(start))) {
        level = kf_expand(level) & unseen;
        unseen ^= level;
    }
    return level & kf_attacks(start);
}

/* A distance map whose routes may end on any of `landings`, blocked or not. */
static inline void kf_detail_map(uint64_t starts, uint64_t blocked, uint64_t landings,
                                 int8_t *out) {
    uint64_t level = starts;
    uint64_t unseen = landings & ~starts;
    for (int square = 0; square < 64; square++) out[square] = KF_UNREACHABLE;
    for (int moves = 0; level; moves++) {
        for (uint64_t rest = level; rest; rest &= rest - 1)
            out[kf_detail_lowest(rest)] = KF_DETAIL_CAST(int8_t, moves);
        level = kf_expand(level & (starts | ~blocked)) & unseen;
        unseen ^= level;
    }
}

static inline void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64]) {
    kf_detail_map(starts, blocked, ~blocked, out);
}

/* ---- Paths, once the distance is known ---------------------------------------------------- */

/* Sets walks[n], for 0 < n < distance, to the squares on which a walk of n moves can end. These
 * serve as levels: a walk that meets a shortest path in time for it is itself shortest. */
static inline void kf_detail_walks(int start, uint64_t blocked, int distance, uint64_t *walks) {
    walks[1] = kf_attacks(start) & ~blocked;
    for (int moves = 2; moves < distance; moves++)
        walks[moves] = kf_expand(walks[moves - 1]) & ~blocked;
}

static inline void kf_detail_trace(int start, int end, uint64_t blocked, int distance,
                                   int8_t *out) {
    uint64_t walks[KF_MAX_PATH];
    kf_detail_walks(start, blocked, distance, walks);
    out[distance] = KF_DETAIL_CAST(int8_t, end);
    for (int moves = distance - 1; moves > 0; moves--) {
        end = kf_detail_lowest(kf_attacks(end) & walks[moves]);
        out[moves] = KF_DETAIL_CAST(int8_t, end);
    }
    out[0] = KF_DETAIL_CAST(int8_t, start);
}

static inline int64_t kf_detail_tally(int start, int end, uint64_t blocked, int distance) {
    uint64_t walks[KF_MAX_PATH];
    int64_t ways[64]; /* from a square of `level` to the end */
    uint64_t level = kf_detail_bit(end);
    kf_detail_walks(start, blocked, distance, walks);
    walks[0] = kf_detail_bit(start);
    ways[end] = 1;
    for (int moves = distance - 1; moves >= 0; moves--) {
        const uint64_t before = kf_expand(level) & walks[moves];
        for (uint64_t rest = before; rest; rest &= rest - 1) {
            const int square = kf_detail_lowest(rest);
            ways[square] = 0;
            for (uint64_t next = kf_attacks(square) & level; next; next &= next - 1)
                ways[square] += ways[kf_detail_lowest(next)];
        }
        level = before;
    }
    return ways[start];
}

static inline int kf_path(int start, int end, uint64_t blocked, int8_t out[KF_MAX_PATH]) {
    const int distance = kf_distance(start, end, blocked);
    for (int step = 0; step < KF_MAX_PATH; step++) out[step] = -1;
    if (distance != KF_UNREACHABLE) kf_detail_trace(start, end, blocked, distance, out);
    return distance;
}

static inline int64_t kf_count_paths(int start, int end, uint64_t blocked) {
    const int distance = kf_distance(start, end, blocked);
    return distance == KF_UNREACHABLE ? 0 : kf_detail_tally(start, end, blocked, distance);
}

#endif /* KF_KNIGHTFAST_H */
