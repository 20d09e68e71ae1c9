# What the files of the extension share: the C library in _c/, and a few imports.

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree, PyMem_RawRealloc
from cpython.object cimport PyObject
from libc.math cimport NAN
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, getenv
from libc.string cimport memchr, memcmp, memcpy, memset, strcmp, strcspn

from knightfast.core cimport *  # the declarations of the two public headers

from knightfast._errors import as_integer, is_bool, parse_choice, parse_flag, refusal, shown


cdef extern from "fault.h" nogil:
    """
    #define KF_WORDING(code, wording) wording,
    static const char *const kf_wordings[] = {KF_FAULTS(KF_WORDING)};
    """
    const char **kf_wordings

    enum:
        KF_MAX_TEXT, KF_REFUSED, KF_NULL, KF_BAD_TARGET, KF_BAD_SIDE, KF_NOT_A_KNIGHT
        KF_OTHER_SIDE, KF_BAD_CODE, KF_FAULT_CODES

    ctypedef struct kf_fault:
        uint8_t code, length
        uint16_t number
        char part[28]

    ctypedef struct kf_faults:
        size_t count
        uint8_t *culprit
        kf_fault *fault

    bint kf_fail(kf_fault *fault, int code, int number, const char *start, const char *upto)
    void kf_blame(kf_faults *faults, size_t row, int argument, const kf_fault *fault)


cdef extern from "board.h" nogil:
    enum:
        KF_FAULTY, KF_NEITHER, KF_BLACK, KF_WHITE, KF_PAWN, KF_KING

    ctypedef struct kf_board:
        uint64_t kind[3]
        uint64_t white
        int64_t turn

    uint64_t kf_pieces(const kf_board *board, int kind)
    uint64_t kf_side_pieces(const kf_board *board, int side)
    uint64_t kf_occupied(const kf_board *board)
    void kf_spoil(kf_board *board, const kf_fault *fault)
    void kf_spoil_at(kf_board *board, int code, uint64_t squares)
    kf_fault kf_fault_of(const kf_board *board)
    void kf_read_bitboards(const uint64_t *pieces, int turn, kf_board *board)


cdef extern from "kernel.h" nogil:
    ctypedef struct kf_columns:
        const uint8_t *start
        const uint8_t *end
        const uint64_t *starts
        const uint64_t *ends
        const uint64_t *blocked
        bint open_end

    ctypedef enum kf_question:
        KF_EMPTY_DISTANCE, KF_DISTANCE, KF_MASK_DISTANCE, KF_COUNT_PATHS, KF_DISTANCE_MAP, KF_PATH

    ctypedef struct kf_kernel:
        const char *name
        void *skim
        size_t (*count_lines)(const char *at, const char *upto, const char *end) noexcept nogil
        void (*widen)(const int8_t *codes, size_t count, float *distances) noexcept nogil

    const kf_kernel kf_scalar
    const kf_kernel *kf_supported_kernel(int index)
    void kf_run(const kf_kernel *kernel, kf_question question, kf_columns, size_t rows, void *out)


cdef extern from "read/cells.h" nogil:
    enum:
        KF_INTEGER, KF_NEGATIVE, KF_BOOL, KF_MISSING, KF_PARSED, KF_BOARD, KF_FOREIGN
        KF_NO_SQUARE, KF_CHECKS, KF_OUTPOSTS, KF_FORKS

    ctypedef struct kf_cell:
        uint64_t bits
        int64_t tag

    ctypedef struct kf_target:
        uint64_t squares, words

    ctypedef enum kf_role:
        KF_SQUARE, KF_SQUARE_OR_NEGATIVE, KF_SQUARE_OR_BLANK, KF_SIDE, KF_TURN, KF_MASK
        KF_BLOCKED, KF_TARGET, KF_TARGET_MASK, KF_MOVES, KF_POSITION, KF_POSITION_TO_PLAY

    kf_cell kf_integer_cell(const void *integers, size_t index, size_t width, bint is_signed)
    size_t kf_value_size(kf_role role)
    bint kf_read_cell(kf_role role, kf_cell cell, void *value, kf_fault *fault)
    void kf_read_cells(
        const kf_kernel *kernel, kf_role role, const kf_cell *cells, size_t rows, void *values,
        kf_faults *faults, int argument,
    )
    const void *kf_read_integers(
        kf_role role, const void *integers, size_t width, bint is_signed, size_t rows, void *room
    )


