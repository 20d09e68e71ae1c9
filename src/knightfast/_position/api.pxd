# The headers of this folder, for Cython.

from libc.stdint cimport int8_t, int64_t, uint64_t


cdef extern from "_position/text.h" nogil:
    char kf_lower(char c)
    int kf_named_square(const char *name)


cdef extern from "_position/board.h" nogil:
    enum:
        KF_MAX_TEXT, KF_NOT_GIVEN, KF_WHITE, KF_BLACK, KF_KNIGHT

    ctypedef struct kf_board:
        uint64_t pieces[2][6]
        int turn

    ctypedef enum kf_fault_code:
        KF_FINE, KF_TOO_LONG, KF_NO_BOARD, KF_BAD_LETTER, KF_TWO_DIGITS, KF_SHORT_RANK
        KF_LONG_RANK, KF_FEW_RANKS, KF_MANY_RANKS, KF_BAD_POCKET, KF_BAD_TURN
        KF_MOVE_WITHOUT_TURN, KF_MALFORMED_MOVE, KF_MOVE_OF_NOTHING, KF_MOVE_ONTO_OWN
        KF_CANNOT_CASTLE, KF_CANNOT_PROMOTE, KF_NO_SIDE, KF_NOT_A_KNIGHT, KF_OTHER_SIDE

    ctypedef struct kf_fault:
        kf_fault_code code
        int number
        const char *start "from"
        const char *upto

    uint64_t kf_occupied(const kf_board *board)


cdef extern from "_position/fen.h" nogil:
    kf_fault kf_read_fen(kf_board *board, const char *text, size_t length)


cdef extern from "_position/moves.h" nogil:
    kf_fault kf_play_moves(kf_board *board, const char *text, size_t length, int plies)


cdef extern from "_position/rules.h" nogil:
    enum:
        KF_NO_KNIGHT, KF_NO_TARGET
        KF_AVOID_OCCUPIED, KF_AVOID_PAWNS, KF_AVOID_ATTACKED
        KF_TARGET_SQUARES, KF_TARGET_CHECK, KF_TARGET_OUTPOST

    ctypedef struct kf_rules:
        int avoid, capture, safe_end, legal

    ctypedef struct kf_target:
        uint64_t squares
        int64_t kind

    ctypedef struct kf_check:
        uint64_t attackers

    ctypedef struct kf_terrain:
        uint64_t blocked, landings

    ctypedef struct kf_route:
        int knight
        uint64_t ends, blocked

    ctypedef struct kf_answer:
        int distance, count
        kf_route best[64]

    kf_check kf_check_on(const kf_board *board, int side, uint64_t empty)
    kf_fault_code kf_choose_knights(const kf_board *board, int knight, int *side, uint64_t *knights)
    uint64_t kf_target_squares(const kf_board *board, int side, kf_target target)
    kf_terrain kf_terrain_of(const kf_board *board, int side, int knight, kf_rules rules)
    void kf_best_knights(
        const kf_board *board, int side, uint64_t knights, kf_target target, kf_rules rules,
        kf_answer *answer,
    )
    void kf_answer_path(const kf_answer *answer, int8_t *out)
    int64_t kf_answer_count(const kf_answer *answer)


cdef inline kf_rules as_rules(tuple rules) except *:
    return kf_rules(avoid=rules[0], capture=rules[1], safe_end=rules[2], legal=rules[3])
