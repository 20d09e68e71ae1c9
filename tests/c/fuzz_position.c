/* A libFuzzer target for all the C that reads outside text: a FEN, then a line of moves. */
#include <string.h>

#include "_position/fen.h"
#include "_position/moves.h"
#include "_position/rules.h"
#include "oracle.h"

/* A copy of exactly this length, so that AddressSanitizer sees a read past either end. */
static char *exact_copy(const uint8_t *text, size_t length) {
    return memcpy(malloc(length), text, length);
}

static bool is_fine(kf_fault fault, const char *text, size_t length) {
    if (fault.code) CHECK(text <= fault.from && fault.from <= fault.upto);
    if (fault.code) CHECK(fault.upto <= text + length);
    return !fault.code;
}

static void check_answers(const kf_board *board, size_t choice) {
    const kf_rules rules = {(int)(choice % 3), choice >> 2 & 1, choice >> 3 & 1, choice >> 4 & 1};
    uint64_t seen = 0, knights;
    for (int side = 0; side < 2; side++)
        for (int kind = 0; kind < KF_KINDS; kind++) {
            CHECK(!(seen & board->pieces[side][kind])); /* one piece to a square */
            seen |= board->pieces[side][kind];
        }

    int side = KF_NOT_GIVEN;
    if (kf_choose_knights(board, KF_NOT_GIVEN, &side, &knights)) return;
    for (int kind = KF_TARGET_SQUARES; kind <= KF_TARGET_OUTPOST; kind++) {
        kf_answer answer;
        int8_t path[KF_MAX_PATH];
        kf_best_knights(board, side, knights, (kf_target){just(choice % 64), kind}, rules, &answer);
        kf_answer_path(&answer, path);
        CHECK((kf_answer_count(&answer) > 0) == (answer.distance >= 0));
        for (int step = 0; step < answer.distance; step++) {
            CHECK(is_jump(path[step], path[step + 1]));
            CHECK(has(seen, path[step]) == (step == 0));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *const newline = memchr(data, '\n', size);
    const size_t fen_length = newline ? (size_t)(newline - data) : size;
    const size_t moves_length = size - fen_length;
    char *const fen = exact_copy(data, fen_length);
    char *const moves = exact_copy(data + fen_length, moves_length);
    kf_board board;

    is_fine(kf_play_moves(NULL, moves, moves_length, KF_MAX_TEXT), moves, moves_length);
    if (is_fine(kf_read_fen(&board, fen, fen_length), fen, fen_length) &&
        is_fine(kf_play_moves(&board, moves, moves_length, KF_MAX_TEXT), moves, moves_length))
        check_answers(&board, size);
    free(fen);
    free(moves);
    return 0;
}
