/* The tables of lines, and the rarer moves: castling, passing, and those that name no piece. */
#include "legal.h"

#define BIT(square) (UINT64_C(1) << (square))
#define FILE_OF(square) (KF_FILE_A << (square) % 8)
#define EAST_OF(square) (KF_FILE_A * (0xfe << (square) % 8 & 0xff))
#define WEST_OF(square) (KF_FILE_A * ((1 << (square) % 8) - 1))
#define UP(s, ray, files) (UINT64_C(ray) << (s) & (files))
#define DOWN(s, ray, files) (UINT64_C(ray) >> (63 - (s)) & (files))

#define STRAIGHT(s) ((FILE_OF(s) | KF_RANK_1 << ((s) & 56)) ^ BIT(s))
#define DIAGONAL(s)                                                                                \
    (UP(s, 0x8040201008040200, EAST_OF(s)) | UP(s, 0x0002040810204080, WEST_OF(s)) |               \
     DOWN(s, 0x0040201008040201, WEST_OF(s)) | DOWN(s, 0x0102040810204000, EAST_OF(s)))

/* A leap that wraps round the edge lands more than two files away. */
#define NEAR(s) (KF_FILE_A * (0x1f << (s) % 8 >> 2 & 0xff))
#define LEAPS(s, up, down) (UP(s, up, NEAR(s)) | DOWN(s, down, NEAR(s)))
#define KINDS(s, pawn)                                                                             \
    {0,                                                                                            \
     pawn,                                                                                         \
     LEAPS(s, 0x28440, 0x0221400000000000),                                                        \
     DIAGONAL(s),                                                                                  \
     STRAIGHT(s),                                                                                  \
     DIAGONAL(s) | STRAIGHT(s),                                                                    \
     LEAPS(s, 0x382, 0x41c0000000000000),                                                          \
     0}
#define BLACK(s)                                                                                   \
    {KINDS(s, BIT(s) << 8 | ((s) / 8 == 4 ? BIT(s) << 16 : 0)), KINDS(s, LEAPS(s, 0x280, 0))}
#define WHITE(s)                                                                                   \
    {KINDS(s, BIT(s) >> 8 | ((s) / 8 == 3 ? BIT(s) >> 16 : 0)),                                    \
     KINDS(s, LEAPS(s, 0, 0x0140000000000000))}
#define FOUR(side, s) side(s), side(s + 1), side(s + 2), side(s + 3)
#define SIXTEEN(side, s) FOUR(side, s), FOUR(side, s + 4), FOUR(side, s + 8), FOUR(side, s + 12)
#define SQUARES(side) {SIXTEEN(side, 0), SIXTEEN(side, 16), SIXTEEN(side, 32), SIXTEEN(side, 48)}

const uint64_t kf_origins[2][64][2][8] = {SQUARES(BLACK), SQUARES(WHITE)};

/* A line that leaves the lower square ends below the higher one, and so never wraps. */
#define RAY(ranks, files)                                                                          \
    (!(files)            ? KF_FILE_A                                                               \
     : !(ranks)          ? 0xff                                                                    \
     : ranks == files    ? 0x8040201008040201                                                      \
     : ranks == -(files) ? 0x2040810204081                                                         \
                         : 0)
#define UPWARDS(a, b) ((uint64_t)(RAY(b / 8 - a / 8, b % 8 - a % 8) & ~1) << a & (BIT(b) - 1))
#define TO(a, b) (a < b ? UPWARDS(a, b) : UPWARDS(b, a))
#define TO_FOUR(a, b) TO(a, (b)), TO(a, (b + 1)), TO(a, (b + 2)), TO(a, (b + 3))
#define TO_SIXTEEN(a, b) TO_FOUR(a, b), TO_FOUR(a, b + 4), TO_FOUR(a, b + 8), TO_FOUR(a, b + 12)
#define FROM(a) {TO_SIXTEEN((a), 0), TO_SIXTEEN((a), 16), TO_SIXTEEN((a), 32), TO_SIXTEEN((a), 48)}

const uint64_t kf_between[64][64] = SQUARES(FROM);

