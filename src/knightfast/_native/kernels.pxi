# Which kernel answers.

from libc.stdlib cimport getenv
from libc.string cimport strcmp

# Asked once, since a virtual machine can take many microseconds over CPUID.
cdef const kf_kernel *supported_kernels[8]
cdef int kernel_count = 0
while kf_supported_kernel(kernel_count) != NULL:
    supported_kernels[kernel_count] = kf_supported_kernel(kernel_count)
    kernel_count += 1


cdef const kf_kernel *chosen_kernel() except NULL:
    """Return the kernel that KNIGHTFAST_KERNEL names just now, or else the best."""
    cdef const char *name = getenv("KNIGHTFAST_KERNEL")
    for index in range(kernel_count):
        if name == NULL or not name[0] or strcmp(name, supported_kernels[index].name) == 0:
            return supported_kernels[index]
    rule = f"a kernel that this CPU runs ({', '.join(kernels())})"
    raise ValueError(refusal("KNIGHTFAST_KERNEL", rule, name.decode("utf-8", "replace")))


def kernel():
    """Return the name of the kernel in use."""
    return chosen_kernel().name.decode()


def kernels():
    """Return the names of all the kernels that this CPU runs, best first."""
    return [supported_kernels[index].name.decode() for index in range(kernel_count)]
