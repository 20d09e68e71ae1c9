/* knightfast_position.h: a knight's routes in a chess position.
 *
 * C99 and C++11, on the same terms as knightfast.h, which is all that it needs. These are the rules
 * that knightfast's Position runs. One knight moves while all else stands still, and it is lifted
 * first, so sliders see through the square that it left.
 *
 * Preconditions, NOT checked: no two kinds share a square, and `knight` is the square of a knight.
 * White's pawns move towards square 63.
 *
 * Copyright (c) 2026 The knightfast authors. SPDX-License-Identifier: MIT
 */
#ifndef KF_KNIGHTFAST_POSITION_H
#define KF_KNIGHTFAST_POSITION_H

#include "knightfast.h"

/* ---- Interface ---------------------------------------------------------------------------- */

/* The pieces of each kind, of both sides, and all of White's. */
typedef struct {
    uint64_t pawns, knights, bishops, rooks, queens, kings, white;
} kf_position;

/* A route passes through empty squares only, and through none ... */
enum {
    KF_AVOID_OCCUPIED, /* (nothing more) */
    KF_AVOID_PAWNS,    /* that an enemy pawn attacks */
    KF_AVOID_ATTACKED, /* that any enemy piece attacks, pinned or not */
    KF_AVOID_LOSING    /* on which the knight comes off worse in the exchange */
};

typedef struct {
    int avoid;    /* one of the above */
    int capture;  /* the last move may take an enemy piece other than a king */
    int safe_end; /* `avoid` holds for the last square too */
    int legal;    /* the knight may not leave its side's one king attacked */
} kf_rules;

#define KF_DEFAULT_RULES {KF_AVOID_OCCUPIED, 1, 1, 1}

typedef struct {
    uint64_t blocked;  /* what a route may not pass through; never the knight's own square */
    uint64_t landings; /* where it may end; always the knight's own square */
} kf_terrain;

#ifndef KF_INTERNAL_LANES

/* The rules for one knight, as two masks. For the searches of knightfast.h, the ends are
 * `targets & landings`, and the blockers `blocked & ~ends`. */
static inline kf_terrain kf_knight_terrain(const kf_position *position, int knight, kf_rules rules);

/* The fewest moves to any of `targets`, or KF_UNREACHABLE (as when there is none). */
static inline int kf_position_distance(const kf_position *position, int knight, uint64_t targets,
                                       kf_rules rules);

/* The targets of one knight that goes for a fork. They are kf_fork_squares, but with
 * KF_AVOID_LOSING and `safe_end` a fork must win something: a square is left out if the enemy can
 * take the knight there and come out level or better, counting what the knight took by landing. */
static inline uint64_t kf_knight_forks(const kf_position *position, int knight, kf_rules rules);

/* In these three, `white` is the knight's colour. */

/* The squares from which a knight attacks an enemy king. */
static inline uint64_t kf_check_squares(const kf_position *position, int white);

/* The squares on the side's 4th to 6th rank that its pawns defend, and that no enemy pawn attacks
 * or could attack by advancing. */
static inline uint64_t kf_outpost_squares(const kf_position *position, int white);

/* The squares from which a knight attacks two or more of the enemy's kings, queens, rooks and
 * undefended bishops. */
static inline uint64_t kf_fork_squares(const kf_position *position, int white);

#endif

/* ---- One board, or a vector of them ------------------------------------------------------- */

/* The rules below have no branch on the board. knightfast's vector kernels define KF_INTERNAL_LANES
 * as a vector of masks, and so run these same lines on several knights at once. A "flag" is a mask
 * of all the squares, or of none. */
#ifdef KF_INTERNAL_LANES
typedef KF_INTERNAL_LANES kf_internal_mask;
#define KF_DETAIL_IS_EMPTY(mask) ((kf_internal_mask)((mask) == 0))
#else
typedef uint64_t kf_internal_mask;
#if defined(__GNUC__) || defined(__clang__)
#define KF_INTERNAL_INLINE static inline __attribute__((always_inline))
#else
#define KF_INTERNAL_INLINE static inline
#endif
#define KF_DETAIL_IS_EMPTY(mask) (UINT64_C(0) - !(mask))
#define KF_INTERNAL_IN_ANY_LANE(flag) ((flag) != 0)
#endif

/* A position as one side sees it. */
typedef struct {
    kf_internal_mask pawns, knights, bishops, rooks, queens, kings;
    kf_internal_mask own, enemy;
    kf_internal_mask is_white; /* a flag */
} kf_internal_view;

