/* The rules of knightfast_position.h over a chunk of knights. Each kernel includes this once: the
 * scalar one takes a knight at a time, and the others a vector of them. */
#include "knights.h"

typedef kf_internal_mask knight_masks;

enum { KNIGHT_LANES = sizeof(knight_masks) / sizeof(uint64_t) };

KF_INTERNAL_INLINE bool any_square(knight_masks squares) {
    uint64_t lanes[KNIGHT_LANES], all = 0;
    kf_store(lanes, squares);
    for (int lane = 0; lane < KNIGHT_LANES; lane++) all |= lanes[lane];
    return all != 0;
}

KF_INTERNAL_INLINE knight_masks asks_for(const kf_knights *knights, size_t at, uint64_t word) {
    return kf_internal_any(kf_load(knights->words + at) & word);
}

KF_INTERNAL_INLINE void add_targets(kf_knights *knights, size_t at, const kf_internal_view *view) {
    knight_masks targets = kf_load(knights->targets + at);
    if (knights->any_words & KF_CHECKS)
        targets |= asks_for(knights, at, KF_CHECKS) & kf_internal_checks(view);
    if (knights->any_words & KF_OUTPOSTS)
        targets |= asks_for(knights, at, KF_OUTPOSTS) & kf_internal_outposts(view);
    if (knights->any_words & KF_FORKS)
        targets |= asks_for(knights, at, KF_FORKS) & kf_internal_forks(view);
    kf_store(knights->targets + at, targets);
}

/* KF_AVOID_LOSING where forks must win something: takes those that only trade out of `goals`. */
KF_INTERNAL_INLINE kf_internal_danger sift_forks(const kf_internal_view *view, knight_masks home,
                                                 knight_masks is_fork, knight_masks *goals) {
    const kf_internal_counts counts = kf_internal_count_attacks(view, home);
    kf_internal_danger danger = kf_internal_losses(view, home, counts);
    /* Most knights have no fork left, but a whole vector of them is seldom so. */
    if (KNIGHT_LANES == 1 && !any_square(*goals & ~danger.closed)) return danger;

    const kf_internal_danger trades = kf_internal_level_trades(view, home, counts);
    *goals &= ~(is_fork & trades.closed);
    danger.doubtful |= is_fork & trades.doubtful & *goals;
    return danger;
}

TARGET static void judge(kf_knights *knights) {
    const kf_rules rules = knights->rules;
    const bool sifts_forks = knights->any_words & KF_FORKS && kf_internal_forks_must_win(rules);
    for (size_t at = 0; at < knights->count; at += KNIGHT_LANES) {
        const kf_internal_view view = kf_view_at(knights, at);
        const knight_masks home = kf_load(knights->home + at);
        if (knights->any_words) add_targets(knights, at, &view);

        knight_masks goals = kf_load(knights->targets + at);
        const kf_internal_danger danger =
            sifts_forks ? sift_forks(&view, home, asks_for(knights, at, KF_FORKS), &goals)
                        : kf_internal_danger_of(&view, home, rules.avoid);
        const kf_internal_terrain terrain = kf_internal_terrain_of(&view, home, rules);
        kf_store(knights->goals + at, goals);
        kf_store(knights->doubtful + at, danger.doubtful);
        kf_store_terrain(knights, at, kf_internal_close(terrain, home, danger.closed, rules));
    }
}

/* Lifting a knight uncovers at most one attacker, whose line then holds the knight's square. */
KF_INTERNAL_INLINE knight_masks state_of(knight_masks home, kf_internal_assault check) {
    const knight_masks attacked = kf_internal_any(check.attackers);
    const knight_masks pinned =
        kf_internal_any(check.lines & home) & ~kf_internal_several(check.attackers);
    return (pinned & (uint64_t)KF_PINNED) | (attacked & ~pinned & (uint64_t)KF_IN_CHECK);
}

TARGET static void guard_kings(kf_knights *knights) {
    for (size_t at = 0; at < knights->count; at += KNIGHT_LANES) {
        const kf_internal_view view = kf_view_at(knights, at);
        const knight_masks home = kf_load(knights->home + at);
        const kf_internal_assault check = kf_internal_check(&view, home);
        kf_store(knights->state + at, state_of(home, check));
        if (knights->rules.legal)
            kf_store_terrain(knights, at,
                             kf_internal_guard_king(kf_terrain_at(knights, at), home, check));
    }
}

KF_INTERNAL_INLINE knight_masks jumps(knight_masks from) {
    return kf_internal_knight_cover(from).once;
}

TARGET static void survey(kf_knights *knights) {
    for (size_t at = 0; at < knights->count; at += KNIGHT_LANES) {
        const knight_masks home = kf_load(knights->home + at),
                           open = ~kf_load(knights->blocked + at);
        const knight_masks landings = kf_load(knights->landings + at) & ~home;
        knight_masks reached = jumps(home), before;
        kf_store(knights->next + at, reached & landings);
        do {
            before = reached;
            reached |= jumps(reached & open);
            reached |= jumps(reached & open);
        } while (any_square(reached ^ before));
        kf_store(knights->reach + at, reached & landings);
    }
}
