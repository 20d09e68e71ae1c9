/* FENs and EPD lines: the board strictly, the side to move, and the moves of a UCI command. */
#pragma once

#include "../board.h"
#include "text.h"

/* The most bytes that kf_write_fen writes. */
#define KF_MAX_FEN 73

bool kf_read_fen(kf_board *board, const char *text, size_t length, kf_fault *fault);

/* Reads the board and the side to move, and returns the fields after them, or NULL for a fault. */
const char *kf_read_board(kf_board *board, kf_text fen, kf_fault *fault);

/* Whether a board field, which has at least 15 bytes, is followed as in " w KQkq - 0 1". */
bool kf_is_usual_tail(const char *at, const char *end);

/* Reads what follows a board field that ends at `at`, and so has at least 15 bytes before it. */
bool kf_read_fields(kf_board *board, const char *at, const char *end, kf_fault *fault);

/* Writes the board field, and the side to move if there is one. Returns the length. */
size_t kf_write_fen(const kf_board *board, char *out);
