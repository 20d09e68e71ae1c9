/* Breadth-first search, a tile at a time. A level touches only the tiles that hold its squares, so
 * the time is linear in the squares however the route winds.
 *
 * No leaper can return in an odd number of moves, so odd and even levels never share a square. The
 * knight's odd levels have tiles of their own, shifted by half a tile each way: then its moves
 * from one tile land on four, not nine. */
#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"

enum { HALF = 4, THIN = 4, THIN_RUN = 256, TILES_BETWEEN_PAUSES = 1 << 16 };

typedef struct {
    uint64_t unseen, arriving;
} tile;

/* The squares of a level that lie on one tile. */
typedef struct {
    uint64_t squares;
    tile *on;
    uint32_t place, column; /* the tile's first square in the map; its column, for `spread_move` */
} patch;

/* A level in the making: the tiles on which squares are arriving, out of `count`. */
typedef struct {
    tile *tiles, **listed;
    size_t count, size;
} arrivals;

struct kf_grid_search {
    const kf_grid *grid;
    const uint64_t *open;
    kf_point start;
    uint32_t columns;
    size_t count;
    size_t odd;        /* where the shifted tiles begin, or 0 if this is not the knight */
    size_t low, high;  /* only the tiles with numbers between these have been set up */
    ptrdiff_t over[2]; /* from an even or odd tile to the first on which its knights land */
    tile *tiles, **listed;
    uint64_t *phases; /* without a map: bit 1 of each square's distance */
    kf_grid_numbers map;
    uint32_t map_offsets[64]; /* of a tile's squares from its first */
    uint64_t jumps[4][64];    /* with a map: the knight_landings of each square */
    patch *level;
    size_t level_size, work; /* the latter in tiles, since the last pause */
    int32_t moves;
};

/* A margin of closed squares makes room for the shift, and stops what wraps round a row's end. */
static uint32_t tiles_along(int64_t side) { return (uint32_t)((side + HALF + 7) / 8); }

size_t kf_grid_tile_count(const kf_grid *grid) {
    return (size_t)tiles_along(grid->width) * tiles_along(grid->height);
}

static inline uint64_t first_files(int count) {
    return UINT64_C(0x0101010101010101) * ((1u << count) - 1);
}

/* Eight squares from a place in the map, as the rank of a tile. */
static inline uint64_t open_rank(const uint8_t *bits, size_t place, size_t y) {
    return (uint64_t)(uint8_t)~((bits[place / 8] | bits[place / 8 + 1] << 8) >> place % 8)
           << y % 8 * 8;
}

void kf_grid_open_tiles(const kf_grid *grid, const char *blocked, uint64_t *restrict open) {
    const size_t width = (size_t)grid->width, columns = tiles_along(grid->width);
    const size_t last = (width - 1) / 8, height = (size_t)grid->height;
    const uint8_t *const bits = (const uint8_t *)blocked;
    memset(open, 0, kf_grid_tile_count(grid) * sizeof *open);
    for (size_t low = 0; low < height; low += 8, open += columns) {
        const size_t ranks = height - low < 8 ? height - low : 8;
        for (size_t y = 0; last && y < ranks; y++)
            for (size_t x = 0; x < last; x++) open[x] |= open_rank(bits + x, (low + y) * width, y);
        uint64_t edge = 0;
        for (size_t y = 0; y < ranks; y++) edge |= open_rank(bits + last, (low + y) * width, y);
        open[last] = edge & first_files((int)(width - 8 * last));
    }
}

/* Of squares that go 0 to 7 files right, those that stay on their tile, and the others. */
static inline uint64_t stay(uint64_t squares, int files) {
    return (squares & first_files(8 - files)) << files;
}
static inline uint64_t spill(uint64_t squares, int files) {
    return (squares & ~first_files(8 - files)) >> (8 - files);
}

/* Lets some squares into the next level, and lists their tile if they are its first. That cannot
 * be predicted, so there is no branch on it. A negative number has wrapped round, and is refused.
 */
static inline void land(arrivals *next, uint64_t number, uint64_t squares) {
    if (number >= next->count) return;
    tile *const onto = &next->tiles[number];
    const uint64_t before = onto->arriving, after = before | (squares & onto->unseen);
    onto->arriving = after;
    next->listed[next->size] = onto;
    next->size = next->size + (before == 0) - (after == 0);
}

