/* Breadth-first search, a tile at a time. A level touches only the tiles that hold its squares, so
 * the time is linear in the squares however the route winds. */
#include <stdlib.h>

#include "grid/grid.h"

#define FILE_A UINT64_C(0x0101010101010101)

enum { TILES_BETWEEN_PAUSES = 1 << 16 };

typedef struct {
    uint64_t unseen, arriving;
} tile;

/* The squares of a level that lie on one tile. */
typedef struct {
    uint64_t squares;
    uint32_t column, row;
} patch;

struct kf_grid_search {
    const kf_grid *grid;
    const uint64_t *open;
    kf_point start;
    uint32_t columns, rows;
    tile *tiles;
    size_t low, high; /* only the tiles between these numbers have been set up */
    size_t span;      /* the most by which a move changes a tile's number */
    int32_t *map;
    size_t map_offsets[64]; /* of a tile's squares from its first */
    uint64_t *phases;       /* without a map: bit 1 of each square's distance */
    patch *level;
    tile **next; /* the tiles on which squares are arriving */
    size_t level_size;
    int32_t moves;
};

static uint32_t tiles_along(int64_t side) { return (uint32_t)((side + 7) / 8); }

/* The first `count` files of a tile, 0 to 8. */
static inline uint64_t first_files(int count) { return FILE_A * ((1u << count) - 1); }

void kf_grid_open_tiles(const kf_grid *grid, const uint8_t *blocked, uint64_t *open) {
    const uint32_t columns = tiles_along(grid->width);
    for (int64_t bottom = 0; bottom < grid->height; bottom += 8, open += columns) {
        const int ranks = grid->height - bottom < 8 ? (int)(grid->height - bottom) : 8;
        for (uint32_t column = 0; column < columns; column++)
            open[column] = UINT64_MAX >> 8 * (8 - ranks);
        open[columns - 1] &= first_files((int)((grid->width - 1) % 8 + 1));
        for (int rank = 0; blocked && rank < ranks; rank++, blocked += columns)
            for (uint32_t column = 0; column < columns; column++)
                open[column] &= ~((uint64_t)blocked[column] << 8 * rank);
    }
}

/* Lets some squares of a tile into the next level, and lists the tile if they are its first.
 * That cannot be predicted, so there is no branch on it. Returns the list's new size. */
static inline size_t land(tile *onto, uint64_t squares, tile **list, size_t size) {
    const uint64_t before = onto->arriving, after = before | (squares & onto->unseen);
    onto->arriving = after;
    list[size] = onto;
    return size + (before == 0) - (after == 0);
}

/* Any move carries a tile's squares onto four tiles at most. */
static size_t spread_move(const kf_grid_search *search, kf_point move, size_t size) {
    const int right = (int)(move.x & 7), up = (int)(move.y & 7);
    const uint64_t staying = first_files(8 - right), columns = search->columns, rows = search->rows;
    for (const patch *from = search->level; from < search->level + search->level_size; from++) {
        const uint64_t parts[2] = {(from->squares & staying) << right,
                                   (from->squares & ~staying) >> (8 - right)};
        const uint64_t row = (uint64_t)(from->row + (move.y - up) / 8);
        for (int part = 0; part < 2; part++) {
            const uint64_t column = (uint64_t)(from->column + (move.x - right) / 8 + part);
            if (column < columns && row < rows)
                size = land(&search->tiles[row * columns + column], parts[part] << 8 * up,
                            search->next, size);
            if (column < columns && row + 1 < rows && up)
                size = land(&search->tiles[(row + 1) * columns + column],
                            parts[part] >> 8 * (8 - up), search->next, size);
        }
    }
    return size;
}

/* The knight's squares that have gone one file or two, onto a tile, go on up and down. The tiles
 * there are `below` and `above` away, or these are 0 at the board's edge. */
static inline size_t climb(tile *onto, size_t below, size_t above, uint64_t one, uint64_t two,
                           tile **list, size_t size) {
    if (below) size = land(onto - below, one << 48 | two << 56, list, size);
    if (above) size = land(onto + above, one >> 48 | two >> 56, list, size);
    return land(onto, one << 16 | one >> 16 | two << 8 | two >> 8, list, size);
}

/* The knight's eight moves at once: 9 landings for each tile, where spread_move would make 32. */
static size_t spread_knight(const kf_grid_search *search) {
    const uint32_t columns = search->columns;
    const patch *const last = search->level + search->level_size;
    tile **const list = search->next;
    size_t size = 0;
    for (const patch *from = search->level; from < last; from++) {
        tile *const here = &search->tiles[from->row * columns + from->column];
        const size_t below = from->row ? columns : 0;
        const size_t above = from->row + 1 < search->rows ? columns : 0;
        const uint64_t all = from->squares;
        const uint64_t a = all & first_files(1), h = all & ~first_files(7);
        const uint64_t ab = all & first_files(2), gh = all & ~first_files(6);
        if (from->column) size = climb(here - 1, below, above, a << 7, ab << 6, list, size);
        if (from->column + 1 < columns)
            size = climb(here + 1, below, above, h >> 7, gh >> 6, list, size);
        size = climb(here, below, above, (all ^ a) >> 1 | (all ^ h) << 1,
                     (all ^ ab) >> 2 | (all ^ gh) << 2, list, size);
    }
    return size;
}

