#include "setup.h"

#define MOST_MOVES 999999999

static const kf_game initial = {
    .board = {{UINT64_C(0x2cff00000000ff2c), UINT64_C(0x7600000000000076),
               UINT64_C(0x9900000000000099)},
              0xffff,
              KF_WHITE},
    .castling = UINT64_C(0x8100000000000081),
    .fullmove = 1};

kf_variant kf_variant_named(kf_text name) {
    /* The first name is empty. The last line's are won in other ways, but move as chess does. */
    static const char chess[] = "  standard chess normal classical orthodox fromposition odds "
                                "oddschess bullet lightning blitz rapid untimed "
                                "threecheck 3check kingofthehill ";
    static const char chess960[] = " chess960 960 fischerandom fischerrandom fischerrandomchess "
                                   "fischer frc dfrc freestyle freestylechess wildfr ";
    char word[32] = " ";
    size_t length = 1;
    for (const char *at = name.from; at < name.upto; at++) {
        if (length == sizeof word - 2) return KF_OTHER_VARIANT;
        if (!strchr(" -_/?", *at)) word[length++] = kf_lower(*at);
    }
    word[length] = ' ';
    return strstr(chess, word) ? KF_CHESS : strstr(chess960, word) ? KF_CHESS960 : KF_OTHER_VARIANT;
}

static uint64_t lowest_of(uint64_t squares) { return squares & (0 - squares); }

static uint64_t highest_of(uint64_t squares) {
    while (squares & (squares - 1)) squares &= squares - 1;
    return squares;
}

/* The rook that a letter of the castling field names; none if it cannot castle. */
static uint64_t castling_rook(const kf_board *board, char letter) {
    const int side = letter < 'a' ? KF_WHITE : KF_BLACK;
    const uint64_t rooks = kf_home_rooks(board, side);
    const uint64_t king = kf_pieces(board, KF_KING) & kf_side_pieces(board, side);
    if (!(king & kf_back_rank(side)) || king & (king - 1)) return 0;
    switch (kf_lower(letter)) {
    case 'k': return highest_of(rooks & (0 - king));
    case 'q': return lowest_of(rooks & (king - 1));
    default: return rooks & KF_FILE_A << (kf_lower(letter) - 'a');
    }
}

static bool read_castling(kf_game *game, kf_text word) {
    if (kf_spells(word, "-")) return true;
    if (word.upto - word.from > 4) return false;
    for (const char *at = word.from; at < word.upto; at++) {
        if (!strchr("kqabcdefgh", kf_lower(*at))) return false;
        const uint64_t rook = castling_rook(&game->board, *at);
        const uint64_t home = kf_back_rank(*at < 'a' ? KF_WHITE : KF_BLACK);
        const bool king_is_home = kf_pieces(&game->board, KF_KING) & home & KF_FILE_A << 4;
        game->castling |= rook;
        game->is_chess960 |= rook && !(king_is_home && rook & initial.castling);
    }
    return true;
}

static bool read_en_passant(kf_game *game, kf_text word) {
    if (word.from == word.upto || kf_spells(word, "-")) return true;
    if (word.upto - word.from != 2 || kf_named_square(word.from) < 0) return false;
    game->en_passant =
        kf_passed_squares(&game->board) & kf_internal_bit(kf_named_square(word.from));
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

bool kf_set_up(kf_game *game, kf_text fen, kf_fault *fault) {
    const char *const end = fen.upto;
    kf_text word = kf_next_word(fen.from, end);
    *game = initial;
    if (word.from == end) return true;
    if (!kf_read_fen(&game->board, fen.from, (size_t)(end - fen.from), fault)) return false;
    if (game->board.turn == KF_NEITHER) return kf_fail(fault, KF_NO_TURN, 0, NULL, NULL);

    /* The rights and counters after a UCI command's moves are not known. */
    for (kf_text each = word; each.from < end; each = kf_next_word(each.upto, end))
        if (kf_spells(each, "moves")) return kf_fail(fault, KF_BAD_FIELD, 0, each.from, each.upto);
    while (word.from < end && !has(word, '/')) word = kf_next_word(word.upto, end);
    if (word.from == end) return true; /* startpos */

    game->castling = 0;
    word = kf_next_word(kf_next_word(word.upto, end).upto, end);
    if (!read_castling(game, word) || !read_en_passant(game, word = kf_next_word(word.upto, end)))
        return kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);
    word = kf_next_word(word.upto, end);
    if (has(word, '+')) word = kf_next_word(word.upto, end); /* the checks of three-check */
    const bool is_fine =
        read_counter(&word, end, &game->halfmoves) && read_counter(&word, end, &game->fullmove);
    game->fullmove += !game->fullmove;
    return is_fine || kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);
}

static char *write_castling(const kf_game *game, char *at) {
    char *const first = at;
    for (int side = KF_WHITE; side >= KF_BLACK; side--) {
        const char *const letters = side == KF_WHITE ? "ABCDEFGHKQ" : "abcdefghkq";
        uint64_t rest = game->castling & kf_back_rank(side), rook;
        for (; (rook = highest_of(rest)) != 0; rest ^= rook)
            *at++ = letters[rook == castling_rook(&game->board, letters[8]) ? 8
                            : rook == castling_rook(&game->board, letters[9])
                                ? 9
                                : kf_internal_lowest(rook) % 8];
    }
    if (at == first) *at++ = '-';
    return at;
}

static char *write_en_passant(const kf_game *game, char *at) {
    if (game->en_passant) {
        const int square = kf_internal_lowest(game->en_passant);
        const kf_san capture = {UINT64_MAX, KF_PAWN, (uint8_t)square, KF_EMPTY};
        kf_game trial = *game;
        kf_move move;
        if (kf_play_san(&trial, capture, &move) != KF_ILLEGAL_MOVE) {
            *at++ = (char)('a' + square % 8);
            *at++ = (char)('1' + square / 8);
            return at;
        }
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
