/* Chooses among the kernels at run time, and runs one. */
#include "../kernel.h"

#ifdef KF_X86_KERNELS
#include <cpuid.h>

/* An instruction set is usable if the CPU has it and the system saves its registers. CPUID and
 * XGETBV are asked directly because __builtin_cpu_supports fails to link with clang on Windows. */
static bool has(unsigned extended_features, unsigned saved_registers) {
    const unsigned basic_features = bit_OSXSAVE | bit_AVX;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic_features) != basic_features) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & saved_registers) != saved_registers) return false;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & extended_features) == extended_features;
}

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

/* A virtual machine can take many microseconds over CPUID, so the answer is kept. Threads that ask
 * together all store the same one. */
static int widest_vector(void) {
    static int known;
    int bits = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (bits) return bits;
    bits = has(bit_AVX2 | bit_AVX512F | bit_AVX512BW, SAVES_ZMM) ? 512
           : has(bit_AVX2, SAVES_YMM)                            ? 256
                                                                 : 128;
    __atomic_store_n(&known, bits, __ATOMIC_RELAXED);
    return bits;
}
#endif

const kf_kernel *kf_supported_kernel(int index) {
#ifdef KF_X86_KERNELS
    if (widest_vector() >= 512 && index-- == 0) return &kf_avx512;
    if (widest_vector() >= 256 && index-- == 0) return &kf_avx2;
#endif
#ifdef KF_ARM_KERNELS
    if (index-- == 0) return &kf_neon;
#endif
    return index == 0 ? &kf_scalar : NULL;
}

void kf_run(const kf_kernel *kernel, kf_question question, kf_columns columns, size_t rows,
            void *out) {
    if (question == KF_PATH) {
        kf_trace_paths(kernel, columns, rows, out);
        return;
    }
    const size_t whole_vectors = rows - rows % kernel->lanes;
    kernel->loops[question](columns, 0, whole_vectors, out);
    kf_scalar.loops[question](columns, whole_vectors, rows, out);
}
