#include "cells.h"

#include "fen.h"
#include "squares.h"

static inline bool read_moves(kf_cell cell, kf_cell *out, kf_fault *fault) {
    *out = cell.tag >= 0 ? cell : (kf_cell){0, 0};
    return cell.tag >= 0 || cell.tag == KF_MISSING || refuse_type(cell, fault);
}

static inline bool read_position(kf_cell cell, kf_board *out, kf_fault *fault) {
    if (cell.tag >= 0) return kf_read_fen(out, kf_text_of(cell).from, (size_t)cell.tag, fault);
    if (cell.tag != KF_BOARD) return refuse_type(cell, fault);
    memcpy(out, (const void *)(uintptr_t)cell.bits, sizeof *out);
    *fault = kf_fault_of(out);
    return out->turn != KF_FAULTY;
}

#define ROLES(X)                                                                                   \
    X(KF_SQUARE, read_square, uint8_t)                                                             \
    X(KF_SQUARE_OR_NEGATIVE, read_square_or_negative, uint8_t)                                     \
    X(KF_SQUARE_OR_BLANK, read_square_or_blank, uint8_t)                                           \
    X(KF_SIDE, read_side, int8_t)                                                                  \
    X(KF_TURN, read_turn, int8_t)                                                                  \
    X(KF_MASK, read_mask, uint64_t)                                                                \
    X(KF_BLOCKED, read_blocked, uint64_t)                                                          \
    X(KF_TARGET, read_target, kf_target)                                                           \
    X(KF_TARGET_MASK, read_target_mask, kf_target)                                                 \
    X(KF_MOVES, read_moves, kf_cell)

size_t kf_value_size(kf_role role) {
#define SIZE(role, read, type) [role] = sizeof(type),
    static const size_t sizes[] = {ROLES(SIZE)};
    return role < KF_POSITION ? sizes[role] : sizeof(kf_board);
}

bool kf_read_cell(kf_role role, kf_cell cell, void *value, kf_fault *fault) {
#define CASE(role, read, type)                                                                     \
    case role: return read(cell, value, fault);
    switch (role) {
        ROLES(CASE)
    default: return read_position(cell, value, fault);
    }
#undef CASE
}

/* The kernel reads the ordinary board fields, and the plain reader everything else. */
static void read_positions(const kf_kernel *kernel, const kf_cell *cells, size_t rows,
                           kf_board *boards, kf_faults *faults, int argument) {
    uint8_t lengths[KF_PLACEMENTS_AT_ONCE] = {0};
    kf_fault fault;
    for (size_t row = 0; row < rows; row++) {
        const size_t place = row % KF_PLACEMENTS_AT_ONCE, left = rows - row;
        if (!place && kernel->read_placements)
            kernel->read_placements(cells + row,
                                    left < KF_PLACEMENTS_AT_ONCE ? left : KF_PLACEMENTS_AT_ONCE,
                                    boards + row, lengths);
        if (lengths[place]) {
            const kf_text fen = kf_text_of(cells[row]);
            if (kf_read_fields(boards + row, fen.from + lengths[place], fen.upto, &fault)) continue;
        } else if (read_position(cells[row], boards + row, &fault)) {
            continue;
        }
        kf_spoil(boards + row, &fault);
        kf_blame(faults, row, argument, &fault);
    }
}

void kf_read_cells(const kf_kernel *kernel, kf_role role, const kf_cell *cells, size_t rows,
                   void *values, kf_faults *faults, int argument) {
    kf_fault fault;
#define CASE(role, read, type)                                                                     \
    case role:                                                                                     \
        for (size_t row = 0; row < rows; row++) {                                                  \
            if (read(cells[row], (type *)values + row, &fault)) continue;                          \
            memset((type *)values + row, 0, sizeof(type));                                         \
            kf_blame(faults, row, argument, &fault);                                               \
        }                                                                                          \
        break;
    switch (role) {
        ROLES(CASE)
    default: read_positions(kernel, cells, rows, values, faults, argument);
    }
#undef CASE
}

/* Read as unsigned, a negative number is off the board too. */
#define NARROW(type)                                                                               \
    {                                                                                              \
        type seen = 0;                                                                             \
        for (size_t row = 0; row < rows; row++) {                                                  \
            seen |= ((const type *)integers)[row];                                                 \
            if (sizeof(type) > 1) squares[row] = (uint8_t)((const type *)integers)[row];           \
        }                                                                                          \
        return seen >= 64 ? NULL : sizeof(type) > 1 ? squares : integers;                          \
    }

static const void *as_squares(const void *integers, size_t width, size_t rows,
                              uint8_t *restrict squares) {
    if (width == 1) NARROW(uint8_t)
    if (width == 2) NARROW(uint16_t)
    if (width == 4) NARROW(uint32_t)
    NARROW(uint64_t)
}

const void *kf_read_integers(kf_role role, const void *integers, size_t width, bool is_signed,
                             size_t rows, void *room) {
    if (role <= KF_SQUARE_OR_BLANK) return as_squares(integers, width, rows, room);
    if (role != KF_MASK && role != KF_BLOCKED) return NULL;
    if (width == sizeof(uint64_t)) return integers;
    for (size_t row = 0; row < rows; row++)
        ((uint64_t *)room)[row] = kf_integer_cell(integers, row, width, is_signed).bits;
    return room;
}
