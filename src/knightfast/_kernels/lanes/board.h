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

/* ---- Reading columns ---------------------------------------------------------------------- */

typedef struct {
    vec file, rank;
} squares;

INLINE squares load_squares(const uint8_t *from) {
    const vec numbers = load(from);
    return (squares){numbers & 7, numbers >> 3 & 7};
}

INLINE vec is_light(squares square) { return equal((square.file ^ square.rank) & 1, splat(1)); }

/* Turns the flagged lanes upside down, which keeps distances and swaps the colours. */
INLINE squares flipped(squares square, vec flip) {
    return (squares){square.file, square.rank ^ (flip & 7)};
}

#define FILE_BIT(file) (1 << ((file) % 8 / 2))

/* The half that holds just `square` in the flagged lanes, and nothing in the others. */
INLINE half only(squares square, vec flags) {
    static const uint8_t file_bit[16] = TABLE(FILE_BIT);
    const vec bit = look_up(file_bit, square.file) & flags;
    half result;
    EACH(rank, 8) result.rank[rank] = equal(square.rank, splat((uint8_t)rank)) & bit;
    return result;
}

/* Four files of a rank, with the even ones moved to the low nibble and the odd ones to the high. */
#define QUEEN_SIDE(n) (((n) & 1) | ((n) & 4) >> 1 | ((n) & 2) << 3 | ((n) & 8) << 2)
#define KING_SIDE(n) (QUEEN_SIDE(n) << 2)

/* Reads a mask for each lane, upside down in the flagged lanes. */
INLINE board load_masks(const uint64_t *masks, vec flip) {
    static const uint8_t queen_side[16] = TABLE(QUEEN_SIDE), king_side[16] = TABLE(KING_SIDE);
    vec ranks[8];
    board result;
    EACH(pair, 8) ranks[pair] = load_blocks((const uint8_t *)(masks + 2 * pair), 16 * 8);
    transpose(ranks, 8);
    EACH(rank, 4) {
        const vec swap = (ranks[rank] ^ ranks[7 - rank]) & flip;
        ranks[rank] ^= swap;
        ranks[7 - rank] ^= swap;
    }
    EACH(rank, 8) {
        const vec files =
            look_up(queen_side, ranks[rank] & 15) | look_up(king_side, ranks[rank] >> 4);
        EACH(colour, 2)
        result.colour[colour].rank[rank] = odd_files(rank, colour) ? files >> 4 : files & 15;
    }
    return result;
}

/* Questions from one square to another, each turned so that its end is dark. */
typedef struct {
    board blocked;
    half end;
    squares start;
    vec odd; /* flags the lanes whose start is light, so whose distance is odd */
} routes;

INLINE routes load_routes(kf_columns columns, size_t row) {
    const squares end = load_squares(columns.end + row);
    const vec flip = is_light(end);
    routes result;
    result.blocked = load_masks(columns.blocked + row, flip);
    result.end = only(flipped(end, flip), splat(0xff));
    result.start = flipped(load_squares(columns.start + row), flip);
    result.odd = is_light(result.start);
    if (columns.open_end)
        result.blocked.colour[DARK] = without(result.blocked.colour[DARK], result.end);
    return result;
}
