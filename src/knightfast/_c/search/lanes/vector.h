/* A vector of bytes, one lane for each question, and what an instruction set must supply for it.
 *
 * The including file defines KERNEL, NAME, LANES, EACH_WORD and TARGET first, then the functions
 * declared here, and then includes loops.h. A "block" is 16 lanes. A "flag" is 0 or 0xff. */
#include <string.h>

typedef uint8_t vec __attribute__((vector_size(LANES)));
typedef uint64_t words __attribute__((vector_size(LANES))); /* the same, eight bytes to a lane */

#define INLINE static inline __attribute__((always_inline)) TARGET

/* A loop that must be unrolled, so that its arrays can live in registers. */
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif
#define EACH(index, count) UNROLLED for (int index = 0; index < (count); index++)

/* A table for look_up(), from a macro of the index. */
#define TABLE(f)                                                                                   \
    {f(0), f(1), f(2),  f(3),  f(4),  f(5),  f(6),  f(7),                                          \
     f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)}

INLINE vec look_up(const uint8_t table[16], vec index); /* every index is below 16 */
INLINE vec zip_low(vec a, vec b);                       /* in each block: a0 b0 ... a7 b7 */
INLINE vec zip_high(vec a, vec b);                      /* in each block: a8 b8 ... a15 b15 */
INLINE vec add_saturated(vec a, vec b);                 /* stops at 255 */
INLINE words sum_bytes(vec bytes);                      /* of each word */
INLINE bool any(vec flags);
INLINE vec load_blocks(const uint8_t *from, size_t stride); /* block n is at from + n * stride */

INLINE vec load(const void *from) {
    vec lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

INLINE void store(void *to, vec lanes) { memcpy(to, &lanes, sizeof lanes); }

INLINE vec splat(uint8_t value) { return (vec){0} + value; }
INLINE vec equal(vec a, vec b) { return (vec)(a == b); }
INLINE vec is_zero(vec a) { return equal(a, splat(0)); }

/* Transposes, within each block, `count` vectors read as 16 rows of `count` bytes. Each round of
 * zips rotates the bits of a byte's position by one, so four rounds move the row's bits last. */
INLINE void transpose(vec *vectors, int count) {
    EACH(round, 4) {
        vec zipped[16];
        EACH(pair, count / 2) {
            zipped[2 * pair] = zip_low(vectors[pair], vectors[pair + count / 2]);
            zipped[2 * pair + 1] = zip_high(vectors[pair], vectors[pair + count / 2]);
        }
        EACH(index, count) vectors[index] = zipped[index];
    }
}
