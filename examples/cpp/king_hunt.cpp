// An evaluation term from raw bitboards: how many safe moves each knight is from giving check.
#include <cstdint>
#include <cstdio>

#include "knightfast.h"

// What an engine has at hand when it evaluates.
struct Boards {
    std::uint64_t occupied, our_knights, their_attacks;
    int their_king;
};

static int safe_moves_to_check(const Boards &boards, int knight) {
    // The knight's own square may stay in the mask: a start is never blocked.
    const std::uint64_t blocked = boards.occupied | boards.their_attacks;
    return kf_mask_distance(UINT64_C(1) << knight, kf_attacks(boards.their_king), blocked);
}

static int bonus(int moves) {
    // KF_UNREACHABLE is negative, so it must be tested for before "near".
    return moves == KF_UNREACHABLE || moves > 4 ? 0 : 40 >> moves;
}

int main() {
    // 6k1/5pp1/8/8/4N3/8/8/N3K3, with the squares that Black's king and pawns attack.
    const Boards boards = {0x4060000010000011, 0x0000000010000001, 0xa0e0f00000000000, 62};
    for (int square = 0; square < 64; square++) {
        if (!(boards.our_knights >> square & 1)) continue;
        const int moves = safe_moves_to_check(boards, square);
        std::printf("%c%d: %d moves, bonus %d\n", 'a' + square % 8, 1 + square / 8, moves,
                    bonus(moves));
    }
}
