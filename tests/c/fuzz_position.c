/* A libFuzzer target for the readers of cells, on every kernel: a FEN, then a line of moves. */
#include "read/reader.h"
#include "stages.h"

static void read_in_every_role(kf_cell cell) {
    kf_board value;
    kf_fault fault;
    for (int role = KF_SQUARE; role < KF_POSITION; role++)
        if (!kf_read_cell((kf_role)role, cell, &value, &fault))
            CHECK(fault.code && fault.code < KF_FAULT_CODES);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const kf_kernel *kernels[8];
    for (int index = 0; !kernels[0] || (index && kernels[index - 1]); index++)
        kernels[index] = kf_supported_kernel(index);

    const uint8_t *const newline = memchr(data, '\n', size);
    const size_t fen_length = newline ? (size_t)(newline - data) : size;
    const kf_cell fen = exact_cell(data, fen_length);
    const kf_cell moves = exact_cell(data + fen_length, size - fen_length);
    kf_fault fault;

    read_in_every_role(fen);
    kf_play_moves(NULL, fen, moves, KF_MAX_TEXT, &fault);
    for (const kf_kernel **kernel = kernels; *kernel; kernel++) {
        kf_board *const board = check_reading(*kernel, &fen, 1);
        if (board->turn >= 0 && kf_play_moves(board, fen, moves, KF_MAX_TEXT, &fault))
            check_rules(*kernel, board, 1, size);
        free(board);
    }
    free_cell(fen), free_cell(moves);
    return 0;
}
