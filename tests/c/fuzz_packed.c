/* A libFuzzer target for what a packed file holds: a FEN, a line end, and moves of 16 bits. */
#include <stdlib.h>

#include "oracle.h"
#include "read/setup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *const newline = memchr(data, '\n', size);
    kf_game game;
    kf_fault fault;
    if (!newline || !kf_set_up(&game, (kf_text){(char *)data, (char *)newline}, &fault)) return 0;

    const size_t count = (size - (size_t)(newline + 1 - data)) / 2 + 1;
    kf_move *const moves = calloc(count, sizeof *moves);
    kf_board *const boards = malloc(count * sizeof *boards);
    char *const text = malloc(KF_MAX_WRITTEN);
    memcpy(moves + 1, newline + 1, (count - 1) * sizeof *moves);
    const bool made_sense = kf_expand_game(game.board, moves, NULL, count, boards);

    bool each_made_sense = true;
    for (size_t ply = 1; ply < count; ply++) {
        kf_write_san(&game, moves[ply], text);
        each_made_sense &= kf_play(&game, moves[ply]);
        kf_write_game(&game, text);
        CHECK(!(game.board.white & ~kf_occupied(&game.board)) && !kf_pieces(&game.board, 7));
        CHECK(!each_made_sense || !memcmp(&game.board, &boards[ply], sizeof game.board));
    }
    CHECK(made_sense == each_made_sense);
    free(moves), free(boards), free(text);
    return 0;
}