/* Makes the squares that are arriving on the listed tiles the level. */
static void settle(kf_grid_search *search, size_t size) {
    for (size_t index = 0; index < size; index++) {
        tile *const each = search->next[index];
        const uint32_t number = (uint32_t)(each - search->tiles);
        const uint64_t squares = each->arriving;
        search->level[index] = (patch){squares, number % search->columns, number / search->columns};
        *each = (tile){each->unseen & ~squares, 0};
        if (!search->map && search->moves & 2) search->phases[number] |= squares;
    }
    search->level_size = size;
}

static void write_level(const kf_grid_search *search) {
    const size_t width = (size_t)search->grid->width;
    const int32_t moves = search->moves;
    for (const patch *each = search->level; each < search->level + search->level_size; each++) {
        int32_t *const corner = search->map + 8 * (each->row * width + each->column);
        for (uint64_t rest = each->squares; rest; rest &= rest - 1)
            corner[search->map_offsets[kf_internal_lowest(rest)]] = moves;
    }
}

static void set_up(kf_grid_search *search, size_t number) {
    search->tiles[number] = (tile){search->open[number], 0};
    if (!search->map) search->phases[number] = 0;
}

static void step(kf_grid_search *search) {
    /* Tiles are set up as the search comes near, so that a short one is quick on any board. */
    const size_t count = (size_t)search->columns * search->rows;
    for (size_t more = search->span; more && search->low; more--) set_up(search, --search->low);
    for (size_t more = search->span; more && search->high < count; more--)
        set_up(search, search->high++);

    const kf_grid *const grid = search->grid;
    size_t size = 0;
    if (grid->moves[0].x == -1 && grid->moves[0].y == -2)
        size = spread_knight(search);
    else
        for (int move = 0; move < grid->move_count; move++)
            size = spread_move(search, grid->moves[move], size);
    search->moves++;
    settle(search, size);
    if (search->map) write_level(search);
}

static size_t tile_of(const kf_grid_search *search, kf_point square) {
    return (size_t)((square.y >> 3) * search->columns + (square.x >> 3));
}

static uint64_t bit_of(kf_point square) {
    return kf_internal_bit((int)((square.y & 7) * 8 + (square.x & 7)));
}

kf_grid_search *kf_grid_begin(const kf_grid *grid, const uint64_t *open, kf_point start,
                              int32_t *map) {
    const uint32_t columns = tiles_along(grid->width), rows = tiles_along(grid->height);
    const size_t count = (size_t)columns * rows;
    const uint64_t span = (uint64_t)tiles_along(-grid->moves[0].y) * (columns + 1);
    const uint64_t per_tile = sizeof(tile) + sizeof(uint64_t) + sizeof(patch) + sizeof(tile *);
    const uint64_t bytes =
        sizeof(kf_grid_search) + (count + 1) * per_tile; /* `land` writes ahead */
    kf_grid_search *const search = bytes <= SIZE_MAX ? malloc((size_t)bytes) : NULL;
    if (!search) return NULL;

    *search = (kf_grid_search){
        .grid = grid, .open = open, .start = start, .columns = columns, .rows = rows, .map = map};
    search->tiles = (tile *)(search + 1);
    search->phases = (uint64_t *)(search->tiles + count);
    search->level = (patch *)(search->phases + count);
    search->next = (tile **)(search->level + count);
    search->span = span < count ? (size_t)span : count;
    for (size_t square = 0; square < 64; square++)
        search->map_offsets[square] = square / 8 * (size_t)grid->width + square % 8;

    search->low = search->high = tile_of(search, start);
    set_up(search, search->high++);
    search->next[0] = &search->tiles[search->low];
    search->next[0]->arriving = bit_of(start);
    settle(search, 1);
    if (map) write_level(search);
    return search;
}

int kf_grid_is_open(const kf_grid_search *search, kf_point square) {
    return (search->open[tile_of(search, square)] & bit_of(square)) != 0;
}

int kf_grid_is_reached(const kf_grid_search *search, kf_point square) {
    const size_t number = tile_of(search, square);
    if (square.x == search->start.x && square.y == search->start.y) return 1;
    return search->low <= number && number < search->high &&
           search->open[number] & ~search->tiles[number].unseen & bit_of(square);
}

int kf_grid_is_nearer(const kf_grid_search *search, kf_point neighbour, int64_t moves) {
    /* No leaper can return in an odd number of moves, so it is `moves` away or `moves` + 2. */
    return kf_grid_is_reached(search, neighbour) &&
           !(search->phases[tile_of(search, neighbour)] & bit_of(neighbour)) == !(moves & 2);
}

int32_t kf_grid_advance(kf_grid_search *search, const kf_point *end) {
    for (size_t work = 0; !end || !kf_grid_is_reached(search, *end); step(search)) {
        if (!search->level_size || (end && !kf_grid_is_open(search, *end))) return KF_UNREACHABLE;
        if (work > TILES_BETWEEN_PAUSES) return KF_GRID_UNFINISHED;
        work += search->level_size;
    }
    return search->map ? search->map[end->y * search->grid->width + end->x] : search->moves;
}
