# knightfast.h for Cython callers. Build with include_dirs=[knightfast.get_include()].
# The header is the reference. Nothing is checked: every square must be in 0..63.

from libc.stdint cimport int8_t, int64_t, uint64_t


cdef extern from "knightfast.h" nogil:
    const char *KF_VERSION
    enum:
        KF_UNREACHABLE
        KF_MAX_PATH

    uint64_t kf_attacks(int square) noexcept
    uint64_t kf_expand(uint64_t knights) noexcept
    int kf_empty_distance(int start, int end) noexcept
    int kf_distance(int start, int end, uint64_t blocked) noexcept
    int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked) noexcept
    uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within) noexcept
    uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked) noexcept
    void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t *out) noexcept
    int kf_path(int start, int end, uint64_t blocked, int8_t *out) noexcept
    int64_t kf_count_paths(int start, int end, uint64_t blocked) noexcept
