/* Numbers of shortest paths. These are the walks as long as the distance, so it is enough to add
 * up walks square by square. A lane counts to 255; the rare row with more is counted by itself. */

/* Sets the ways to each square of `colour` from the ways to the squares of the other. */
INLINE void add_up(vec ways[64], int colour, const board *blocked) {
    static const int across[8] = {1, 2, 2, 1, -1, -2, -2, -1}, up[8] = {2, 1, -1, -2, -2, -1, 1, 2};
    EACH(square, 64) {
        if (colour_of(square) != colour) continue;
        vec sum = {0};
        bool first = true;
        EACH(jump, 8) {
            const int file = square % 8 + across[jump], rank = square / 8 + up[jump];
            if (file < 0 || file > 7 || rank < 0 || rank > 7) continue;
            sum = first ? ways[file + 8 * rank] : add_saturated(sum, ways[file + 8 * rank]);
            first = false;
        }
        ways[square] = sum & ~holds(blocked->colour[colour], square);
    }
}

INLINE vec route_counts(const routes *route) {
    const vec start = route->start.file + (route->start.rank << 3);
    vec moves_left = route_distances(route);
    vec counting = ~equal(moves_left, splat(0xff));
    vec counts = {0}, ways[64];

    /* As in route_distances(), lanes that start on a light square move once first. */
    EACH(square, 64)
    if (colour_of(square) == LIGHT) ways[square] = equal(start, splat((uint8_t)square)) & 1;
    add_up(ways, DARK, &route->blocked);
    EACH(square, 64)
    if (colour_of(square) == DARK) ways[square] |= equal(start, splat((uint8_t)square)) & 1;

    for (moves_left &= 0xfe;; moves_left -= 2) {
        const vec arrived = counting & is_zero(moves_left);
        EACH(square, 64)
        if (colour_of(square) == DARK) counts |= ways[square] & holds(route->end, square) & arrived;
        counting ^= arrived;
        if (!any(counting)) return counts;
        add_up(ways, LIGHT, &route->blocked);
        add_up(ways, DARK, &route->blocked);
    }
}

TARGET static void count_paths(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int64_t *counts = out; row < stop; row += LANES) {
        const routes route = load_routes(columns, row);
        const vec small = route_counts(&route);
        uint8_t bytes[LANES];
        store(bytes, small);
        for (size_t lane = 0; lane < LANES; lane++) counts[row + lane] = bytes[lane];
        if (!any(equal(small, splat(255)))) continue;

        for (size_t one = row; one < row + LANES; one++)
            if (counts[one] == 255) kf_scalar.loops[KF_COUNT_PATHS](columns, one, one + 1, out);
    }
}
