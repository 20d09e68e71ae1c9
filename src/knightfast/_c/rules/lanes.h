/* The rules of knightfast_position.h over a chunk of knights. Each kernel includes this once: the
 * scalar one takes a knight at a time, and the others a vector of them. */
#include "knights.h"

typedef kf_internal_mask knight_masks;

enum { KNIGHT_LANES = sizeof(knight_masks) / sizeof(uint64_t) };

#define EACH_VECTOR(at, count) for (size_t at = 0, stop = (count); at < stop; at += KNIGHT_LANES)
#define ANY_SQUARE(masks) KF_INTERNAL_IN_ANY_LANE(kf_internal_any(masks))

/* The vector of masks that begins at an element of an array. */
#define AT(array, at) (*(loose_masks *)((array) + (at)))

/* The same member of some rows of an array, given that member of its first row. */
KF_INTERNAL_INLINE knight_masks gather(const void *first, size_t row_size, const uint32_t *rows) {
#define WORD(lane) *(const uint64_t *)((const char *)first + row_size * rows[lane])
    return (knight_masks){EACH_WORD(WORD)};
}
#define GATHER(array, member, rows) gather(&(array)->member, sizeof *(array), rows)

KF_INTERNAL_INLINE kf_internal_view view_of(const kf_board *boards, const uint32_t *rows,
                                            knight_masks home) {
    const knight_masks kind[] = {GATHER(boards, kind[0], rows), GATHER(boards, kind[1], rows),
                                 GATHER(boards, kind[2], rows)};
    const knight_masks occupied = ~KF_OF_KIND(kind, KF_EMPTY), white = GATHER(boards, white, rows);
    const knight_masks is_white = kf_internal_any(white & home),
                       enemy = white ^ (occupied & is_white);
    return (kf_internal_view){KF_OF_KIND(kind, KF_PAWN),
                              KF_OF_KIND(kind, KF_KNIGHT),
                              KF_OF_KIND(kind, KF_BISHOP),
                              KF_OF_KIND(kind, KF_ROOK),
                              KF_OF_KIND(kind, KF_QUEEN),
                              KF_OF_KIND(kind, KF_KING),
                              occupied ^ enemy,
                              enemy,
                              is_white};
}

KF_INTERNAL_INLINE void set_terrain(kf_knights *knights, size_t at, kf_internal_terrain terrain) {
    AT(knights->blocked, at) = terrain.blocked;
    AT(knights->landings, at) = terrain.landings;
    AT(knights->ends, at) &= terrain.landings;
}

/* Fills the last vector with knights that ask nothing. */
KF_INTERNAL_INLINE void pad(kf_knights *knights) {
    knights->padded = (knights->count + LANES - 1) / LANES * LANES;
    for (size_t at = knights->count; at < knights->padded; at++) {
        knights->row[at] = 0;
        knights->home[at] = knights->ends[at] = knights->blocked[at] = knights->doubtful[at] = 0;
    }
}

/* ---- Where to ----------------------------------------------------------------------------- */

KF_INTERNAL_INLINE knight_masks asks_for(const kf_target *asked, const uint32_t *rows,
                                         uint64_t word) {
    return kf_internal_any(GATHER(asked, words, rows) & word);
}

/* No row asks for any but `words`. */
KF_INTERNAL_INLINE knight_masks targets_of(const kf_internal_view *view, const kf_target *asked,
                                           const uint32_t *rows, uint64_t words) {
    knight_masks targets = GATHER(asked, squares, rows);
    if (words & KF_CHECKS) targets |= asks_for(asked, rows, KF_CHECKS) & kf_internal_checks(view);
    if (words & KF_OUTPOSTS)
        targets |= asks_for(asked, rows, KF_OUTPOSTS) & kf_internal_outposts(view);
    if (words & KF_FORKS) targets |= asks_for(asked, rows, KF_FORKS) & kf_internal_forks(view);
    return targets;
}

