# Which kernel answers.

from libc.stdlib cimport getenv
from libc.string cimport strcmp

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