KF_INTERNAL_INLINE kf_internal_mask kf_internal_any(kf_internal_mask mask) {
    return ~KF_DETAIL_IS_EMPTY(mask);
}

KF_INTERNAL_INLINE kf_internal_mask kf_internal_several(kf_internal_mask mask) {
    return kf_internal_any(mask & (mask - 1));
}

KF_INTERNAL_INLINE kf_internal_mask kf_detail_choose(kf_internal_mask flag, kf_internal_mask if_set,
                                                     kf_internal_mask otherwise) {
    return (flag & if_set) | (~flag & otherwise);
}

/* ---- Attacks, of a whole set of pieces at a time and with no tables ----------------------- */

#define KF_DETAIL_NOT_A UINT64_C(0xfefefefefefefefe)
#define KF_DETAIL_NOT_H UINT64_C(0x7f7f7f7f7f7f7f7f)

KF_INTERNAL_INLINE kf_internal_mask kf_detail_east(kf_internal_mask mask) {
    return (mask << 1) & KF_DETAIL_NOT_A;
}

KF_INTERNAL_INLINE kf_internal_mask kf_detail_west(kf_internal_mask mask) {
    return (mask >> 1) & KF_DETAIL_NOT_H;
}

KF_INTERNAL_INLINE kf_internal_mask kf_detail_pawn_attacks(kf_internal_mask pawns,
                                                           kf_internal_mask is_white) {
    const kf_internal_mask beside = kf_detail_east(pawns) | kf_detail_west(pawns);
    return kf_detail_choose(is_white, beside << 8, beside >> 8);
}

KF_INTERNAL_INLINE kf_internal_mask kf_detail_king_attacks(kf_internal_mask kings) {
    const kf_internal_mask beside = kf_detail_east(kings) | kf_detail_west(kings);
    return beside | (beside | kings) << 8 | (beside | kings) >> 8;
}

/* The squares that are attacked at least once, and at least twice. */
typedef struct {
    kf_internal_mask once, twice;
} kf_internal_cover;

KF_INTERNAL_INLINE void kf_detail_add(kf_internal_cover *cover, kf_internal_mask attacks) {
    cover->twice |= cover->once & attacks;
    cover->once |= attacks;
}

KF_INTERNAL_INLINE kf_internal_cover kf_internal_knight_cover(kf_internal_mask knights) {
    const kf_internal_mask east = kf_detail_east(knights), far_east = kf_detail_east(east);
    const kf_internal_mask west = kf_detail_west(knights), far_west = kf_detail_west(west);
    const kf_internal_mask near_once = east | west, near_twice = east & west;
    const kf_internal_mask far_once = far_east | far_west, far_twice = far_east & far_west;
    kf_internal_cover cover;
    cover.once = near_once << 16;
    cover.twice = near_twice << 16 | near_twice >> 16 | far_twice << 8 | far_twice >> 8;
    kf_detail_add(&cover, near_once >> 16);
    kf_detail_add(&cover, far_once << 8);
    kf_detail_add(&cover, far_once >> 8);
    return cover;
}

KF_INTERNAL_INLINE kf_internal_mask kf_detail_shift(kf_internal_mask mask, int step) {
    return step > 0 ? mask << step : mask >> -step;
}

/* The squares that `sliders` attack in one direction, by a Kogge-Stone fill. The runs of open
 * squares are always found upwards, so that a compiler shares them between opposite directions. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_ray(kf_internal_mask sliders, kf_internal_mask empty,
                                                  int step) {
    const int files = (step + 16) % 8, size = step > 0 ? step : -step, back = step > 0 ? 0 : size;
    const uint64_t unwrapped = !files ? UINT64_MAX : files == 1 ? KF_DETAIL_NOT_A : KF_DETAIL_NOT_H;
    const kf_internal_mask one = files ? empty & KF_DETAIL_NOT_A & KF_DETAIL_NOT_H : empty;
    const kf_internal_mask two = one & one << size, four = two & two << 2 * size;
    sliders |= one & kf_detail_shift(sliders, step);
    sliders |= two >> back & kf_detail_shift(sliders, 2 * step);
    sliders |= four >> 3 * back & kf_detail_shift(sliders, 4 * step);
    return kf_detail_shift(sliders, step) & unwrapped;
}

/* Expands to `DO(step, sliders)` for each direction, with the pieces of both sides that go so. */
#define KF_DETAIL_EACH_DIRECTION(DO, view)                                                         \
    DO(8, (view)->rooks | (view)->queens)                                                          \
    DO(-8, (view)->rooks | (view)->queens)                                                         \
    DO(1, (view)->rooks | (view)->queens)                                                          \
    DO(-1, (view)->rooks | (view)->queens)                                                         \
    DO(9, (view)->bishops | (view)->queens)                                                        \
    DO(-9, (view)->bishops | (view)->queens)                                                       \
    DO(7, (view)->bishops | (view)->queens)                                                        \
    DO(-7, (view)->bishops | (view)->queens)