cdef extern from "read/fen.h" nogil:
    enum:
        KF_MAX_FEN

    size_t kf_write_fen(const kf_board *board, char *out)


cdef extern from "read/reader.h" nogil:
    bint kf_play_moves(kf_board *board, kf_cell fen, kf_cell moves, int plies, kf_fault *fault)


cdef extern from "rules/answers.h" nogil:
    enum:
        KF_INVALID, KF_NO_KNIGHT, KF_NO_TARGET, KF_FREE, KF_PINNED, KF_IN_CHECK, KF_FACTS

    ctypedef struct kf_knights:
        size_t count
        uint64_t *home
        uint64_t *blocked
        uint64_t *ends
        int8_t *distance

    ctypedef struct kf_positions:
        size_t rows
        const kf_board *boards
        const kf_target *targets
        const uint8_t *knight
        const int8_t *side
        kf_rules rules

    ctypedef struct kf_answers:
        int8_t *distance
        int8_t *knight
        int8_t *path
        int64_t *count
        uint64_t *next

    ctypedef struct kf_report:
        int64_t first_row
        int64_t *row
        int8_t *facts
        size_t stride

    int kf_internal_lowest(uint64_t mask)
    uint64_t kf_internal_bit(int square)
    void kf_internal_trace(int start, int end, uint64_t blocked, int distance, int8_t *out)
    int64_t kf_internal_tally(int start, int end, uint64_t blocked, int distance)
    kf_position kf_position_of(const kf_board *board)
    bint kf_choose_knights(const kf_board *, int knight, int side, uint64_t *chosen, kf_fault *)
    uint64_t kf_target_squares(const kf_board *board, int side, kf_target target)
    void kf_answer_positions(
        const kf_kernel *, const kf_positions *, kf_answers, kf_knights *, kf_faults *
    )
    void kf_map_positions(
        const kf_kernel *, const kf_positions *, int8_t *maps, kf_knights *, kf_faults *
    )
    size_t kf_report_size(const kf_positions *, kf_faults *)
    void kf_report_positions(
        const kf_kernel *, const kf_positions *, kf_report, kf_knights *, const kf_faults *
    )


MAX_PATH = KF_MAX_PATH
UNREACHABLE, INVALID, NO_KNIGHT, NO_TARGET = KF_UNREACHABLE, KF_INVALID, KF_NO_KNIGHT, KF_NO_TARGET
FREE, PINNED, IN_CHECK = KF_FREE, KF_PINNED, KF_IN_CHECK

cdef int kernel_count = 0
while kf_supported_kernel(kernel_count) != NULL:
    kernel_count += 1


cdef const kf_kernel *chosen_kernel() except NULL:
    """Return the kernel that KNIGHTFAST_KERNEL names just now, or else the best."""
    cdef const char *name = getenv("KNIGHTFAST_KERNEL")
    for index in range(kernel_count):
        if name == NULL or not name[0] or strcmp(name, kf_supported_kernel(index).name) == 0:
            return kf_supported_kernel(index)
    rule = f"a kernel that this CPU runs ({', '.join(kernels())})"
    raise ValueError(refusal("KNIGHTFAST_KERNEL", rule, name.decode("utf-8", "replace")))


def kernel():
    """Return the name of the kernel in use."""
    return chosen_kernel().name.decode()


def kernels():
    """Return the names of all the kernels that this CPU runs, best first."""
    return [kf_supported_kernel(index).name.decode() for index in range(kernel_count)]
