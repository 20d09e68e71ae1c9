# The two header-only files for Cython callers. Build with include_dirs=[knightfast.get_include()].
# The headers are the reference. Nothing is checked: every square must be in 0..63.

from libc.stdint cimport int8_t, int64_t, uint64_t


cdef extern from "knightfast.h" nogil:
    const char *KF_VERSION
    enum:
        KF_VERSION_MAJOR
        KF_VERSION_MINOR
        KF_VERSION_PATCH
        KF_UNREACHABLE
        KF_MAX_PATH

    uint64_t kf_attacks(int square) noexcept
    uint64_t kf_expand(uint64_t knights) noexcept
    int kf_empty_distance(int start, int end) noexcept
    int kf_distance(int start, int end, uint64_t blocked) noexcept
    int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked) noexcept
    int kf_distance_within(int start, int end, uint64_t blocked, int within) noexcept
    int kf_mask_distance_within(
        uint64_t starts, uint64_t ends, uint64_t blocked, int within
    ) noexcept
    uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within) noexcept
    uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked) noexcept
    void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t *out) noexcept
    int kf_path(int start, int end, uint64_t blocked, int8_t *out) noexcept
    int64_t kf_count_paths(int start, int end, uint64_t blocked) noexcept


cdef extern from "knightfast_position.h" nogil:
    """
    /* KF_DEFAULT_RULES is an initialiser, and Cython needs an expression. */
    static inline kf_rules kf_internal_default_rules(void) {
        const kf_rules rules = KF_DEFAULT_RULES;
        return rules;
    }
    """
    ctypedef struct kf_position:
        uint64_t pawns, knights, bishops, rooks, queens, kings, white
    ctypedef struct kf_rules:
        int avoid, capture, safe_end, legal
    ctypedef struct kf_terrain:
        uint64_t blocked, landings
    enum:
        KF_AVOID_OCCUPIED
        KF_AVOID_PAWNS
        KF_AVOID_ATTACKED
        KF_AVOID_LOSING
    const kf_rules KF_DEFAULT_RULES "kf_internal_default_rules()"

    kf_terrain kf_knight_terrain(const kf_position *position, int knight, kf_rules rules) noexcept
    int kf_position_distance(
        const kf_position *position, int knight, uint64_t targets, kf_rules rules
    ) noexcept
    uint64_t kf_knight_forks(const kf_position *position, int knight, kf_rules rules) noexcept
    uint64_t kf_check_squares(const kf_position *position, int white) noexcept
    uint64_t kf_outpost_squares(const kf_position *position, int white) noexcept
    uint64_t kf_fork_squares(const kf_position *position, int white) noexcept
