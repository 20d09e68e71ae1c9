/* Distances. No lane keeps a set of seen squares: the search follows every walk, and the first
 * to arrive is a shortest. From its second move on a walk can step back and forth, so each level
 * then contains the one two before it, and a lane that has stopped growing will never arrive. */

INLINE vec route_distances(const routes *route) {
    /* Lanes that start on a light square move once, so that all lanes then move in step. */
    half level = joined(only(route->start, ~route->odd),
                        step(only(route->start, route->odd), LIGHT, &route->blocked));
    const vec away = disjoint(level, route->end);
    const vec shut = ~disjoint(route->blocked.colour[DARK], route->end);
    vec moves = (route->odd & 1) | (away & shut);
    vec searching = away & ~shut;
    vec last_weight = {0};

    while (any(searching)) {
        level = step(step(level, DARK, &route->blocked), LIGHT, &route->blocked);
        moves += searching & 2;
        searching &= disjoint(level, route->end);

        const vec stuck = searching & equal(weight(level), last_weight);
        last_weight = weight(level);
        moves |= stuck; /* a flag is KF_UNREACHABLE */
        searching ^= stuck;
    }
    return moves;
}

TARGET static void distance(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *moves = out; row < stop; row += LANES) {
        const routes route = load_routes(columns, row);
        store(moves + row, route_distances(&route));
    }
}

/* Starts may be of both colours, so this moves both at once and keeps all that it has reached. */
INLINE vec mask_distances(board reached, const board *ends, const board *blocked) {
    vec moves = {0}, last_weight = {0};
    for (vec searching = splat(0xff);;) {
        const half dark = reached.colour[DARK], light = reached.colour[LIGHT];
        searching &= disjoint(dark, ends->colour[DARK]) & disjoint(light, ends->colour[LIGHT]);

        const vec stuck = searching & equal(weight(dark) + weight(light), last_weight);
        last_weight = weight(dark) + weight(light);
        moves |= stuck;
        searching ^= stuck;
        if (!any(searching)) return moves;

        reached.colour[DARK] = joined(dark, step(light, LIGHT, blocked));
        reached.colour[LIGHT] = joined(light, step(dark, DARK, blocked));
        moves += searching & 1;
    }
}

TARGET static void mask_distance(kf_columns columns, size_t row, size_t stop, void *out) {
    for (int8_t *moves = out; row < stop; row += LANES) {
        const board ends = load_masks(columns.ends + row, splat(0));
        board blocked = load_masks(columns.blocked + row, splat(0));
        if (columns.open_end)
            EACH(c, 2) blocked.colour[c] = without(blocked.colour[c], ends.colour[c]);
        store(moves + row,
              mask_distances(load_masks(columns.starts + row, splat(0)), &ends, &blocked));
    }
}
