/* The AVX-512 kernel on any x86-64 CPU, with SIMDe's portable intrinsics in place of the real. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define TARGET
#include "search/avx512.c"