/* Any one move carries a tile's squares onto four tiles at most. */
static arrivals spread_move(const kf_grid_search *search, kf_point move, arrivals next) {
    const int right = (int)(move.x & 7), up = (int)(move.y & 7);
    const uint64_t columns = search->columns, rows = (uint64_t)((move.y - up) / 8);
    const patch *const last = search->level + search->level_size;
    for (const patch *from = search->level; from < last; from++) {
        const uint64_t parts[2] = {stay(from->squares, right), spill(from->squares, right)};
        const uint64_t first = (uint64_t)(from->on - next.tiles - from->column) + rows * columns;
        for (int part = 0; part < 2; part++) {
            const uint64_t column = (uint64_t)(from->column + (move.x - right) / 8 + part);
            if (column >= columns) continue;
            land(&next, first + column, parts[part] << 8 * up);
            if (up) land(&next, first + columns + column, parts[part] >> 8 * (8 - up));
        }
    }
    return next;
}

/* The knight's eight moves at once, onto two tiles and the two above them. With the shift, it goes
 * 3 or 5 one way and 2 or 6 the other. */
static inline void knight_landings(uint64_t all, uint64_t landings[4]) {
    const uint64_t ones[2] = {stay(all, 3) | stay(all, 5), spill(all, 3) | spill(all, 5)};
    const uint64_t twos[2] = {stay(all, 2) | stay(all, 6), spill(all, 2) | spill(all, 6)};
    for (int part = 0; part < 2; part++) {
        const uint64_t one = ones[part], two = twos[part];
        landings[part] = one << 16 | one << 48 | two << 24 | two << 40;
        landings[part + 2] = one >> 48 | one >> 16 | two >> 40 | two >> 24;
    }
}

static arrivals spread_knight(const kf_grid_search *search, arrivals next) {
    const uint64_t columns = search->columns;
    const ptrdiff_t over = search->over[search->moves & 1];
    const patch *const last = search->level + search->level_size;
    for (const patch *from = search->level; from < last; from++) {
        const uint64_t first = (uint64_t)(from->on + over - next.tiles);
        uint64_t landings[4];
        knight_landings(from->squares, landings);
        for (unsigned part = 0; part < 4; part++)
            land(&next, first + part % 2 + part / 2 * columns, landings[part]);
    }
    return next;
}

static inline void write_patch(const kf_grid_search *search, kf_grid_numbers map, patch each) {
    const uint32_t *const offsets = search->map_offsets, moves = (uint32_t)search->moves;
    for (uint64_t rest = each.squares; rest; rest &= rest - 1)
        kf_grid_store(map, each.place + offsets[kf_internal_lowest(rest)], moves);
}

/* Makes the arriving squares the level, and records their distance. */
static void settle(kf_grid_search *search, arrivals next) {
    const uint32_t width = (uint32_t)search->grid->width, columns = search->columns;
    const kf_grid_numbers map = search->map;
    const uint32_t shift = search->odd && search->moves & 1 ? HALF * (width + 1) : 0;
    for (size_t index = 0; index < next.size; index++) {
        tile *const each = next.listed[index];
        const uint32_t number = (uint32_t)(each - next.tiles), column = number % columns;
        const uint32_t place = 8 * (number / columns * width + column) - shift;
        const uint64_t squares = each->arriving;
        search->level[index] = (patch){squares, each, place, column};
        *each = (tile){each->unseen & ~squares, 0};
        if (map.data) write_patch(search, map, search->level[index]);
        if (!map.data && search->moves & 2) search->phases[each - search->tiles] |= squares;
    }
    search->level_size = next.size;
}

static uint64_t shifted_right(const uint64_t *open, size_t number) {
    return stay(open[number], HALF) | (number ? spill(open[number - 1], HALF) : 0);
}

static void set_up(kf_grid_search *search, size_t number) {
    const size_t columns = search->columns;
    search->tiles[number] = (tile){search->open[number], 0};
    if (search->odd) {
        const uint64_t below = number < columns ? 0 : shifted_right(search->open, number - columns);
        search->tiles[search->odd + number] =
            (tile){shifted_right(search->open, number) << 8 * HALF | below >> 8 * HALF, 0};
    }
    if (!search->map.data) search->phases[number] = search->phases[search->odd + number] = 0;
}

