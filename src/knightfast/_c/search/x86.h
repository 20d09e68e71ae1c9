/* The intrinsics of x86. */
#include <immintrin.h>

/* An older clang-cl leaves out all that the command line does not turn on. */
#if defined(_MSC_VER) && !defined(__AVX512BWINTRIN_H)
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#endif