#define IF(condition) (condition ? UINT64_MAX : 0)
#define MASKS(k) {{IF((k) & 1), IF((k) & 2), IF((k) & 4)}, IF(k == KF_PAWN), IF(k == KF_KING)}

const kf_kind_masks kf_kinds[8] = {FOUR(MASKS, 0), FOUR(MASKS, 4)};

static bool castle_with(kf_game *game, int king, int rook, kf_move *move) {
    const int side = (int)game->board.turn, king_to = kf_castled_king(king, rook);
    const uint64_t king_path = BIT(king) | kf_between[king][king_to];
    const uint64_t paths = king_path | kf_between[rook][kf_castled_rook(king, rook)];
    const bool is_usual = !game->is_chess960 && king % 8 == 4 && (rook % 8 == 0 || rook % 8 == 7);
    kf_game next = *game;

    if (paths & kf_occupied(&game->board) & ~(BIT(king) | BIT(rook))) return false;
    for (uint64_t rest = king_path; rest; rest &= rest - 1)
        if (kf_is_attacked(&game->board, kf_internal_lowest(rest), side)) return false;
    *move = is_usual ? kf_move_of(king, king_to, KF_CASTLES)
                     : kf_move_of(king, rook, KF_CASTLES_ONTO_ROOK);
    if (!kf_play(&next, *move) || kf_is_in_check(&next.board, side)) return false;
    *game = next;
    return true;
}

/* Castles, or makes a king's move that can only mean that: e1g1, Kg1, e1h1. */
static kf_fault_code castle(kf_game *game, kf_san san, kf_move *move) {
    const int side = (int)game->board.turn;
    const uint64_t kings = kf_pieces(&game->board, KF_KING) & kf_side_pieces(&game->board, side);
    if (!(kings & kf_back_rank(side) & san.origins)) return KF_ILLEGAL_MOVE;
    const int king = kf_internal_lowest(kings & kf_back_rank(side));

    for (uint64_t rest = game->castling & kf_back_rank(side); rest; rest &= rest - 1) {
        const int rook = kf_internal_lowest(rest);
        const bool is_meant = san.kind != KF_KING
                                  ? (rook > king) == (san.kind == KF_CASTLE_SHORT)
                                  : (san.to == rook && san.origins == BIT(king)) ||
                                        (san.to == kf_castled_king(king, rook) && king % 8 == 4);
        if (is_meant && castle_with(game, king, rook, move)) return KF_FINE;
    }
    return KF_ILLEGAL_MOVE;
}

static kf_fault_code play_piece(kf_game *game, kf_san san, kf_move *move) {
    return kf_play_piece(game, (int)game->board.turn, &san, move);
}

bool kf_can_play(kf_game game, kf_san san) {
    kf_move move;
    return play_piece(&game, san, &move) != KF_ILLEGAL_MOVE;
}

static kf_fault_code promote(kf_game *game, kf_san san, kf_move *move) {
    kf_game next = *game;
    const kf_fault_code code = play_piece(&next, san, move);
    if (code) return code;
    if (san.kind != KF_PAWN) return KF_CANNOT_PROMOTE;
    if (!san.promotion) return KF_MUST_PROMOTE;
    *move = kf_move_of(kf_from(*move), san.to, san.promotion);
    kf_play(game, *move);
    return KF_FINE;
}

kf_fault_code kf_play_san(kf_game *game, kf_san san, kf_move *move) {
    const int side = (int)game->board.turn;
    if (san.kind == KF_PASS) {
        if (kf_is_in_check(&game->board, side)) return KF_ILLEGAL_MOVE;
        kf_play(game, *move = 0);
        return KF_FINE;
    }
    if (san.kind == KF_ANY_PIECE)
        san.kind = (uint8_t)kf_kind_at(&game->board, kf_internal_lowest(san.origins));
    if (san.kind > KF_KING) return castle(game, san, move);
    if (san.promotion || !kf_is_plain(san)) return promote(game, san, move);
    const kf_fault_code code = play_piece(game, san, move);
    return code == KF_ILLEGAL_MOVE && san.kind == KF_KING ? castle(game, san, move) : code;
}
