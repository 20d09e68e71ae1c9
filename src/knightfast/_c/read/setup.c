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

static uint64_t lowest_of(uint64_t squares) { return squares & (0 - squares); }

uint64_t kf_castling_rook(const kf_board *board, char letter) {
    const int side = letter < 'a' ? KF_WHITE : KF_BLACK;
    const uint64_t rooks = kf_home_rooks(board, side);
    const uint64_t king = kf_pieces(board, KF_KING) & kf_side_pieces(board, side);
    if (!(king & kf_back_rank(side)) || king & (king - 1)) return 0;
    switch (kf_lower(letter)) {
    case 'k': return kf_highest_of(rooks & (0 - king));
    case 'q': return lowest_of(rooks & (king - 1));
    default: return rooks & KF_FILE_A << (kf_lower(letter) - 'a');
    }
}

static void allow_castling(kf_game *game, int side, uint64_t rooks) {
    game->castling |= rooks;
    game->is_chess960 |=
        rooks && !(king_is_home(&game->board, side) && rooks & kf_initial.castling);
}

kf_game kf_game_of(const kf_board *board) {
    kf_game game = {*board, 0, kf_passed_squares(board), 0, 1, false, 0};
    for (int side = KF_BLACK; side <= KF_WHITE; side++)
        if (kf_pieces(board, KF_KING) & kf_side_pieces(board, side) & kf_back_rank(side))
            game.castling |= kf_home_rooks(board, side);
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
    const kf_text second = kf_next_word(word.upto, end);
    if (read_castling(game, word))
        word = second;
    else if (kf_spells(second, "-")) /* so it is no operation of EPD */
        return kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);
    if (read_en_passant(game, word)) word = kf_next_word(word.upto, end);

    if (has(word, '+')) word = kf_next_word(word.upto, end); /* the checks of three-check */
    if (!read_counter(&word, end, &game->halfmoves) || !read_counter(&word, end, &game->fullmove))
        return kf_fail(fault, KF_BAD_FIELD, 0, word.from, word.upto);
    game->fullmove += !game->fullmove;
    while (word.from < end && (kf_is_digit(*word.from) || *word.from == '+' || *word.from == '-'))
        word = kf_next_word(word.upto, end);
    return !kf_spells(word, "moves") || kf_play_command(game, (kf_text){word.upto, end}, fault);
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