KF_INTERNAL_INLINE kf_internal_mask kf_detail_enemy_pawn_attacks(const kf_internal_view *view) {
    return kf_detail_pawn_attacks(view->pawns & view->enemy, ~view->is_white);
}

/* The empty squares, with those of `lifted`. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_empty_squares(const kf_internal_view *view,
                                                            kf_internal_mask lifted) {
    return ~(view->own | view->enemy) | lifted;
}

/* Every square that the enemy attacks or defends. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_enemy_attacks(const kf_internal_view *view,
                                                            kf_internal_mask empty) {
    kf_internal_mask attacked = kf_detail_enemy_pawn_attacks(view) |
                                kf_internal_knight_cover(view->knights & view->enemy).once |
                                kf_detail_king_attacks(view->kings & view->enemy);
#define KF_DETAIL_ADD(step, sliders)                                                               \
    attacked |= kf_detail_ray(view->enemy & (sliders), empty, step);
    KF_DETAIL_EACH_DIRECTION(KF_DETAIL_ADD, view)
#undef KF_DETAIL_ADD
    return attacked;
}

/* The pawns, knights and kings, of both sides, that attack `square`. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_near_attackers(const kf_internal_view *view,
                                                             kf_internal_mask square) {
    return (kf_detail_pawn_attacks(square, view->is_white) & view->pawns & view->enemy) |
           (kf_detail_pawn_attacks(square, ~view->is_white) & view->pawns & view->own) |
           (kf_internal_knight_cover(square).once & view->knights) |
           (kf_detail_king_attacks(square) & view->kings);
}

typedef struct {
    kf_internal_mask attackers;
    kf_internal_mask lines; /* the attackers, and the squares between them and what they attack */
} kf_internal_assault;

/* The attacks on the side's king once `home` is empty; none unless the side has exactly one. */
KF_INTERNAL_INLINE kf_internal_assault kf_internal_check(const kf_internal_view *view,
                                                         kf_internal_mask home) {
    const kf_internal_mask kings = view->kings & view->own,
                           king = kings & ~kf_internal_several(kings);
    const kf_internal_mask empty = kf_detail_empty_squares(view, home);
    kf_internal_assault check;
    check.attackers = check.lines = view->enemy & kf_detail_near_attackers(view, king);
#define KF_DETAIL_ADD(step, sliders)                                                               \
    {                                                                                              \
        const kf_internal_mask ray = kf_detail_ray(king, empty, step);                             \
        check.attackers |= ray & view->enemy & (sliders);                                          \
        check.lines |= ray & kf_internal_any(ray & view->enemy & (sliders));                       \
    }
    KF_DETAIL_EACH_DIRECTION(KF_DETAIL_ADD, view)
#undef KF_DETAIL_ADD
    return check;
}

/* ---- The exchange on one square ----------------------------------------------------------- */

/* Narrows some pieces to the least, of equals the lowest, and returns its worth in pawns. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_pick_least(const kf_internal_view *view,
                                                         kf_internal_mask *pieces) {
    const kf_internal_mask kinds[] = {view->pawns, view->knights, view->bishops, view->rooks,
                                      view->queens};
    const uint64_t worths[] = {1, 3, 3, 5, 9, 100};
    kf_internal_mask least = *pieces, so_far = least & 0, worth = so_far + worths[0];
    for (int kind = 0; kind < 5; kind++) {
        so_far |= kinds[kind];
        const kf_internal_mask is_greater = KF_DETAIL_IS_EMPTY(*pieces & so_far);
        least &= so_far | is_greater;
        worth += is_greater & (worths[kind + 1] - worths[kind]);
    }
    *pieces = least & (0 - least);
    return worth;
}

/* The squares of `line`, a ray on an empty board, that lie behind any of `pieces`. */
KF_INTERNAL_INLINE kf_internal_mask kf_detail_behind(kf_internal_mask line, kf_internal_mask pieces,
                                                     int step) {
    pieces &= line;
    if (step > 0) return line & (pieces ^ (0 - pieces));
    for (int steps = 1; steps < 8; steps *= 2) pieces |= kf_detail_shift(pieces, steps * step);
    return line & kf_detail_shift(pieces, step);
}

