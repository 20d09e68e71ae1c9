/* Boards across lanes, and the expansion step on them.
 *
 * A knight changes colour with each move, so a level of the search holds one colour: four squares
 * a rank. A `half` keeps each rank in a vector of its own, as four bits a lane (bit = file / 2).
 * A move sideways is then one table look-up, and a move up or down is just the choice of another
 * vector. A whole level costs 34 instructions for all lanes, and nothing can wrap round an edge.
 */

enum { DARK, LIGHT };

typedef struct {
    vec rank[8];
} half;

typedef struct {
    half colour[2];
} board;

/* 1 if the squares of `colour` on `rank` are on the files b, d, f and h; else 0. */
INLINE int odd_files(int rank, int colour) { return (rank ^ colour) & 1; }

#define ONE_FILE_FROM_EVEN(n) ((n) | (n) >> 1)
#define ONE_FILE_FROM_ODD(n) (((n) | (n) << 1) & 15)
#define TWO_FILES(n) (((n) << 1 | (n) >> 1) & 15)

/* The squares that `knights`, all of `colour`, attack. */
INLINE half expand(half knights, int colour) {
    static const uint8_t one_file[2][16] = {TABLE(ONE_FILE_FROM_EVEN), TABLE(ONE_FILE_FROM_ODD)};
    static const uint8_t two_files[16] = TABLE(TWO_FILES);
    half attacked = {{{0}}};
    EACH(rank, 8) {
        const vec near = look_up(one_file[odd_files(rank, colour)], knights.rank[rank]);
        const vec far = look_up(two_files, knights.rank[rank]);
        if (rank >= 2) attacked.rank[rank - 2] |= near;
        if (rank >= 1) attacked.rank[rank - 1] |= far;
        if (rank <= 6) attacked.rank[rank + 1] |= far;
        if (rank <= 5) attacked.rank[rank + 2] |= near;
    }
    return attacked;
}

INLINE half without(half squares, half others) {
    EACH(rank, 8) squares.rank[rank] &= ~others.rank[rank];
    return squares;
}

INLINE half joined(half squares, half others) {
    EACH(rank, 8) squares.rank[rank] |= others.rank[rank];
    return squares;
}

/* The next level after `knights`, all of `colour`. */
INLINE half step(half knights, int colour, const board *blocked) {
    return without(expand(knights, colour), blocked->colour[!colour]);
}

/* Flags the lanes in which the two share no square. */
INLINE vec disjoint(half a, half b) {
    vec shared = {0};
    EACH(rank, 8) shared |= a.rank[rank] & b.rank[rank];
    return is_zero(shared);
}

/* A number, at most 120, that rises whenever squares are added: the cheap way to see growth. */
INLINE vec weight(half squares) {
    vec sum = {0};
    EACH(rank, 8) sum += squares.rank[rank];
    return sum;
}

/* Flags the lanes in which `squares`, all of the colour of `square`, hold it. */
INLINE vec holds(half squares, int square) {
    const vec bit = splat((uint8_t)(1 << (square % 8 / 2)));
    return equal(squares.rank[square / 8] & bit, bit);
}

INLINE int colour_of(int square) { return (square ^ square >> 3) & 1; }
