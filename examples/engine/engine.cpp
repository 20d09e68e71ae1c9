// A very small engine with bitboards of its own. Given a FEN, it tries each of White's knight
// moves, and plays the one that its evaluation likes best.
#include <cstdint>
#include <cstdio>
#include <string_view>

#include "knightfast_position.h"

enum Colour { BLACK, WHITE };
enum Kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS };

constexpr std::uint64_t bit(int square) { return std::uint64_t{1} << square; }

struct Board {
    std::uint64_t kind[KINDS] = {}, colour[2] = {};

    // The FEN is trusted, as an engine trusts its interface.
    explicit Board(std::string_view fen) {
        int square = 56;
        for (const char letter : fen.substr(0, fen.find(' '))) {
            const auto piece = std::string_view("pnbrqkPNBRQK").find(letter);
            if (piece == std::string_view::npos) {
                square += letter == '/' ? -16 : letter - '0';
                continue;
            }
            kind[piece % KINDS] |= bit(square);
            colour[piece / KINDS] |= bit(square++);
        }
    }

    Board after_knight_move(Colour side, int from, int to) const {
        Board next = *this;
        for (std::uint64_t &mask : next.kind) mask &= ~bit(to);
        for (std::uint64_t &mask : next.colour) mask &= ~bit(to);
        next.kind[KNIGHT] ^= bit(from) | bit(to);
        next.colour[side] ^= bit(from) | bit(to);
        return next;
    }

    // All that knightfast needs is a copy of seven masks.
    kf_position position() const {
        return {kind[PAWN],  kind[KNIGHT], kind[BISHOP], kind[ROOK],
                kind[QUEEN], kind[KING],   colour[WHITE]};
    }
};

// KF_UNREACHABLE is negative, so it must be tested for before "near".
constexpr int bonus(int most, int moves) { return moves == KF_UNREACHABLE ? 0 : most >> moves; }

// Material, and for each knight how soon it can safely reach an outpost and a fork.
static int score(const Board &board, Colour side) {
    constexpr int worth[KINDS] = {100, 300, 300, 500, 900, 0};
    const kf_position position = board.position();
    const std::uint64_t outposts = kf_outpost_squares(&position, side == WHITE);
    kf_rules rules = KF_DEFAULT_RULES;
    rules.avoid = KF_AVOID_LOSING;

    int total = 0;
    for (int square = 0; square < 64; square++) {
        const std::uint64_t ours = board.colour[side] & bit(square);
        for (int kind = PAWN; kind < KINDS; kind++)
            if (board.kind[kind] & ours) total += worth[kind];
        if (!(board.kind[KNIGHT] & ours)) continue;
        const std::uint64_t forks = kf_knight_forks(&position, square, rules);
        total += bonus(40, kf_position_distance(&position, square, outposts, rules));
        total += bonus(80, kf_position_distance(&position, square, forks, rules));
    }
    return total;
}

int main(int count, char **words) {
    const Board board(count > 1 ? words[1] : "r3k3/pp3ppp/8/3p4/3P4/2N2N2/PP3PPP/6K1 w");
    const kf_position position = board.position();
    constexpr kf_rules safely = {KF_AVOID_LOSING, /*capture*/ 1, /*safe_end*/ 1, /*legal*/ 1};

    int best = 0, best_from = -1, best_to = -1;
    for (int from = 0; from < 64; from++) {
        if (!(board.kind[KNIGHT] & board.colour[WHITE] & bit(from))) continue;
        const std::uint64_t landings = kf_knight_terrain(&position, from, safely).landings;
        for (int to = 0; to < 64; to++) {
            if (!(kf_attacks(from) & landings & bit(to))) continue;
            const Board next = board.after_knight_move(WHITE, from, to);
            const int value = score(next, WHITE) - score(next, BLACK);
            if (best_from < 0 || value > best) best = value, best_from = from, best_to = to;
        }
    }
    if (best_from < 0)
        std::puts("no knight has a safe move");
    else
        std::printf("%c%d%c%d scores %d\n", 'a' + best_from % 8, 1 + best_from / 8,
                    'a' + best_to % 8, 1 + best_to / 8, best);
}
