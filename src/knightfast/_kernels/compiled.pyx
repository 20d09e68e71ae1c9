"""The kernels, for Python: which there are, and a call of one on contiguous columns."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from knightfast.core cimport KF_MAX_PATH


cdef extern from "_kernels/kernel.h" nogil:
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

    const kf_kernel *kf_supported_kernel(int index)
    void kf_run(
        const kf_kernel *kernel, kf_question question, kf_columns columns, size_t rows, void *out
    )


MAX_PATH = KF_MAX_PATH

ctypedef const uint8_t[::1] Squares
ctypedef const uint64_t[::1] Masks


@cython.final
cdef class Kernel:
    """One kernel. Unchecked: every column must be as long as `out`, and not empty."""

    cdef const kf_kernel *kernel

    def __cinit__(self, int index):
        self.kernel = kf_supported_kernel(index)
        if self.kernel == NULL:
            raise IndexError(index)

    @property
    def name(self):
        return self.kernel.name.decode()

    cdef void run(self, kf_question question, kf_columns columns, size_t rows, void *out) noexcept:
        with nogil:
            kf_run(self.kernel, question, columns, rows, out)

    def empty_distance(self, Squares start, Squares end, int8_t[::1] out):
        cdef kf_columns columns = kf_columns(&start[0], &end[0], NULL, NULL, NULL, False)
        self.run(KF_EMPTY_DISTANCE, columns, out.shape[0], &out[0])

    def distance(self, bint open_end, Squares start, Squares end, Masks blocked, int8_t[::1] out):
        self.run(KF_DISTANCE, routes(start, end, blocked, open_end), out.shape[0], &out[0])

    def count_paths(
        self, bint open_end, Squares start, Squares end, Masks blocked, int64_t[::1] out
    ):
        self.run(KF_COUNT_PATHS, routes(start, end, blocked, open_end), out.shape[0], &out[0])

    def path(self, bint open_end, Squares start, Squares end, Masks blocked, int8_t[:, ::1] out):
        self.run(KF_PATH, routes(start, end, blocked, open_end), out.shape[0], &out[0, 0])

    def mask_distance(
        self, bint open_end, Masks starts, Masks ends, Masks blocked, int8_t[::1] out
    ):
        cdef kf_columns columns = kf_columns(
            NULL, NULL, &starts[0], &ends[0], &blocked[0], open_end
        )
        self.run(KF_MASK_DISTANCE, columns, out.shape[0], &out[0])

    def distance_map(self, bint open_end, Squares start, Masks blocked, int8_t[:, ::1] out):
        cdef kf_columns columns = kf_columns(&start[0], NULL, NULL, NULL, &blocked[0], open_end)
        self.run(KF_DISTANCE_MAP, columns, out.shape[0], &out[0, 0])


cdef inline kf_columns routes(Squares start, Squares end, Masks blocked, bint open_end) noexcept:
    return kf_columns(&start[0], &end[0], NULL, NULL, &blocked[0], open_end)


def supported():
    """Return the kernels that this CPU runs, best first."""
    found = []
    while kf_supported_kernel(len(found)) != NULL:
        found.append(Kernel(len(found)))
    return found
