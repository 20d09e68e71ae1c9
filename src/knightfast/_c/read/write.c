/* Writes positions and moves as text. */
#include "setup.h"

static char *write_castling(const kf_game *game, char *at) {
    char *const first = at;
    for (int side = KF_WHITE; side >= KF_BLACK; side--) {
        const char *const letters = side == KF_WHITE ? "ABCDEFGHKQ" : "abcdefghkq";
        uint64_t rest = game->castling & ~game->assumed & kf_back_rank(side), rook;
        for (; (rook = kf_highest_of(rest)) != 0; rest ^= rook)
            *at++ = letters[rook == kf_castling_rook(&game->board, letters[8]) ? 8
                            : rook == kf_castling_rook(&game->board, letters[9])
                                ? 9
                                : kf_internal_lowest(rook) % 8];
    }
    if (at == first) *at++ = '-';
    return at;
}

static char *write_square(int square, char *at) {
    *at++ = (char)('a' + square % 8);
    *at++ = (char)('1' + square / 8);
    return at;
}

static char *write_en_passant(const kf_game *game, char *at) {
    if (game->en_passant & ~game->assumed) {
        const int square = kf_internal_lowest(game->en_passant);
        if (kf_can_play(*game, (kf_san){UINT64_MAX, KF_PAWN, (uint8_t)square, KF_EMPTY}))
            return write_square(square, at);
    }
    *at++ = '-';
    return at;
}

static char *write_number(uint32_t number, char *at) {
    if (number > 9) at = write_number(number / 10, at);
    *at++ = (char)('0' + number % 10);
    return at;
}

size_t kf_write_game(const kf_game *game, char *out) {
    char *at = out + kf_write_fen(&game->board, out);
    *at++ = ' ';
    at = write_castling(game, at);
    *at++ = ' ';
    at = write_en_passant(game, at);
    *at++ = ' ';
    at = write_number(game->halfmoves, at);
    *at++ = ' ';
    return (size_t)(write_number(game->fullmove, at) - out);
}

static bool has_a_move(const kf_game *game) {
    for (uint8_t to = 0; to < 64; to++)
        for (uint8_t kind = KF_PAWN; kind <= KF_KING; kind++)
            if (kf_can_play(*game, (kf_san){UINT64_MAX, kind, to, KF_EMPTY})) return true;
    return false;
}

/* Names as little of a piece's square as tells it from others that could make the move. */
static char *write_origin(const kf_game *game, int kind, kf_move move, char *at) {
    const int from = kf_from(move);
    const uint64_t file = KF_FILE_A << from % 8, rank = KF_RANK_1 << (from & ~7);
    kf_san rival = {~kf_internal_bit(from), (uint8_t)kind, (uint8_t)kf_to(move), KF_EMPTY};
    if (!kf_can_play(*game, rival)) return at;
    rival.origins = file & ~rank;
    const bool shares_file = kf_can_play(*game, rival);
    rival.origins = rank & ~file;
    if (!shares_file || kf_can_play(*game, rival)) *at++ = (char)('a' + from % 8);
    if (shares_file) *at++ = (char)('1' + from / 8);
    return at;
}

size_t kf_write_san(const kf_game *game, kf_move move, char *out) {
    static const char letters[] = " PNBRQK?";
    const int from = kf_from(move), to = kf_to(move), sort = kf_sort(move);
    const int kind = kf_kind_at(&game->board, from);
    const bool takes = kf_kind_at(&game->board, to) || sort == KF_EN_PASSANT;
    char *at = out;
    if (!move) {
        memcpy(out, "--", 2);
        return 2;
    }
    if (sort >= KF_CASTLES) {
        memcpy(at, "O-O-O", 5);
        at += to > from ? 3 : 5;
    } else {
        if (kind != KF_PAWN) *at++ = letters[kind], at = write_origin(game, kind, move, at);
        if (kind == KF_PAWN && takes) *at++ = (char)('a' + from % 8);
        if (takes) *at++ = 'x';
        at = write_square(to, at);
        if (sort >= KF_KNIGHT) *at++ = '=', *at++ = letters[sort];
    }
    kf_game next = *game;
    kf_play(&next, move);
    if (kf_is_in_check(&next.board, (int)next.board.turn)) *at++ = has_a_move(&next) ? '+' : '#';
    return (size_t)(at - out);
}
