/* Distance maps. Each round of the search is two moves, so a square's distance follows from the
 * number of rounds that it spent unreached. */

INLINE void map_distances(squares start, const board *blocked, bool open_end, vec moves[64]) {
    const vec odd = ~is_dark(start);
    board reached = by_colour(mask_of(start));
    half level = reached.colour[LIGHT];
    half dark_start = reached.colour[DARK];
    vec last_weight = {0};

    /* The first round finds dark squares at 0 or 1 moves, and light ones at 0 or none. */
    EACH(square, 64) moves[square] = (odd & 1) - (uint8_t)colour_of(square);
    for (;;) {
        half attacked = expand(level, LIGHT);
        level = joined(without(attacked, blocked->colour[DARK]), dark_start);
        reached.colour[DARK] = joined(reached.colour[DARK], open_end ? attacked : level);
        EACH(square, 64) moves[square] += ~holds(reached.colour[colour_of(square)], square) & 2;

        const vec now = weight(reached.colour[DARK]) + weight(reached.colour[LIGHT]);
        if (!any(~equal(now, last_weight))) break;
        last_weight = now;

        attacked = expand(level, DARK);
        level = without(attacked, blocked->colour[LIGHT]);
        reached.colour[LIGHT] = joined(reached.colour[LIGHT], open_end ? attacked : level);
    }
    EACH(square, 64) moves[square] |= ~holds(reached.colour[colour_of(square)], square);
}

TARGET static void distance_map(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *maps = out; row < stop; row += LANES) {
        const board blocked = by_colour(load_masks(columns.blocked + row, splat(0)));
        vec moves[64];
        map_distances(load_squares(columns.start + row), &blocked, columns.open_end, moves);

        /* From a vector for each square to 64 bytes for each lane, 16 squares at a time. */
        for (int first = 0; first < 64; first += 16) transpose(moves + first, 16);
        for (size_t lane = 0; lane < LANES; lane++)
            EACH(quarter, 4) {
                const uint8_t *blocks = (const uint8_t *)&moves[16 * quarter + lane % 16];
                memcpy(maps + 64 * (row + lane) + 16 * quarter, blocks + lane / 16 * 16, 16);
            }
    }
}