/* The margins at which the knight comes off no better, and worse. */
enum { KF_INTERNAL_TRADED, KF_INTERNAL_LOST };

/* `square`, if the enemy can take the knight from `home` there and be `margin` pawns up in the end.
 * Each side in turn takes with its least piece, as long as that turns the outcome its way. */
KF_INTERNAL_INLINE kf_internal_mask kf_internal_exchange(const kf_internal_view *view,
                                                         kf_internal_mask home,
                                                         kf_internal_mask square, uint64_t margin) {
    kf_internal_mask lines[8], *line = lines, aimed = kf_detail_near_attackers(view, square);
#define KF_DETAIL_ADD(step, sliders)                                                               \
    *line = kf_detail_ray(square, square | ~square, step);                                         \
    aimed |= *line++ & (sliders);
    KF_DETAIL_EACH_DIRECTION(KF_DETAIL_ADD, view)
#undef KF_DETAIL_ADD
    kf_internal_mask pieces = ~kf_detail_empty_squares(view, home), victim = square & view->enemy;
    const kf_internal_mask taken = kf_detail_pick_least(view, &victim);
    /* What the piece on the square is worth, less what its taker needs to gain. */
    kf_internal_mask surplus = 3 - margin - (taken & kf_internal_any(victim));
    kf_internal_mask goes_on = KF_DETAIL_IS_EMPTY(surplus >> 63), is_gained = square & 0;
    for (kf_internal_mask side = view->enemy; KF_INTERNAL_IN_ANY_LANE(goes_on); side = ~side) {
        kf_internal_mask hidden = ~side;
        line = lines;
#define KF_DETAIL_ADD(step, sliders) hidden |= kf_detail_behind(*line++, pieces, step);
        KF_DETAIL_EACH_DIRECTION(KF_DETAIL_ADD, view)
#undef KF_DETAIL_ADD
        kf_internal_mask taker = aimed & pieces & ~hidden;
        goes_on &= kf_internal_any(taker);
        if (!KF_INTERNAL_IN_ANY_LANE(goes_on)) break;
        is_gained ^= goes_on;
        surplus = kf_detail_pick_least(view, &taker) - surplus - 1;
        /* A king that can be taken could not have taken, and there it ends. */
        goes_on &= KF_DETAIL_IS_EMPTY((victim & view->kings) | surplus >> 63);
        victim = taker;
        pieces ^= taker;
    }
    return square & is_gained;
}

/* ---- Where to ----------------------------------------------------------------------------- */

KF_INTERNAL_INLINE kf_internal_mask kf_internal_checks(const kf_internal_view *view) {
    return kf_internal_knight_cover(view->kings & view->enemy).once;
}

KF_INTERNAL_INLINE kf_internal_mask kf_internal_outposts(const kf_internal_view *view) {
    const uint64_t ranks = UINT64_C(0xffffff) << 16; /* Black's */
    const kf_internal_mask pawns = view->pawns & view->enemy;
    const kf_internal_mask beside = kf_detail_east(pawns) | kf_detail_west(pawns);
    /* Only the four ranks in front of a pawn can matter. They are filled from the lowest. */
    kf_internal_mask watched = kf_detail_choose(view->is_white, beside >> 32, beside << 8);
    watched |= watched << 8;
    watched |= watched << 16;
    return kf_detail_pawn_attacks(view->pawns & view->own, view->is_white) & ~watched &
           ((view->is_white & ranks << 8) | (~view->is_white & ranks));
}

KF_INTERNAL_INLINE kf_internal_mask kf_internal_forks(const kf_internal_view *view) {
    const kf_internal_mask defended = kf_detail_enemy_attacks(view, ~(view->own | view->enemy));
    const kf_internal_mask prizes =
        view->kings | view->queens | view->rooks | (view->bishops & ~defended);
    return kf_internal_knight_cover(prizes & view->enemy).twice;
}