/* Tries the knights in `home` if `is_named`, and else the side to move, which a board may lack. */
KF_INTERNAL_INLINE bool screen_for(kf_knights *sides, size_t first, bool is_named, uint64_t words,
                                   bool is_wary) {
    static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const kf_positions asked = sides->asked;
    knight_masks lacks_turn = {0};
    EACH_VECTOR(at, sides->count) {
        const kf_board *const boards = asked.boards + first + at;
        const knight_masks turn = GATHER(boards, turn, in_order), has_turn = (turn >> 63) - 1;
        const knight_masks movers = (GATHER(boards, white, in_order) ^ (turn - 1)) & has_turn;
        knight_masks home = view_of(boards, in_order, movers).knights & movers;
        if (is_named) home = AT(sides->home, at);
        const kf_internal_view view = view_of(boards, in_order, home);
        knight_masks targets = {0}, closed = {0}, ends = {0};
        if (ANY_SQUARE(home)) { /* games have long runs without knights */
            if (is_wary) closed = kf_internal_sure_danger(&view, asked.rules.avoid) & ~home;
            targets = targets_of(&view, asked.targets + first + at, in_order, words);
            ends = targets & ~closed & kf_internal_terrain_of(&view, home, asked.rules).landings;
        }
        AT(sides->home, at) = home;
        AT(sides->targets, at) = targets;
        AT(sides->ends, at) = ends & kf_internal_any(home);
        lacks_turn |= ~has_turn;
    }
    return ANY_SQUARE(lacks_turn);
}

/* Takes whole vectors of boards from `first`, with all of a board's chosen knights in one `home`.
 * Finds where any of them might end, and gives each board its code for having no route. */
TARGET static void screen(kf_knights *sides, size_t first, int8_t *restrict codes,
                          kf_faults *faults) {
    const kf_positions asked = sides->asked;
    const size_t count = sides->count;
    const uint64_t words = sides->words;
    uint8_t is_named = 0;
    for (size_t row = first; row < first + count; row++)
        is_named |= (asked.knight[row] ^ KF_NO_SQUARE) | (asked.side[row] ^ KF_NEITHER);
    for (size_t at = 0; is_named && at < count; at++)
        sides->home[at] = kf_chosen_in(&asked, first + at, faults);
    /* Three copies, so that the compiler finds the enemy's attacks once, and only if it must. */
    const bool is_wary = asked.rules.safe_end && asked.rules.avoid >= KF_AVOID_ATTACKED;
    const bool lacks_turn = is_wary ? screen_for(sides, first, is_named, words, true)
                            : words & KF_FORKS
                                ? screen_for(sides, first, is_named, words, false)
                                : screen_for(sides, first, is_named, words & ~KF_FORKS, false);
    for (size_t at = 0; lacks_turn && !is_named && at < count; at++)
        kf_chosen_in(&asked, first + at, faults); /* to blame it */
    for (size_t at = 0; at < count; at++) {
        const int8_t code = sides->targets[at] ? KF_UNREACHABLE : KF_NO_TARGET;
        codes[at] = sides->home[at] ? code : KF_NO_KNIGHT;
    }
}

/* ---- Through what ------------------------------------------------------------------------- */

/* KF_AVOID_LOSING where forks must win something: takes those that only trade out of `ends`. */
KF_INTERNAL_INLINE kf_internal_danger sift_forks(const kf_internal_view *view, knight_masks home,
                                                 knight_masks is_fork, loose_masks *ends) {
    const kf_internal_counts counts = kf_internal_count_attacks(view, home);
    kf_internal_danger danger = kf_internal_losses(view, home, counts);
    const kf_internal_danger trades = kf_internal_level_trades(view, home, counts);
    *ends &= ~(is_fork & trades.closed);
    danger.doubtful |= is_fork & trades.doubtful & *ends;
    return danger;
}

KF_INTERNAL_INLINE bool sifts_forks(const kf_knights *knights) {
    return knights->words & KF_FORKS && kf_internal_forks_must_win(knights->asked.rules);
}

/* Lifting a knight uncovers at most one attacker, whose line then holds the knight's square. */
KF_INTERNAL_INLINE knight_masks state_of(knight_masks home, kf_internal_assault check) {
    const knight_masks attacked = kf_internal_any(check.attackers);
    const knight_masks pinned =
        kf_internal_any(check.lines & home) & ~kf_internal_several(check.attackers);
    return (pinned & (uint64_t)KF_PINNED) | (attacked & ~pinned & (uint64_t)KF_IN_CHECK);
}

