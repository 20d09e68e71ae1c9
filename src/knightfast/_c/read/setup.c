#include "setup.h"

#include "reader.h"

#define MOST_MOVES 999999999

const kf_game kf_initial = {.board = {{UINT64_C(0x2cff00000000ff2c), UINT64_C(0x7600000000000076),
                                       UINT64_C(0x9900000000000099)},
                                      0xffff,
                                      KF_WHITE},
                            .castling = UINT64_C(0x8100000000000081),
                            .fullmove = 1};

kf_variant kf_variant_named(kf_text name) {
    if (name.from == name.upto) return KF_CHESS;
    /* The first name is empty. The last line's are won in other ways, but move as chess does. */
    static const char chess[] = "  standard chess normal classical orthodox fromposition odds "
                                "oddschess bullet lightning blitz rapid untimed "
                                "threecheck 3check kingofthehill koth ";
    static const char chess960[] = " chess960 960 fischerandom fischerrandom fischerrandomchess "
                                   "fischer frc dfrc freestyle freestylechess wildfr ";
    static const char wild[] = " wild0 wild1 wild2 wild3 wild4 wild5 wild8 wild8a ";
    char word[32] = " ";
    size_t length = 1;
    for (const char *at = name.from; at < name.upto; at++) {
        if (length == sizeof word - 2) return KF_OTHER_VARIANT;
        if (!strchr(" -_/?", *at)) word[length++] = kf_lower(*at);
    }
    word[length] = ' ';
    if (strstr(chess, word)) return KF_CHESS;
    return strstr(chess960, word) ? KF_CHESS960 : strstr(wild, word) ? KF_WILD : KF_OTHER_VARIANT;
}

static bool king_is_home(const kf_board *board, int side) {
    return kf_pieces(board, KF_KING) & kf_side_pieces(board, side) & kf_back_rank(side) &
           KF_FILE_A << 4;
}

void kf_apply_variant(kf_game *game, kf_variant variant) {
    game->is_chess960 |= variant == KF_CHESS960;
    if (variant != KF_WILD) return;
    /* A king on the d-file castles there in mirror image, which must not be read as Chess960. */
    for (int side = KF_BLACK; side <= KF_WHITE; side++)
        if (!king_is_home(&game->board, side)) game->castling &= ~kf_back_rank(side);
    game->is_chess960 = false;
}

/* The squares that a pawn of the side not to move can just have passed over. */
static uint64_t passed_squares(const kf_board *board) {
    const int side = (int)board->turn;
    const uint64_t pawns = kf_pieces(board, KF_PAWN) & kf_side_pieces(board, !side);
    return ~kf_occupied(board) &
           (side == KF_WHITE ? pawns << 8 & KF_RANK_1 << 40 : pawns >> 8 & KF_RANK_1 << 16);
}

static uint64_t home_rooks(const kf_board *board, int side) {
    return kf_pieces(board, KF_ROOK) & kf_side_pieces(board, side) & kf_back_rank(side);
}

uint64_t kf_castling_rook(const kf_board *board, char letter) {
    const int side = letter < 'a' ? KF_WHITE : KF_BLACK;
    const uint64_t rooks = home_rooks(board, side);
    const uint64_t king = kf_pieces(board, KF_KING) & kf_side_pieces(board, side);
    if (!(king & kf_back_rank(side)) || king & (king - 1)) return 0;
    switch (kf_lower(letter)) {
    case 'k': return kf_highest_of(rooks & (0 - king));
    case 'q': return rooks & (0 - rooks) & (king - 1); /* the lowest */
    default: return rooks & KF_FILE_A << (kf_lower(letter) - 'a');
    }
}

static void allow_castling(kf_game *game, int side, uint64_t rooks) {
    game->castling |= rooks;
    game->is_chess960 |=
        rooks && !(king_is_home(&game->board, side) && rooks & kf_initial.castling);
}

