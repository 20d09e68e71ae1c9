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
    const vec start = number_of(route->start), end = number_of(route->end);
    vec counting = ~equal(route_distances(route), splat(0xff));
    vec counts = {0}, ways[64];

    EACH(square, 64)
        if (colour_of(square) == LIGHT) ways[square] = equal(start, splat((uint8_t)square)) & 1;
    for (;;) {
        add_up(ways, DARK, &route->blocked);
        vec arrived = {0};
        EACH(square, 64) arrived |= ways[square] & equal(end, splat((uint8_t)square));
        counts |= arrived & counting;
        counting &= is_zero(counts);
        if (!any(counting)) return counts;
        add_up(ways, LIGHT, &route->blocked);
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
