/* The ways in which a row can be wrong. A fault holds all that its message needs, so that a bad row
 * is never read a second time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The most bytes in a FEN, with whatever follows it, and in a list of moves. */
#define KF_MAX_TEXT 65536

/* The most characters in a list of squares. */
#define KF_MAX_LISTED 4096

/* Each code with its wording. In that, %a is the argument's name, %n the fault's number, %s the
 * square of that number, %p its part in quotes and %t without, and %v is ", got " and the row's
 * value. A pickled Boards holds codes, so new ones go last. */
#define KF_FAULTS(X)                                                                               \
    X(KF_FINE, "")                                                                                 \
    X(KF_REFUSED, "bad FEN: its value in %t could not be read") /* or as Python has worded it */   \
    X(KF_NULL, "%a must not be null, got None")                                                    \
    X(KF_BAD_NAME, "%a must be a square from 'a1' to 'h8'%v")                                      \
    X(KF_OFF_BOARD, "%a must be a square ('a1' to 'h8', or 0 to 63)%v")                            \
    X(KF_UNUSED_1, "")                                                                             \
    X(KF_UNUSED_2, "")                                                                             \
    X(KF_UNUSED_3, "")                                                                             \
    X(KF_UNUSED_4, "")                                                                             \
    X(KF_BAD_TARGET, "%a must be squares ('a1' to 'h8'), 'fork', 'check' or 'outpost'%v")          \
    X(KF_BAD_SIDE, "%a must be 'white', 'black', True or False%v")                                 \
    X(KF_LONG_FEN, "bad FEN: the text is longer than 65536 bytes%v")                               \
    X(KF_NO_BOARD, "bad FEN: there is no board%v")                                                 \
    X(KF_BAD_LETTER, "bad FEN: rank %n has the unknown letter %p%v")                               \
    X(KF_TWO_DIGITS, "bad FEN: rank %n (%p) has two digits in a row%v")                            \
    X(KF_SHORT_RANK, "bad FEN: rank %n (%p) has fewer than 8 squares%v")                           \
    X(KF_LONG_RANK, "bad FEN: rank %n (%p) has more than 8 squares%v")                             \
    X(KF_FEW_RANKS, "bad FEN: the board has %n of its 8 ranks%v")                                  \
    X(KF_MANY_RANKS, "bad FEN: the board has more than 8 ranks (%p is no crazyhouse pocket)%v")    \
    X(KF_BAD_POCKET, "bad FEN: the pocket %p is not pieces in square brackets%v")                  \
    X(KF_BAD_TURN, "bad FEN: the side to move is %p, not 'w' or 'b'%v")                            \
    X(KF_AFTER_STARTPOS, "bad FEN: only 'moves' may follow 'startpos', not %p%v")                  \
    X(KF_TWO_KINDS, "bad board: %s holds two kinds of piece")                                      \
    X(KF_WHITE_NOTHING, "bad board: white has %s, which is empty")                                 \
    X(KF_BAD_CODE, "bad board: the code of %s is not from -6 to 12")                               \
    X(KF_LONG_MOVES, "bad moves: the text is longer than 65536 bytes%v")                           \
    X(KF_MOVE_WITHOUT_TURN, "bad moves: move %n (%p) needs a side to move in the FEN%v")           \
    /* Only a Boards that 0.2 pickled holds the next nine. */                                      \
    X(KF_STORED_1, "bad moves: move %n (%p) is neither UCI nor SAN")                               \
    X(KF_STORED_2, "bad moves: move %n (%p) starts on no piece of the side to move")               \
    X(KF_STORED_3, "bad moves: move %n (%p) lands on a piece of its own side")                     \
    X(KF_STORED_4, "bad moves: move %n (%p) castles without a rook, or onto a piece")              \
    X(KF_STORED_5, "bad moves: move %n (%p) castles on the other side's back rank")                \
    X(KF_STORED_6, "bad moves: move %n (%p) promotes, but brings no pawn to its last rank")        \
    X(KF_STORED_7, "bad moves: move %n (%p) must name what its pawn becomes")                      \
    X(KF_STORED_8, "bad moves: move %n (%p) is illegal")                                           \
    X(KF_STORED_9, "bad moves: move %n (%p) is ambiguous")                                         \
    X(KF_NO_SIDE, "the FEN has no side to move: add 'w' or 'b', or give side or knight")           \
    X(KF_NOT_A_KNIGHT, "knight must be a square that holds a knight, got '%s'")                    \
    X(KF_OTHER_SIDE, "side is %t, so knight must be a %t knight, got '%s'")                        \
    X(KF_NO_TURN, "bad FEN: there is no side to move")                                             \
    X(KF_BAD_FIELD, "bad FEN: %p is no castling rights, en passant square or counter")             \
    X(KF_OTHER_GAME, "the variant %p has other moves than chess")                                  \
    X(KF_STRAY_TEXT, "%p is neither a tag nor a move")                                             \
    X(KF_CUT_GAME, "the text ends in the middle of the game")                                      \
    X(KF_NO_BEGINNING, "the moves from %p on belong to no game; begin each game with tags, or 1.") \
    X(KF_NO_FEN, "its SetUp tag asks for a FEN tag, and it has none")                              \
    X(KF_OTHER_START,                                                                              \
      "the moves have a FEN tag of another position; give that one, or 'startpos'")                \
    X(KF_WRONG_NUMBER, "the number %p stands where %m is due, so a move may be missing")           \
    X(KF_MALFORMED_MOVE, "%m (%p) is not a UCI move such as e2e4 or a7a8q, nor SAN such as Nf3")   \
    X(KF_ILLEGAL_MOVE, "%m (%p) is illegal")                                                       \
    X(KF_AMBIGUOUS_MOVE, "%m (%p) is ambiguous")                                                   \
    X(KF_CANNOT_PROMOTE, "%m (%p) promotes, but brings no pawn to its last rank")                  \
    X(KF_MUST_PROMOTE, "%m (%p) brings a pawn to its last rank, and must name what it becomes")    \
    X(KF_NUMBERED_AGAIN, "its moves begin again at 1; end each game with a result, or *")          \
    X(KF_MORE_GAMES, "%p follows its end, and a row must be one game")                             \
    X(KF_OPEN_COMMENT, "the comment %p is not closed")                                             \
    X(KF_OPEN_VARIATION, "a variation is not closed")                                              \
    X(KF_NO_VARIATION, "a ')' closes no variation")                                                \
    X(KF_DEEP_VARIATIONS, "its variations are more than 1,000 deep, the limit")                    \
    X(KF_MANY_PLIES, "it has more than 20,000 plies, the limit")                                   \
    X(KF_LONG_GAME, "it is longer than 16 MiB, the limit")