KF_INTERNAL_INLINE int kf_internal_forks_must_win(kf_rules rules) {
    return rules.avoid == KF_AVOID_LOSING && rules.safe_end;
}

/* ---- Through what ------------------------------------------------------------------------- */

/* The squares that a rule closes, and those on which only playing the exchange out can tell. */
typedef struct {
    kf_internal_mask closed, doubtful;
} kf_internal_danger;

/* What counts of attackers and defenders say of a knight that lands on each square. Elsewhere it is
 * not attacked, or only by one piece that can be taken back. */
typedef struct {
    kf_internal_mask by_pawn;     /* a pawn can take it */
    kf_internal_mask hanging;     /* it is taken for nothing */
    kf_internal_mask outnumbered; /* it and its one defender, a piece, go for a rook at most */
    kf_internal_mask unclear;     /* the counts do not tell whether a capture pays */
} kf_internal_counts;

KF_INTERNAL_INLINE kf_internal_counts kf_internal_count_attacks(const kf_internal_view *view,
                                                                kf_internal_mask home) {
    const kf_internal_mask empty = kf_detail_empty_squares(view, home), own = view->own & ~home;
    const kf_internal_mask enemy_kings = view->kings & view->enemy;
    const kf_internal_mask by_pawn = kf_detail_enemy_pawn_attacks(view);
    const kf_internal_mask by_king = kf_detail_king_attacks(enemy_kings);
    const kf_internal_mask by_own_pawn = kf_detail_pawn_attacks(view->pawns & own, view->is_white);
    kf_internal_cover attacked = kf_internal_knight_cover(view->knights & view->enemy);
    kf_internal_cover defended = kf_internal_knight_cover(view->knights & own); /* at most */
    kf_internal_mask hidden = home & 0; /* attacked or defended from behind another piece */
    kf_internal_mask backed = hidden;   /* defended by a slider, once the enemy has taken */
    kf_internal_counts counts;

    kf_detail_add(&attacked, by_king);
    kf_detail_add(&defended, kf_detail_king_attacks(view->kings & own));
#define KF_DETAIL_ADD(step, sliders)                                                               \
    {                                                                                              \
        const kf_internal_mask ray = kf_detail_ray(view->enemy & (sliders), empty, step);          \
        const kf_internal_mask own_ray = kf_detail_ray(own & (sliders), empty | (sliders), step);  \
        const kf_internal_mask beyond =                                                            \
            kf_detail_ray((ray | (own_ray & own)) & (sliders), empty | (sliders), step);           \
        kf_detail_add(&attacked, ray);                                                             \
        kf_detail_add(&defended, own_ray);                                                         \
        defended.twice |= own_ray & beyond;                                                        \
        backed |= own_ray;                                                                         \
        hidden |= beyond | kf_detail_shift(ray & (view->pawns | view->kings), step);               \
    }
    KF_DETAIL_EACH_DIRECTION(KF_DETAIL_ADD, view)
#undef KF_DETAIL_ADD
    defended.once |= by_own_pawn;
    /* Beside a king in check, or beside several kings, these counts can be short. */
    const kf_internal_mask unclear =
        (defended.once & (attacked.twice | hidden)) |
        (by_king & (kf_internal_any(backed & enemy_kings) | kf_internal_several(enemy_kings)));
    /* Nor do they count a slider that defends from behind an enemy pawn. */
    defended.once |= kf_detail_pawn_attacks(backed & view->pawns & view->enemy, ~view->is_white);

    counts.by_pawn = by_pawn;
    counts.hanging = (by_pawn | attacked.once) & ~defended.once & ~unclear;
    counts.outnumbered = attacked.twice & ~(defended.twice | by_own_pawn | by_king |
                                            kf_internal_several(view->queens & view->enemy));
    counts.unclear = (by_pawn | (attacked.once & unclear)) & ~counts.hanging & ~home;
    return counts;
}

/* KF_AVOID_LOSING. A knight that has taken its own worth cannot come off worse. */
KF_INTERNAL_INLINE kf_internal_danger kf_internal_losses(const kf_internal_view *view,
                                                         kf_internal_mask home,
                                                         kf_internal_counts counts) {
    const kf_internal_mask empty = kf_detail_empty_squares(view, home);
    const kf_internal_mask at_stake = empty | (view->pawns & view->enemy);
    const kf_internal_mask closed =
        (at_stake & (counts.by_pawn | counts.hanging)) | (empty & counts.outnumbered);
    const kf_internal_danger danger = {closed, at_stake & counts.unclear & ~closed};
    return danger;
}