/* Tiles are set up as the search comes near, so that a short one is quick on any board. */
static void set_up_near(kf_grid_search *search, uint64_t moves) {
    const uint64_t span = moves * tiles_along(-search->grid->moves[0].y) * (search->columns + 1);
    for (uint64_t more = span; more && search->low; more--) set_up(search, --search->low);
    for (uint64_t more = span; more && search->high < search->count; more--)
        set_up(search, search->high++);
}

static void step(kf_grid_search *search) {
    set_up_near(search, 1);
    tile *const tiles = search->tiles + (search->moves & 1 ? 0 : search->odd);
    arrivals next = {tiles, search->listed, search->count, 0};
    if (search->odd)
        next = spread_knight(search, next);
    else
        for (int move = 0; move < search->grid->move_count; move++)
            next = spread_move(search, search->grid->moves[move], next);
    search->moves++;
    settle(search, next);
}

/* Lets some squares into the level that runs from `each` to `end`, and returns its new end. */
static inline patch *join(patch *each, patch *end, uint64_t squares, tile *on, uint32_t place) {
    squares &= on->unseen;
    if (!squares) return end;
    on->unseen ^= squares;
    for (; each < end; each++)
        if (each->on == on) return each->squares |= squares, end;
    *end = (patch){squares, on, place, 0};
    return end + 1;
}

/* Maps the knight's levels while they lie on few tiles, as in a corridor. There a tile has so few
 * squares that they are best moved one by one, and branches are well predicted. */
static void map_thin_levels(kf_grid_search *search) {
    const uint32_t columns = search->columns, width = (uint32_t)search->grid->width;
    const kf_grid_numbers map = search->map;
    patch lists[2][4 * THIN], *level = search->level, *last = level + search->level_size;
    uint32_t moves = (uint32_t)search->moves;
    set_up_near(search, THIN_RUN);
    for (const uint32_t stop = moves + THIN_RUN; moves < stop; moves++) {
        if (last == level || last > level + THIN) break;
        patch *const next = moves & 1 ? lists[1] : lists[0], *end = next;
        do {
            tile *const on = level->on + search->over[moves & 1];
            const uint32_t first = level->place, place = first - HALF * (width + 1);
            uint64_t landings[4] = {0}, rest = level->squares;
            do {
                const size_t square = (size_t)(unsigned)kf_internal_lowest(rest);
                kf_grid_store(map, first + search->map_offsets[square], moves);
                for (int part = 0; part < 4; part++) landings[part] |= search->jumps[part][square];
            } while (rest &= rest - 1);
            end = join(next, end, landings[0], on, place);
            end = join(next, end, landings[1], on + 1, place + 8);
            end = join(next, end, landings[2], on + columns, place + 8 * width);
            end = join(next, end, landings[3], on + columns + 1, place + 8 * width + 8);
        } while (++level < last);
        level = next, last = end;
    }
    search->moves = (int32_t)moves;
    search->level_size = (size_t)(last - level);
    memcpy(search->level, level, search->level_size * sizeof(patch));
    while (level < last) write_patch(search, map, *level++);
}

static size_t tile_of(const kf_grid_search *search, kf_point square) {
    return (size_t)((square.y >> 3) * search->columns + (square.x >> 3));
}

static uint64_t bit_of(kf_point square) {
    return kf_internal_bit((int)((square.y & 7) * 8 + (square.x & 7)));
}

