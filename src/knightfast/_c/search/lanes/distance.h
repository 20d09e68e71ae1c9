/* Distances. No lane keeps a set of seen squares: the search follows every walk, and the first
 * to arrive is a shortest. From its second move on a walk can step back and forth, so each level
 * then contains the one two before it, and a lane that has stopped growing will never arrive. */

INLINE vec route_distances(const routes *route) {
    /* The first move is by table, and so is the last to a light end. Dark squares are then all
     * that is ever compared, and one comparison serves two moves. */
    const half goal = nearest_dark(route->end);
    half level = without(nearest_dark(route->start), route->blocked.colour[DARK]);
    const vec there =
        equal(route->start.file, route->end.file) & equal(route->start.rank, route->end.rank);
    vec moves = ((2 + is_dark(route->end)) | route->shut) & ~there; /* a flag is -1 */
    vec searching = disjoint(level, goal) & ~(there | route->shut);
    vec last_weight = {0};

    do {
        level = step(step(level, DARK, &route->blocked), LIGHT, &route->blocked);
        moves += searching & 2;
        searching &= disjoint(level, goal);

        const vec stuck = searching & equal(weight(level), last_weight);
        last_weight = weight(level);
        moves |= stuck;
        searching ^= stuck;
    } while (any(searching));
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
        const masks end_masks = load_masks(columns.ends + row, splat(0));
        masks blocked_masks = load_masks(columns.blocked + row, splat(0));
        if (columns.open_end)
            EACH(rank, 8) blocked_masks.rank[rank] &= ~end_masks.rank[rank];

        const board starts = by_colour(load_masks(columns.starts + row, splat(0)));
        const board ends = by_colour(end_masks), blocked = by_colour(blocked_masks);
        store(moves + row, mask_distances(starts, &ends, &blocked));
    }
}

/* The same for one start a lane and open ends, at half the work a move: a dark start waits for one
 * move, so that every level has one colour. A lane without ends gives up at once. */
TARGET static void knight_distance(const uint64_t *homes, const uint64_t *targets,
                                   const uint64_t *closed, int8_t *out) {
    const board starts = by_colour(load_masks(homes, splat(0)));
    const board ends = by_colour(load_masks(targets, splat(0)));
    const board blocked = by_colour(load_masks(closed, splat(0)));
    vec searching = ~is_zero(weight(joined(ends.colour[DARK], ends.colour[LIGHT])));
    vec moves = ~is_zero(weight(starts.colour[DARK])) | ~searching, last_weight = {0};
    for (half level = starts.colour[LIGHT]; any(searching);) {
        searching &= disjoint(level, ends.colour[LIGHT]);
        moves -= searching; /* a flag is -1 */
        level = joined(expand(without(level, blocked.colour[LIGHT]), LIGHT), starts.colour[DARK]);
        searching &= disjoint(level, ends.colour[DARK]);
        const vec stuck = searching & equal(weight(level), last_weight);
        last_weight = weight(level);
        moves = (moves - searching) | stuck;
        searching ^= stuck;
        level = expand(without(level, blocked.colour[DARK]), DARK);
    }
    store(out, moves);
}