/* Some of what KF_AVOID_ATTACKED or KF_AVOID_LOSING closes to all the side's knights at once. For
 * the latter: where a pawn attacks, and where the side has no defender, even through its knights
 * and the enemy's pieces. */
KF_INTERNAL_INLINE kf_internal_mask kf_internal_sure_danger(const kf_internal_view *view,
                                                            int avoid) {
    const kf_internal_mask empty = ~(view->own | view->enemy), knights = view->knights & view->own;
    const kf_internal_mask attacked = kf_detail_enemy_attacks(view, empty);
    if (avoid == KF_AVOID_ATTACKED) return attacked;
    kf_internal_view turned = *view;
    turned.enemy = view->own, turned.is_white = ~view->is_white;
    turned.knights = knights & kf_internal_several(knights); /* none defends itself */
    const kf_internal_mask hanging =
        attacked & ~kf_detail_enemy_attacks(&turned, ~view->own | knights);
    return (empty | view->pawns) & (kf_detail_enemy_pawn_attacks(view) | hanging);
}

/* What more is closed to a fork that must win something. The enemy comes out level if a minor piece
 * takes a knight that took nothing, or if a knight that took a minor piece is taken for nothing. */
KF_INTERNAL_INLINE kf_internal_danger kf_internal_level_trades(const kf_internal_view *view,
                                                               kf_internal_mask home,
                                                               kf_internal_counts counts) {
    const kf_internal_mask empty = kf_detail_empty_squares(view, home);
    const kf_internal_mask knights = view->knights & view->enemy;
    const kf_internal_mask bishops = view->bishops & view->enemy;
    const kf_internal_mask by_minor =
        kf_internal_knight_cover(knights).once | kf_detail_ray(bishops, empty, 9) |
        kf_detail_ray(bishops, empty, -9) | kf_detail_ray(bishops, empty, 7) |
        kf_detail_ray(bishops, empty, -7);
    const kf_internal_danger danger = {(empty & by_minor & ~home) |
                                           ((knights | bishops) & counts.hanging),
                                       (knights | bishops) & counts.unclear};
    return danger;
}

KF_INTERNAL_INLINE kf_internal_danger kf_internal_danger_of(const kf_internal_view *view,
                                                            kf_internal_mask home, int avoid) {
    kf_internal_danger danger;
    if (avoid == KF_AVOID_LOSING)
        return kf_internal_losses(view, home, kf_internal_count_attacks(view, home));
    danger.closed = danger.doubtful = home & 0;
    if (avoid == KF_AVOID_PAWNS) danger.closed = kf_detail_enemy_pawn_attacks(view);
    if (avoid == KF_AVOID_ATTACKED)
        danger.closed = kf_detail_enemy_attacks(view, kf_detail_empty_squares(view, home));
    return danger;
}

typedef struct {
    kf_internal_mask blocked, landings;
} kf_internal_terrain;

/* The terrain of the knight on `home`, as the pieces alone make it. */
KF_INTERNAL_INLINE kf_internal_terrain kf_internal_terrain_of(const kf_internal_view *view,
                                                              kf_internal_mask home,
                                                              kf_rules rules) {
    const kf_internal_mask empty = kf_detail_empty_squares(view, home);
    const kf_internal_terrain terrain = {
        ~empty, rules.capture ? empty | (view->enemy & ~view->kings) : empty};
    return terrain;
}

/* The same, less the squares that `avoid` closes. */
KF_INTERNAL_INLINE kf_internal_terrain kf_internal_close(kf_internal_terrain terrain,
                                                         kf_internal_mask home,
                                                         kf_internal_mask closed, kf_rules rules) {
    terrain.blocked |= closed & ~home;
    if (rules.safe_end) terrain.landings &= ~closed | home;
    return terrain;
}

/* The same under `legal`: if the king is attacked, the one move must block or take. */
KF_INTERNAL_INLINE kf_internal_terrain kf_internal_guard_king(kf_internal_terrain terrain,
                                                              kf_internal_mask home,
                                                              kf_internal_assault check) {
    const kf_internal_mask in_check = kf_internal_any(check.attackers);
    terrain.blocked |= in_check & ~home;
    terrain.landings &= ~in_check | (check.lines & ~kf_internal_several(check.attackers)) | home;
    return terrain;
}

#ifndef KF_INTERNAL_LANES