/* Finds those of each knight's doubtful squares on which the enemy gains `margin`. Here a lane
 * holds one square, since some knights have many and some none. */
TARGET static void play_out(const kf_knights *knights, uint64_t margin, uint64_t *found) {
    uint32_t owners[KF_KNIGHTS_ROOM], rows[KNIGHT_LANES];
    kf_knight_masks squares;
    memset(found, 0, knights->padded * sizeof *found);
    for (size_t owner = 0; owner < knights->count;) {
        size_t count = 0;
        for (; owner < knights->count && count < KF_KNIGHTS_AT_ONCE; owner++)
            count = kf_list(owners, squares, count, owner, knights->doubtful[owner], 2);
        for (size_t at = count; at % KNIGHT_LANES; at++) squares[at] = owners[at] = 0;
        EACH_VECTOR(at, count) {
            for (size_t lane = 0; lane < KNIGHT_LANES; lane++)
                rows[lane] = knights->row[owners[at + lane]];
            const knight_masks home = gather(knights->home, sizeof *knights->home, owners + at);
            const kf_internal_view view = view_of(knights->asked.boards, rows, home);
            AT(squares, at) = kf_internal_exchange(&view, home, AT(squares, at), margin);
        }
        for (size_t at = 0; at < count; at++) found[owners[at]] |= squares[at];
    }
}

/* Decides the doubtful squares. A fork that only trades is no end, but stays in the terrain: a
 * route may pass through it, and a report counts it. */
TARGET static void settle(kf_knights *knights) {
    kf_knight_masks found;
    play_out(knights, KF_INTERNAL_LOST, found);
    EACH_VECTOR(at, knights->count) {
        const kf_internal_terrain open = {AT(knights->blocked, at), AT(knights->landings, at)};
        const knight_masks home = AT(knights->home, at), lost = AT(found, at);
        set_terrain(knights, at, kf_internal_close(open, home, lost, knights->asked.rules));
    }
    if (!sifts_forks(knights)) return;
    EACH_VECTOR(at, knights->count)
        AT(knights->doubtful, at) &=
            AT(knights->ends, at) & asks_for(knights->asked.targets, knights->row + at, KF_FORKS);
    play_out(knights, KF_INTERNAL_TRADED, found);
    EACH_VECTOR(at, knights->count) AT(knights->ends, at) &= ~AT(found, at);
}

/* Applies the rules. Only if `is_in_full` does it settle the doubtful squares, and find `state`. */
TARGET static void judge(kf_knights *knights, bool is_in_full) {
    const kf_positions asked = knights->asked;
    const bool sifts = sifts_forks(knights);
    pad(knights);
    EACH_VECTOR(at, knights->count) {
        const uint32_t *const rows = knights->row + at;
        const knight_masks home = AT(knights->home, at);
        const kf_internal_view view = view_of(asked.boards, rows, home);
        const kf_internal_danger danger =
            sifts ? sift_forks(&view, home, asks_for(asked.targets, rows, KF_FORKS),
                               &AT(knights->ends, at))
                  : kf_internal_danger_of(&view, home, asked.rules.avoid);
        const kf_internal_terrain open = kf_internal_terrain_of(&view, home, asked.rules);
        kf_internal_terrain terrain = kf_internal_close(open, home, danger.closed, asked.rules);
        if (asked.rules.legal || is_in_full) {
            const kf_internal_assault check = kf_internal_check(&view, home);
            if (asked.rules.legal) terrain = kf_internal_guard_king(terrain, home, check);
            if (is_in_full) AT(knights->state, at) = state_of(home, check);
        }
        AT(knights->doubtful, at) = danger.doubtful;
        set_terrain(knights, at, terrain);
    }
    if (is_in_full && asked.rules.avoid == KF_AVOID_LOSING) settle(knights);
}

/* ---- How far ------------------------------------------------------------------------------ */

