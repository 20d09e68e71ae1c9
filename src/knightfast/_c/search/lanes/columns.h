/* From columns of squares and masks to boards across lanes. */

typedef struct {
    vec file, rank;
} squares;

INLINE squares load_squares(const uint8_t *from) {
    const vec numbers = load(from);
    return (squares){numbers & 7, numbers >> 3 & 7};
}

INLINE vec number_of(squares square) { return square.file + (square.rank << 3); }

INLINE vec is_dark(squares square) { return is_zero((square.file ^ square.rank) & 1); }

/* Turns the flagged lanes upside down, which keeps distances and swaps the colours. */
INLINE squares flipped(squares square, vec flip) {
    return (squares){square.file, square.rank ^ (flip & 7)};
}

/* What a square puts on one rank, by the square's file / 2 and by one of these. */
enum { NOTHING = 0, ITSELF = 4, NEXT_RANK = 8, RANK_BUT_ONE = 12 };
#define MARK(n, one_file)                                                                          \
    ((n) >= RANK_BUT_ONE ? one_file(1 << (n) % 4)                                                  \
     : (n) >= NEXT_RANK  ? TWO_FILES(1 << (n) % 4)                                                 \
                         : ((n) >= ITSELF) << (n) % 4)
#define MARK_FROM_EVEN(n) MARK(n, ONE_FILE_FROM_EVEN)
#define MARK_FROM_ODD(n) MARK(n, ONE_FILE_FROM_ODD)

/* The nearest dark squares, by table: a dark square itself, or those that a light one attacks. */
INLINE half nearest_dark(squares square) {
    static const uint8_t marks[2][16] = {TABLE(MARK_FROM_EVEN), TABLE(MARK_FROM_ODD)};
    /* Two entries, light then dark, for each difference in ranks from -7 to 7. */
    static const uint8_t kinds[30] = {[10] = RANK_BUT_ONE,
                                      [12] = NEXT_RANK,
                                      [15] = ITSELF,
                                      [16] = NEXT_RANK,
                                      [18] = RANK_BUT_ONE};
    const vec entry = square.rank + square.rank - is_dark(square); /* a flag is -1 */
    half dark;
    EACH(rank, 8) {
        const vec kind = look_up(kinds + 2 * (7 - rank), entry);
        dark.rank[rank] = look_up(marks[odd_files(rank, LIGHT)], kind | square.file >> 1);
    }
    return dark;
}

/* A mask for each lane, as a byte for each rank. */
typedef struct {
    vec rank[8];
} masks;

/* Reads masks, upside down in the flagged lanes. */
INLINE masks load_masks(const uint64_t *from, vec flip) {
    masks mask;
    EACH(pair, 8) mask.rank[pair] = load_blocks((const uint8_t *)(from + 2 * pair), 16 * 8);
    transpose(mask.rank, 8);
    EACH(rank, 4) {
        const vec swap = (mask.rank[rank] ^ mask.rank[7 - rank]) & flip;
        mask.rank[rank] ^= swap;
        mask.rank[7 - rank] ^= swap;
    }
    return mask;
}

#define FILE_BIT(file) (1 << (file) % 8)

/* The mask of just that square. */
INLINE masks mask_of(squares square) {
    static const uint8_t file_bit[16] = TABLE(FILE_BIT);
    masks mask;
    EACH(rank, 8)
        mask.rank[rank] = equal(square.rank, splat((uint8_t)rank)) & look_up(file_bit, square.file);
    return mask;
}

/* Four files of a rank, with the even ones moved to the low nibble and the odd ones to the high. */
#define QUEEN_SIDE(n) (((n) & 1) | ((n) & 4) >> 1 | ((n) & 2) << 3 | ((n) & 8) << 2)
#define KING_SIDE(n) (QUEEN_SIDE(n) << 2)

INLINE board by_colour(masks mask) {
    static const uint8_t queen_side[16] = TABLE(QUEEN_SIDE), king_side[16] = TABLE(KING_SIDE);
    board result;
    EACH(rank, 8) {
        const vec files =
            look_up(queen_side, mask.rank[rank] & 15) | look_up(king_side, mask.rank[rank] >> 4);
        result.colour[odd_files(rank, DARK)].rank[rank] = files & 15;
        result.colour[odd_files(rank, LIGHT)].rank[rank] = files >> 4;
    }
    return result;
}

/* Questions from one square to another, each turned so that its start is light. */
typedef struct {
    squares start, end;
    board blocked;
    vec shut; /* flags the lanes whose end is blocked */
} routes;

INLINE routes load_routes(kf_columns columns, size_t row) {
    const squares start = load_squares(columns.start + row);
    const vec flip = is_dark(start);
    routes route;
    route.start = flipped(start, flip);
    route.end = flipped(load_squares(columns.end + row), flip);

    const masks end = mask_of(route.end);
    masks blocked = load_masks(columns.blocked + row, flip);
    vec on_end = {0};
    if (columns.open_end)
        EACH(rank, 8) blocked.rank[rank] &= ~end.rank[rank];
    EACH(rank, 8) on_end |= blocked.rank[rank] & end.rank[rank];
    route.shut = ~is_zero(on_end);
    route.blocked = by_colour(blocked);
    return route;
}