/* ---- The interface, for one board --------------------------------------------------------- */

/* Those of `squares` on which the enemy gains `margin`. */
static inline uint64_t kf_detail_exchanges(const kf_internal_view *view, uint64_t home,
                                           uint64_t squares, uint64_t margin) {
    uint64_t found = 0;
    for (; squares; squares &= squares - 1)
        found |= kf_internal_exchange(view, home, squares & (0 - squares), margin);
    return found;
}

static inline kf_internal_view kf_detail_view(const kf_position *position, int white) {
    const uint64_t occupied = position->pawns | position->knights | position->bishops |
                              position->rooks | position->queens | position->kings;
    const uint64_t is_white = UINT64_C(0) - (white != 0);
    const uint64_t own = occupied & ~(position->white ^ is_white);
    const kf_internal_view view = {position->pawns,
                                   position->knights,
                                   position->bishops,
                                   position->rooks,
                                   position->queens,
                                   position->kings,
                                   own,
                                   occupied ^ own,
                                   is_white};
    return view;
}

/* Every rule but `legal`. */
KF_INTERNAL_INLINE kf_internal_terrain kf_detail_terrain(const kf_internal_view *view,
                                                         uint64_t home, kf_rules rules) {
    const kf_internal_danger danger = kf_internal_danger_of(view, home, rules.avoid);
    const uint64_t closed =
        danger.closed | kf_detail_exchanges(view, home, danger.doubtful, KF_INTERNAL_LOST);
    return kf_internal_close(kf_internal_terrain_of(view, home, rules), home, closed, rules);
}

static inline kf_terrain kf_knight_terrain(const kf_position *position, int knight,
                                           kf_rules rules) {
    const uint64_t home = kf_internal_bit(knight);
    const kf_internal_view view = kf_detail_view(position, (position->white & home) != 0);
    const kf_internal_terrain loose = kf_detail_terrain(&view, home, rules);
    const kf_internal_terrain found =
        rules.legal ? kf_internal_guard_king(loose, home, kf_internal_check(&view, home)) : loose;
    const kf_terrain terrain = {found.blocked, found.landings};
    return terrain;
}

static inline int kf_detail_route(uint64_t home, uint64_t targets, kf_internal_terrain terrain) {
    const uint64_t ends = targets & terrain.landings;
    return ends ? kf_mask_distance(home, ends, terrain.blocked & ~ends) : KF_UNREACHABLE;
}

static inline int kf_position_distance(const kf_position *position, int knight, uint64_t targets,
                                       kf_rules rules) {
    const uint64_t home = kf_internal_bit(knight);
    const kf_internal_view view = kf_detail_view(position, (position->white & home) != 0);
    const kf_internal_terrain loose = kf_detail_terrain(&view, home, rules);
    const int distance = kf_detail_route(home, targets, loose);
    /* Looking at the king costs as much as the search, and can only take a route away. */
    if (distance <= 0 || !rules.legal) return distance;
    const kf_internal_terrain strict =
        kf_internal_guard_king(loose, home, kf_internal_check(&view, home));
    const int is_same = strict.blocked == loose.blocked && strict.landings == loose.landings;
    return is_same ? distance : kf_detail_route(home, targets, strict);
}

static inline uint64_t kf_knight_forks(const kf_position *position, int knight, kf_rules rules) {
    const uint64_t home = kf_internal_bit(knight);
    const kf_internal_view view = kf_detail_view(position, (position->white & home) != 0);
    const uint64_t forks = kf_internal_forks(&view);
    if (!kf_internal_forks_must_win(rules)) return forks;
    const uint64_t landings = forks & ~(view.own | view.kings);
    return forks & ~kf_detail_exchanges(&view, home, landings, KF_INTERNAL_TRADED);
}

static inline uint64_t kf_check_squares(const kf_position *position, int white) {
    const kf_internal_view view = kf_detail_view(position, white);
    return kf_internal_checks(&view);
}

static inline uint64_t kf_outpost_squares(const kf_position *position, int white) {
    const kf_internal_view view = kf_detail_view(position, white);
    return kf_internal_outposts(&view);
}

static inline uint64_t kf_fork_squares(const kf_position *position, int white) {
    const kf_internal_view view = kf_detail_view(position, white);
    return kf_internal_forks(&view);
}

#endif /* KF_INTERNAL_LANES */
#endif /* KF_KNIGHTFAST_POSITION_H */