/* Finds the distances, and plays out only the exchanges that could change one. With `exactly`, it
 * also leaves the true terrain of every knight that has a route. */
TARGET static void measure(kf_knights *knights, bool exactly) {
    const kf_rules rules = knights->asked.rules;
    uint32_t unsure[KF_KNIGHTS_ROOM];
    size_t count = 0;
    judge(knights, false);
    for (size_t first = 0; first < knights->padded; first += LANES) {
        uint64_t *const home = knights->home + first, *const doubtful = knights->doubtful + first;
        int8_t *const distance = knights->distance + first, at_worst[LANES];
        knight_distance(home, knights->ends + first, knights->blocked + first, distance);
        if (rules.avoid != KF_AVOID_LOSING) continue;

        /* A distance stands if it is the same with every doubtful square closed. */
        uint64_t ends[LANES], blocked[LANES];
        for (size_t at = 0; at < LANES; at++) {
            doubtful[at] &= 0 - (uint64_t)(distance[at] > 0);
            blocked[at] = knights->blocked[first + at] | doubtful[at];
            ends[at] = knights->ends[first + at] & ~(rules.safe_end ? doubtful[at] : 0);
            ends[at] &= 0 - (uint64_t)((doubtful[at] != 0) & !exactly); /* or search for nothing */
        }
        knight_distance(home, ends, blocked, at_worst);
        for (size_t at = 0; at < LANES; at++) {
            doubtful[at] &= 0 - (uint64_t)(at_worst[at] != distance[at]);
            unsure[count] = (uint32_t)(first + at), count += doubtful[at] != 0;
        }
    }
    if (count) settle(knights);
    while (count--) {
        const uint64_t at = unsure[count], ends = knights->ends[at];
        const uint64_t home = ends ? knights->home[at] : 0, blocked = knights->blocked[at] & ~ends;
        knights->distance[at] = (int8_t)kf_mask_distance(home, ends, blocked);
    }
}

/* Writes a report's facts, in columns that are `stride` apart. */
TARGET static void survey(kf_knights *knights, int8_t *restrict facts, size_t stride) {
    /* Each move waits for the one before, so several vectors of knights move abreast. */
    enum { ABREAST = (LANES + 1) / 2 };
    const kf_positions asked = knights->asked;
    kf_knight_masks reach, moves;
    pad(knights);
    EACH_VECTOR(at, knights->padded) {
        const kf_internal_view view =
            view_of(asked.boards, knights->row + at, AT(knights->home, at));
        AT(knights->ends, at) = AT(knights->targets, at) =
            targets_of(&view, asked.targets, knights->row + at, knights->words);
        AT(reach, at) = AT(knights->home, at), AT(moves, at) = (knight_masks){0};
    }
    judge(knights, true);
    for (size_t first = 0; first < knights->count;) {
        knight_masks grown = {0};
        for (size_t at = first; at < first + ABREAST; at += KNIGHT_LANES) {
            const knight_masks reached = AT(reach, at);
            const knight_masks next =
                kf_internal_knight_cover(reached & ~AT(knights->blocked, at)).once;
            AT(moves, at) -= ~kf_internal_any(reached & AT(knights->ends, at)); /* a flag is -1 */
            AT(reach, at) = reached | next;
            grown |= next & ~reached;
        }
        if (!ANY_SQUARE(grown)) first += ABREAST;
    }
    for (size_t at = 0, count = knights->count; at < count; at++) {
        const uint64_t home = knights->home[at], landings = knights->landings[at] & ~home;
        const int square = kf_internal_lowest(home),
                  distance = (int)moves[at] | -!(reach[at] & knights->ends[at]);
        const int found[KF_FACTS] = {square,
                                     (asked.boards[knights->row[at]].white & home) != 0,
                                     (int)knights->state[at],
                                     kf_internal_count(kf_attacks(square) & landings),
                                     kf_internal_count(reach[at] & landings),
                                     knights->targets[at] ? distance : KF_NO_TARGET};
        for (size_t fact = 0; fact < KF_FACTS; fact++)
            facts[fact * stride + at] = (int8_t)found[fact];
    }
}
