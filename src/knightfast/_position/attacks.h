/* What the other pieces attack, a whole set of them at a time and with no tables. */
#ifndef KF_ATTACKS_H
#define KF_ATTACKS_H

#include "board.h"

#define KF_NOT_FILE_A (~KF_DETAIL_FILE_A)
#define KF_NOT_FILE_H (~KF_DETAIL_FILE_H)

/* Up the board by `step` squares, or down if it is negative. */
static inline uint64_t kf_shift(uint64_t mask, int step) {
    return step > 0 ? mask << step : mask >> -step;
}

static inline uint64_t kf_beside(uint64_t mask) {
    return ((mask << 1) & KF_NOT_FILE_A) | ((mask >> 1) & KF_NOT_FILE_H);
}

static inline uint64_t kf_pawn_attacks(uint64_t pawns, int side) {
    return side == KF_WHITE ? kf_beside(pawns) << 8 : kf_beside(pawns) >> 8;
}

static inline uint64_t kf_king_attacks(uint64_t kings) {
    const uint64_t row = kings | kf_beside(kings);
    return kf_beside(kings) | (row << 8) | (row >> 8);
}

/* The squares that `sliders` attack in one direction, by a Kogge-Stone fill. `on_board` holds the
 * squares on which a step lands without having wrapped round the edge. */
static inline uint64_t kf_ray(uint64_t sliders, uint64_t empty, int step, uint64_t on_board) {
    empty &= on_board;
    sliders |= empty & kf_shift(sliders, step);
    empty &= kf_shift(empty, step);
    sliders |= empty & kf_shift(sliders, 2 * step);
    empty &= kf_shift(empty, 2 * step);
    sliders |= empty & kf_shift(sliders, 4 * step);
    return kf_shift(sliders, step) & on_board;
}

/* The rays of `straight` in four directions, then those of `diagonal` in the other four. */
static inline void kf_rays(uint64_t straight, uint64_t diagonal, uint64_t empty, uint64_t rays[8]) {
    rays[0] = kf_ray(straight, empty, 8, UINT64_MAX);
    rays[1] = kf_ray(straight, empty, -8, UINT64_MAX);
    rays[2] = kf_ray(straight, empty, 1, KF_NOT_FILE_A);
    rays[3] = kf_ray(straight, empty, -1, KF_NOT_FILE_H);
    rays[4] = kf_ray(diagonal, empty, 9, KF_NOT_FILE_A);
    rays[5] = kf_ray(diagonal, empty, -7, KF_NOT_FILE_A);
    rays[6] = kf_ray(diagonal, empty, 7, KF_NOT_FILE_H);
    rays[7] = kf_ray(diagonal, empty, -9, KF_NOT_FILE_H);
}

/* Every square that `side` attacks or defends, pinned or not. */
static inline uint64_t kf_attacked_by(const kf_board *board, int side, uint64_t empty) {
    const uint64_t *const pieces = board->pieces[side];
    uint64_t rays[8];
    uint64_t attacked = kf_pawn_attacks(pieces[KF_PAWN], side) | kf_expand(pieces[KF_KNIGHT]) |
                        kf_king_attacks(pieces[KF_KING]);
    kf_rays(pieces[KF_ROOK] | pieces[KF_QUEEN], pieces[KF_BISHOP] | pieces[KF_QUEEN], empty, rays);
    for (int direction = 0; direction < 8; direction++) attacked |= rays[direction];
    return attacked;
}

typedef struct {
    uint64_t attackers;
    uint64_t lines; /* the attackers, and the squares between them and the king */
} kf_check;

/* The attacks on the king of `side`; none unless it has exactly one king. */
static inline kf_check kf_check_on(const kf_board *board, int side, uint64_t empty) {
    const uint64_t king = board->pieces[side][KF_KING];
    const uint64_t *const enemy = board->pieces[!side];
    kf_check check = {0, 0};
    uint64_t rays[8];
    if (king & (king - 1)) return check;

    check.attackers = (kf_pawn_attacks(king, side) & enemy[KF_PAWN]) |
                      (kf_expand(king) & enemy[KF_KNIGHT]) |
                      (kf_king_attacks(king) & enemy[KF_KING]);
    check.lines = check.attackers;
    kf_rays(king, king, empty, rays);
    for (int direction = 0; direction < 8; direction++) {
        const uint64_t slider =
            rays[direction] & (enemy[KF_QUEEN] | enemy[direction < 4 ? KF_ROOK : KF_BISHOP]);
        check.attackers |= slider;
        check.lines |= slider ? rays[direction] : 0;
    }
    return check;
}

#endif
