/* Distances on an empty board. They depend only on how many files and ranks lie between the two
 * squares, except that a corner is four moves from its diagonal neighbour, not two. */

#define GAP(n) ((n) < 8 ? (n) : 16 - (n)) /* the size of a difference modulo 16 */
#define GAP_BIT(n) (1 << GAP(n) % 8)
#define IS_EDGE(n) ((n) == 0 || (n) == 7 ? 0xff : 0)

INLINE vec is_corner(squares square) {
    static const uint8_t is_edge[16] = TABLE(IS_EDGE);
    return look_up(is_edge, square.file) & look_up(is_edge, square.rank);
}

TARGET static void empty_distance(kf_columns columns, size_t row, size_t stop, void *out) {
    static const uint8_t gap_bit[16] = TABLE(GAP_BIT);

    /* The distance's twos and fours: a byte for each gap in files, a bit for each gap in ranks. */
    uint8_t twos[16] = {0}, fours[16] = {0};
    for (int difference = 0; difference < 16; difference++)
        for (int ranks = 0; ranks < 8; ranks++) {
            const int files = GAP(difference) % 8;
            const int from_a1 = kf_empty_distance(0, files + 8 * ranks);
            const int moves = files == 1 && ranks == 1 ? 2 : from_a1;
            twos[difference] |= (uint8_t)((moves >> 1 & 1) << ranks);
            fours[difference] |= (uint8_t)((moves >> 2 & 1) << ranks);
        }

    for (int8_t *moves = out; row < stop; row += LANES) {
        const squares start = load_squares(columns.start + row);
        const squares end = load_squares(columns.end + row);
        const vec files = (start.file - end.file) & 15, ranks = (start.rank - end.rank) & 15;
        const vec bit = look_up(gap_bit, ranks);
        const vec by_offset = ((files ^ ranks) & 1) | (equal(look_up(twos, files) & bit, bit) & 2) |
                              (equal(look_up(fours, files) & bit, bit) & 4);
        const vec diagonal = bit & look_up(gap_bit, files) & 2; /* 2 where both gaps are 1 */
        store(moves + row, by_offset + (diagonal & (is_corner(start) | is_corner(end))));
    }
}