kf_grid_search *kf_grid_begin(const kf_grid *grid, const uint64_t *open, kf_point start,
                              kf_grid_numbers map) {
    const size_t count = kf_grid_tile_count(grid);
    const size_t odd = grid->moves[0].x == -1 && grid->moves[0].y == -2 ? count : 0;
    const size_t margin = odd ? tiles_along(grid->width) + 1 : 0; /* closed tiles at either end */
    /* Most of this is never touched. The list has room for `land` to write one ahead. */
    kf_grid_search *const search = malloc(sizeof *search + 2 * margin * sizeof(tile) +
                                          (count + odd) * (sizeof(tile) + sizeof(uint64_t)) +
                                          count * sizeof(patch) + (count + 1) * sizeof(tile *));
    if (!search) return NULL;
    *search = (kf_grid_search){
        .grid = grid, .open = open, .start = start, .count = count, .odd = odd, .map = map};
    search->columns = tiles_along(grid->width);
    search->over[0] = (ptrdiff_t)odd, search->over[1] = -(ptrdiff_t)(odd + margin);
    search->tiles = (tile *)memset(search + 1, 0, margin * sizeof(tile)) + margin;
    tile *const after = memset(search->tiles + count + odd, 0, margin * sizeof(tile));
    search->phases = (uint64_t *)(after + margin);
    search->level = (patch *)(search->phases + count + odd);
    search->listed = (tile **)(search->level + count);
    for (uint32_t square = 0; square < 64; square++)
        search->map_offsets[square] = square / 8 * (uint32_t)grid->width + square % 8;
    for (int square = 0; map.data && square < 64; square++) {
        uint64_t landings[4];
        knight_landings(kf_internal_bit(square), landings);
        for (int part = 0; part < 4; part++) search->jumps[part][square] = landings[part];
    }

    search->low = search->high = tile_of(search, start);
    set_up(search, search->high++);
    search->listed[0] = &search->tiles[search->low];
    search->listed[0]->arriving = bit_of(start);
    settle(search, (arrivals){search->tiles, search->listed, count, 1});
    return search;
}

static int is_open(const kf_grid_search *search, kf_point square) {
    return (search->open[tile_of(search, square)] & bit_of(square)) != 0;
}

/* Returns -1 if the search has not reached a square, and otherwise its phase, or 0 with a map. */
static int phase_of(const kf_grid_search *search, kf_point square) {
    const kf_point start = search->start;
    const int is_shifted = search->odd && (square.x ^ square.y ^ start.x ^ start.y) & 1;
    const kf_point place = {square.x + is_shifted * HALF, square.y + is_shifted * HALF};
    const size_t number = tile_of(search, place), index = number + (is_shifted ? search->odd : 0);
    if (square.x == start.x && square.y == start.y) return 0;
    if (number < search->low || number >= search->high || !is_open(search, square) ||
        search->tiles[index].unseen & bit_of(place))
        return -1;
    return !search->map.data && search->phases[index] & bit_of(place);
}

int kf_grid_is_nearer(const kf_grid_search *search, kf_point neighbour, int64_t moves) {
    return phase_of(search, neighbour) == (moves >> 1 & 1); /* the others are `moves` + 2 away */
}

int32_t kf_grid_advance(kf_grid_search *search, const kf_point *end) {
    while (!end || phase_of(search, *end) < 0) {
        if (!search->level_size || (end && !is_open(search, *end))) return KF_UNREACHABLE;
        if (search->work > TILES_BETWEEN_PAUSES) {
            search->work = 0;
            return KF_GRID_UNFINISHED;
        }
        const int is_thin = !end && search->odd && search->level_size <= THIN;
        search->work += is_thin ? THIN_RUN : search->level_size;
        (is_thin ? map_thin_levels : step)(search);
    }
    const int32_t *const map = search->map.data;
    return map ? map[end->y * search->grid->width + end->x] : search->moves;
}

/* A route may begin on a blocked square but not end on one, so the two ways can differ. */
int32_t kf_grid_advance_back(kf_grid_search *search, const kf_point *square) {
    const kf_grid *const grid = search->grid;
    if (square->x == search->start.x && square->y == search->start.y) return 0;
    if (!is_open(search, search->start)) return KF_UNREACHABLE;
    if (is_open(search, *square)) return kf_grid_advance(search, square);
    int32_t least = KF_UNREACHABLE;
    for (const kf_point *move = grid->moves; move < grid->moves + grid->move_count; move++) {
        const kf_point next = {square->x + move->x, square->y + move->y};
        const int32_t rest = kf_grid_holds(grid, next) ? kf_grid_advance(search, &next) : -1;
        if (rest == KF_GRID_UNFINISHED) return rest;
        if (rest >= 0 && (least < 0 || rest < least)) least = rest + 1;
    }
    return least;
}