kf_game kf_game_of(const kf_board *board) {
    kf_game game = {*board, 0, passed_squares(board), 0, 1, false, 0};
    for (int side = KF_BLACK; side <= KF_WHITE; side++)
        if (kf_pieces(board, KF_KING) & kf_side_pieces(board, side) & kf_back_rank(side))
            game.castling |= home_rooks(board, side);
    game.assumed = game.castling | game.en_passant;
    return game;
}

static bool read_castling(kf_game *game, kf_text word) {
    const bool is_none = kf_spells(word, "-");
    if (word.from == word.upto || word.upto - word.from > 4) return false;
    for (const char *at = word.from; at < word.upto && !is_none; at++)
        if (!strchr("kqabcdefgh", kf_lower(*at))) return false;
    game->castling = 0;
    game->assumed &= ~KF_BACK_RANKS;
    for (const char *at = word.from; at < word.upto && !is_none; at++)
        allow_castling(game, *at < 'a' ? KF_WHITE : KF_BLACK, kf_castling_rook(&game->board, *at));
    return true;
}

static bool read_en_passant(kf_game *game, kf_text word) {
    const int square = word.upto - word.from == 2 ? kf_named_square(word.from) : -1;
    if (square < 0 && !kf_spells(word, "-")) return false;
    game->en_passant &= square < 0 ? 0 : kf_internal_bit(square);
    game->assumed &= KF_BACK_RANKS;
    return true;
}

/* Moves `*word` on if it is a counter. Whatever else stands there belongs to EPD. */
static bool read_counter(kf_text *word, const char *end, uint32_t *counter) {
    uint64_t number = 0;
    const char *at = word->from;
    for (; at < word->upto && kf_is_digit(*at); at++)
        if ((number = 10 * number + (uint64_t)(*at - '0')) > MOST_MOVES) return false;
    if (at == word->from) return true;
    *counter = (uint32_t)number;
    *word = kf_next_word(word->upto, end);
    return true;
}

static bool has(kf_text word, char c) {
    return memchr(word.from, c, (size_t)(word.upto - word.from)) != NULL;
}

bool kf_read_state(kf_game *game, kf_text fields, kf_fault *fault) {
    const char *const end = fields.upto;
    kf_text word = kf_next_word(fields.from, end);
    if (read_castling(game, word)) word = kf_next_word(word.upto, end);
    if (read_en_passant(game, word)) word = kf_next_word(word.upto, end);
    const kf_text next = kf_next_word(word.upto, end);
    const bool is_number = word.from < end && kf_is_digit(*word.from);
    if (!is_number && (kf_spells(next, "-") || kf_spells(next, "0"))) /* so it is no EPD */
        return kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);

    if (has(word, '+')) word = kf_next_word(word.upto, end); /* the checks of three-check */
    if (!read_counter(&word, end, &game->halfmoves) || !read_counter(&word, end, &game->fullmove))
        return kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);
    game->fullmove += !game->fullmove;
    while (word.from < end && (kf_is_digit(*word.from) || *word.from == '+' || *word.from == '-'))
        word = kf_next_word(word.upto, end);
    if (!kf_spells(word, "moves")) return true;
    return kf_play_text(game, (kf_text){word.upto, end}, KF_MAX_TEXT, fault);
}

bool kf_set_up(kf_game *game, kf_text fen, kf_fault *fault) {
    *game = kf_initial;
    if (kf_is_blank(fen)) return true;
    const char *const fields = kf_read_board(&game->board, fen, fault);
    if (!fields) return false;
    if (game->board.turn == KF_NEITHER) return kf_fail(fault, KF_NO_TURN, 0, NULL, NULL);
    const bool is_startpos = !has((kf_text){fen.from, fields}, '/');
    if (!is_startpos) *game = kf_game_of(&game->board);
    return kf_read_state(game, (kf_text){fields, fen.upto}, fault);
}
