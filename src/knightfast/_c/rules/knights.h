/* A chunk of knights on its way from boards to masks to distances. The arrays have room for whole
 * vectors. */
#pragma once

#include "../read/cells.h"
#include "knightfast_position.h"

enum { KF_INVALID = -2, KF_NO_KNIGHT = -3, KF_NO_TARGET = -4 };
enum { KF_FREE, KF_PINNED, KF_IN_CHECK };
enum { KF_FACTS = 6 }; /* of a report: square, white, state, mobility, reach and distance */

/* Questions about positions, one a row. Whatever is wrong with one is blamed on argument 0. */
typedef struct {
    size_t rows;
    const kf_board *boards;
    const kf_target *targets;
    const uint8_t *knight; /* a square or KF_NO_SQUARE */
    const int8_t *side;    /* a side or KF_NEITHER */
    kf_rules rules;
} kf_positions;

/* The knights that are tried, given perhaps a square and perhaps a side. */
static inline bool kf_choose_knights(const kf_board *board, int knight, int side, uint64_t *chosen,
                                     kf_fault *fault) {
    static const char names[2][6] = {"black", "white"};
    *chosen = 0;
    if (board->turn == KF_FAULTY) return *fault = kf_fault_of(board), false;
    const uint64_t knights = kf_pieces(board, KF_KNIGHT);
    if (knight == KF_NO_SQUARE) {
        if (side == KF_NEITHER) side = (int)board->turn;
        if (side == KF_NEITHER) return kf_fail(fault, KF_NO_SIDE, 0, NULL, NULL);
        *chosen = knights & kf_side_pieces(board, side);
        return true;
    }
    if (!(knights >> knight & 1)) return kf_fail(fault, KF_NOT_A_KNIGHT, knight, NULL, NULL);
    if (side != KF_NEITHER && side != (int)(board->white >> knight & 1))
        return kf_fail(fault, KF_OTHER_SIDE, knight, names[side], names[side] + 5);
    *chosen = kf_internal_bit(knight);
    return true;
}

/* The same for a row. A bad one is blamed, and has none. */
static inline uint64_t kf_chosen_in(const kf_positions *positions, size_t row, kf_faults *faults) {
    uint64_t chosen;
    kf_fault fault;
    if (!kf_choose_knights(positions->boards + row, positions->knight[row], positions->side[row],
                           &chosen, &fault))
        kf_blame(faults, row, 0, &fault);
    return chosen;
}

/* Lists each square of a mask. How many it has cannot be predicted, so a `few` are always tried. */
static inline size_t kf_list(uint32_t *owners, uint64_t *squares, size_t count, size_t owner,
                             uint64_t mask, int few) {
    do {
        for (int tried = 0; tried < few; tried++, mask &= mask - 1) {
            owners[count] = (uint32_t)owner;
            squares[count] = mask & (0 - mask);
            count += mask != 0;
        }
    } while (mask);
    return count;
}

/* Boards are taken until there are about this many knights; the last may bring 64. */
enum { KF_KNIGHTS_AT_ONCE = 384, KF_KNIGHTS_ROOM = KF_KNIGHTS_AT_ONCE + 64 };

typedef uint64_t kf_knight_masks[KF_KNIGHTS_ROOM];

typedef struct kf_knights {
    kf_positions asked;
    uint64_t words;                              /* of all the rows' targets */
    size_t count, padded;                        /* `padded` is a multiple of the kernel's lanes */
    uint32_t row[KF_KNIGHTS_ROOM];               /* of the knight's board */
    kf_knight_masks home, targets, ends;         /* each rule takes from `ends` */
    kf_knight_masks blocked, landings, doubtful; /* `doubtful` is open until it is settled */
    kf_knight_masks state;                       /* KF_FREE, KF_PINNED or KF_IN_CHECK */
    int8_t distance[KF_KNIGHTS_ROOM];
} kf_knights;