#define KF_CODE(code, wording) code,
typedef enum { KF_FAULTS(KF_CODE) KF_FAULT_CODES } kf_fault_code;
#undef KF_CODE

typedef struct {
    uint8_t code;
    uint8_t length;  /* of the part; one more than fits if it has been cut */
    uint16_t number; /* which rank, move or square */
    char part[28];   /* the text at fault */
} kf_fault;

/* Describes a fault, and returns false for the reader to return. */
static inline bool kf_fail(kf_fault *fault, kf_fault_code code, int number, const char *from,
                           const char *upto) {
    const size_t room = sizeof fault->part, length = from ? (size_t)(upto - from) : 0;
    *fault = (kf_fault){
        (uint8_t)code, (uint8_t)(length > room ? room + 1 : length), (uint16_t)number, {0}};
    if (length) memcpy(fault->part, from, length > room ? room : length);
    return false;
}

/* The faults of a chunk. `culprit` starts as zeros, and is 1 more than a bad argument's place. */
typedef struct {
    size_t count;
    uint8_t *culprit;
    kf_fault *fault;
} kf_faults;

/* Notes a fault, unless the row has one already. */
static inline void kf_blame(kf_faults *faults, size_t row, int argument, const kf_fault *fault) {
    if (faults->culprit[row]) return;
    faults->culprit[row] = (uint8_t)(argument + 1);
    faults->fault[row] = *fault;
    faults->count++;
}
